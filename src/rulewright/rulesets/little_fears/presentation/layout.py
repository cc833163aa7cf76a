"""How the table shows a kid's sheet."""

from typing import Any

from rulewright import Appearance, Boxes, Part, Tags, Track, Value, Values
from rulewright.common.words import signed

from ..options import LF2Options
from ..rules import SharedRules
from ..sheets import STATS, AnyKid, Kid, LF1Kid, Threat
from ..threats import Threats


def layout(rules: SharedRules[Any], sheet: AnyKid | Threat) -> list[Part]:
    if isinstance(sheet, Threat):
        track = [Track("Hurt", (Boxes("", sheet.damage, sheet.max_health),), "damage")] if sheet.max_health else []
        return [Values("", _threat(rules, sheet)), *track]
    facts = [Value("Age", sheet.age, "age"), Value("Playaround Points", sheet.points, "points")]
    if isinstance(sheet, LF1Kid):
        facts.append(Value("Soul", sheet.soul, "soul"))
    boxes = Boxes("", sheet.innocence_boxes, rules.options.boxes_per_innocence)
    hurt = Value("Hurt", sheet.damage, note=rules.feeling(sheet).title())
    return [
        Values("Stats", tuple(Value(stat.title(), sheet.stat(stat), stat) for stat in STATS), action="quiz"),
        Tags("Positive Qualities", sheet.positive, "positive"),
        Tags("Negative Qualities", sheet.negative, "negative"),
        _fear_track(rules, sheet),
        Track("Innocence", (boxes,), "innocence_boxes", Value("Innocence", sheet.innocence, "innocence")),
        Track("Hurt", _health_rows(rules, sheet), "damage", hurt),
        Tags("Belongings", sheet.belongings, "belongings"),
        Values("", tuple(facts)),
    ]


def glance(rules: SharedRules[Any], sheet: AnyKid | Threat) -> list[Value]:
    if isinstance(sheet, Threat):
        hurt = [Value("Hurt", f"{sheet.damage}/{sheet.max_health}", "damage")] if sheet.max_health else []
        return [*_threat(rules, sheet), *hurt]
    ticks = [Value("Ticks", sheet.ticks, "ticks")] if isinstance(sheet, Kid) else []
    return [
        Value("Feeling", rules.feeling(sheet)),
        Value("Hurt", f"{sheet.damage}/{rules.boxes(sheet)}", "damage"),
        Value("Fear", sheet.fear, "fear"),
        *ticks,
        Value("Innocence", sheet.innocence, "innocence"),
    ]


def blank(rules: SharedRules[Any], sheet: AnyKid | Threat) -> AnyKid | Threat:
    if isinstance(sheet, Threat):
        sheet.max_health = 12
    else:
        sheet.muscle = rules.options.highest_stat
    return sheet


def appearance(rules: Threats[Any], sheet: AnyKid | Threat) -> Appearance:
    return Appearance(state="Beaten", down=True) if isinstance(sheet, Threat) and rules.beaten(sheet) else Appearance()


def carried_names(rules: SharedRules[Any], sheet: AnyKid | Threat) -> tuple[str, ...]:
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
