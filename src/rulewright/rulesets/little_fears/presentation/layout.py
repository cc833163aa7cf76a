"""How the table shows a kid's sheet."""

from typing import Any

from rulewright import Appearance, Boxes, Part, Tags, Track, Value, Values
from rulewright.common.words import signed

from ..options import LF2Options
from ..shared_rules import K, SharedRules
from ..sheets import STATS, AnyKid, Kid, LF1Kid, Threat
from ..threats import Threats


class Layout(Threats[K]):
    def layout(self, sheet: K | Threat) -> list[Part]:
        if isinstance(sheet, Threat):
            track = [Track("Hurt", (Boxes("", sheet.damage, sheet.max_health),), "damage")] if sheet.max_health else []
            return [Values("", _threat(self, sheet)), *track]
        facts = [Value("Age", sheet.age, "age"), Value("Playaround Points", sheet.points, "points")]
        if isinstance(sheet, LF1Kid):
            facts.append(Value("Soul", sheet.soul, "soul"))
        boxes = Boxes("", sheet.innocence_boxes, self.options.boxes_per_innocence)
        hurt = Value("Hurt", sheet.damage, note=self.feeling(sheet).title())
        return [
            Values("Stats", tuple(Value(stat.title(), sheet.stat(stat), stat) for stat in STATS), action="quiz"),
            Tags("Positive Qualities", sheet.positive, "positive"),
            Tags("Negative Qualities", sheet.negative, "negative"),
            _fear_track(self, sheet),
            Track("Innocence", (boxes,), "innocence_boxes", Value("Innocence", sheet.innocence, "innocence")),
            Track("Hurt", _health_rows(self, sheet), "damage", hurt),
            Tags("Belongings", sheet.belongings, "belongings"),
            Values("", tuple(facts)),
        ]

    def glance(self, sheet: K | Threat) -> list[Value]:
        if isinstance(sheet, Threat):
            hurt = [Value("Hurt", f"{sheet.damage}/{sheet.max_health}", "damage")] if sheet.max_health else []
            return [*_threat(self, sheet), *hurt]
        ticks = [Value("Ticks", sheet.ticks, "ticks")] if isinstance(sheet, Kid) else []
        return [
            Value("Feeling", self.feeling(sheet)),
            Value("Hurt", f"{sheet.damage}/{self.boxes(sheet)}", "damage"),
            Value("Fear", sheet.fear, "fear"),
            *ticks,
            Value("Innocence", sheet.innocence, "innocence"),
        ]

    def blank(self, sheet: K | Threat) -> K | Threat:
        if isinstance(sheet, Threat):
            sheet.max_health = 12
        else:
            sheet.muscle = self.options.highest_stat
        return sheet

    def appearance(self, sheet: K | Threat) -> Appearance:
        return (
            Appearance(state="Beaten", down=True) if isinstance(sheet, Threat) and self.beaten(sheet) else Appearance()
        )

    def carried_names(self, sheet: K | Threat) -> tuple[str, ...]:
        return () if isinstance(sheet, Threat) else sheet.belongings


def _threat(rules: SharedRules[Any], threat: Threat) -> tuple[Value, ...]:
    """Only LF2 has targets to move."""
    names = ("difficulty", "fright") if isinstance(rules.options, LF2Options) else ()
    moving = (Value(name.title(), signed(getattr(threat, name)), name) for name in names)
    return *moving, Value("Rating", threat.rating, "rating"), Value("Harm", threat.harm, "harm")


def _fear_track(rules: SharedRules[Any], kid: AnyKid) -> Track:
    fear = Value("Fear", kid.fear, "fear", "just frightened" if kid.just_failed_fear else "")
    if isinstance(kid, Kid) and isinstance(rules.options, LF2Options):
        return Track("Fear", (Boxes("Ticks", kid.ticks, rules.options.tick_limit),), "ticks", fear)
    return Track("Fear", (), rating=fear)


def _health_rows(rules: SharedRules[Any], kid: AnyKid) -> tuple[Boxes, ...]:
    width, now = rules.row_width(kid), rules.health_row(kid)
    return tuple(
        Boxes(
            label=row.feeling.title(),
            filled=max(0, min(width, kid.damage - index * width)),
            size=width,
            note=f"−{row.penalty}" if row.penalty else "",
            current=index == now,
        )
        for index, row in enumerate(rules.options.health_rows)
    )
