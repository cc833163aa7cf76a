"""Writes docs/reference/ from the code: make reference"""

from pathlib import Path

from scripts.reference import classes, commands, games, requests

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
NOTICE = "<!-- Generated from the code by `make reference`. Edit the code, not this page. -->"


def pages() -> dict[Path, str]:
    """Each page's text, by file."""
    parts = {"commands": commands, "requests": requests, "classes": classes, "games": games}
    return {FOLDER / f"{name}.md": "\n\n".join(filter(None, [NOTICE, *it.page()])) + "\n" for name, it in parts.items()}
