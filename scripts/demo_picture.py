"""Draws the picture on the board of Acid Age's demo: a ford across a bright river. It needs Pillow.

python scripts/demo_picture.py
"""

import math
import random
from pathlib import Path

from PIL import Image, ImageDraw

WIDTH, HEIGHT, PIXELS = 24, 16, 120
FILE = Path(__file__).parents[1] / "src/rulewright/rulesets/acid_age/presentation/ford.webp"


def river(y: float) -> float:
    return 11.2 + 1.5 * math.sin(y / 2.6 + 0.3) + 0.08 * (y - 8)


def track(x: float) -> float:
    return 8.1 + 0.9 * math.sin(x / 3.4)


def main() -> None:
    chance = random.Random(1)
    picture = Image.new("RGB", (WIDTH * PIXELS, HEIGHT * PIXELS), "#a79b74")
    pen = ImageDraw.Draw(picture)

    def patch(x: float, y: float, radius: float, colour: str, corners: int = 9) -> None:
        turns = [(2 * math.pi * at / corners, radius * chance.uniform(0.75, 1.1)) for at in range(corners)]
        pen.polygon([((x + r * math.cos(a)) * PIXELS, (y + r * math.sin(a)) * PIXELS) for a, r in turns], colour)

    def anywhere(count: int) -> list[tuple[float, float]]:
        return [(chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)) for _ in range(count)]

    for x, y in anywhere(160):
        patch(x, y, chance.uniform(0.4, 1.4), chance.choice(["#a2966f", "#aca079", "#a49c72"]))
    for step in range(WIDTH * 3 + 1):
        patch(step / 3, track(step / 3), 1.1, "#bcae88")
    for radius, colour in ((2.5, "#857c5b"), (2.0, "#6f8f4e"), (1.2, "#7fa352")):
        for step in range(-3, HEIGHT * 3 + 4):
            patch(river(step / 3), step / 3, radius, colour, 14)
    for _ in range(70):
        x = river(8) + chance.uniform(-2.3, 2.3)
        patch(x, track(x) + chance.uniform(-1.1, 1.1), chance.uniform(0.12, 0.3), chance.choice(["#a9a88a", "#98a077"]))
    for x, y in anywhere(110):
        if abs(x - river(y)) > 3 and abs(y - track(x)) > 2.6:
            size = chance.uniform(0.15, 0.7)
            dark, light = chance.choice([("#6b665a", "#8b8678"), ("#645a63", "#82707d")])
            patch(x + 0.06, y + 0.08, size, dark, 7)
            patch(x - 0.04, y - 0.05, size * 0.75, light, 6)
    picture.reduce(2).save(FILE, quality=70)


if __name__ == "__main__":
    main()
