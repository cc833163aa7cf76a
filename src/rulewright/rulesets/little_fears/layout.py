"""How a kid's sheet is laid out, and what the game offers besides its rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rulewright.core.guide import Demo, Question
from rulewright.core.layout import Boxes, Part, Tags, Track, Value, Values
from rulewright.rulesets.little_fears import guide
from rulewright.rulesets.little_fears.options import LF2Options
from rulewright.rulesets.little_fears.questions import QUESTIONS
from rulewright.rulesets.little_fears.rules import K, LittleFears
from rulewright.rulesets.little_fears.sheets import STATS, Kid, LF1Kid


class Paper(LittleFears[K]):
    look = Path(__file__).parent / "look"

    def layout(self, sheet: K) -> list[Part]:
        facts = [Value("Age", sheet.age, "age"), Value("Playaround Points", sheet.points, "points")]
        if isinstance(sheet, LF1Kid):
            facts.append(Value("Soul", sheet.soul, "soul"))
        boxes = Boxes("", sheet.innocence_boxes, self.options.boxes_per_innocence)
        return [
            Values("Stats", tuple(Value(stat.title(), sheet.stat(stat), stat) for stat in STATS), action="quiz"),
            Tags("Positive Qualities", sheet.positive, "positive"),
            Tags("Negative Qualities", sheet.negative, "negative"),
            self._fear_track(sheet),
            Track("Innocence", (boxes,), "innocence_boxes", Value("Innocence", sheet.innocence, "innocence")),
            Track("Health", self._health_rows(sheet), "damage"),
            Values("", tuple(facts)),
        ]

    def glance(self, sheet: K) -> list[Value]:
        ticks = [Value("Ticks", sheet.ticks, "ticks")] if isinstance(sheet, Kid) else []
        return [
            Value("Feeling", self.feeling(sheet)),
            Value("Hurt", f"{sheet.damage}/{self.boxes(sheet)}", "damage"),
            Value("Fear", sheet.fear, "fear"),
            *ticks,
            Value("Innocence", sheet.innocence, "innocence"),
        ]

    def blank(self, sheet: K) -> K:
        sheet.muscle = self.options.highest_stat
        return sheet

    def buttons(self, sheet: K) -> Sequence[str]:
        return ["fear-check", "belief", "test", "sleep", "hurt", "heal", *["spend"] * bool(sheet.points)]

    def gm_buttons(self) -> Sequence[str]:
        return ["quiz", "fear-check", "belief", "test", "sleep"]

    def form_values(self, action: str, sheet: K | None) -> dict[str, Any]:
        if action == "create":
            age = (self.options.youngest + self.options.oldest) // 2
            return {"age": age, **dict.fromkeys(STATS, self.options.starting_stat)}
        if action == "spend" and sheet is not None:
            return {name: getattr(sheet, name) for name in (*STATS, "positive", "negative")}
        return {}

    def demo(self) -> Demo:
        return guide.HAUNTED_HOUSE

    def questions(self) -> Sequence[Question]:
        return QUESTIONS

    def _fear_track(self, kid: K) -> Track:
        fear = Value("Fear", kid.fear, "fear", "just frightened" if kid.just_failed_fear else "")
        if isinstance(kid, Kid) and isinstance(self.options, LF2Options):
            return Track("Fear", (Boxes("Ticks", kid.ticks, self.options.tick_limit),), "ticks", fear)
        return Track("Fear", (), rating=fear)

    def _health_rows(self, kid: K) -> tuple[Boxes, ...]:
        width, now = self.row_width(kid), self.health_row(kid)
        return tuple(
            Boxes(
                label=row.feeling.title(),
                filled=max(0, min(width, kid.damage - index * width)),
                size=width,
                note=f"−{row.penalty}" if row.penalty else "",
                current=index == now,
            )
            for index, row in enumerate(self.options.health_rows)
        )
