"""How will this evening go? So many Fear checks, hurts and sleeps, and each kid's likely Fear."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from rulewright import Bar, Dial, Outlook, Scenario, TooBig
from rulewright.common.words import counted

from ..options import LF2Options
from ..rules import SharedRules
from ..sheets import AnyKid

MOST_KIDS = 30

_DIALS = (
    Dial("checks", "Fear checks", 8, 1, 60),
    Dial("hurts", "Hurts", 2, 0, 20),
    Dial("boxes", "Boxes a hurt", 2, 1, 20),
    Dial("sleeps", "Safe sleeps", 1, 0, 10),
)
_DIFFICULTY = Dial("difficulty", "Difficulty", 0, -5, 5)


def outlook(rules: SharedRules[Any], players: Collection[str], dials: Mapping[str, Any]) -> Outlook:
    kids = [kid for kid in rules.records.all(AnyKid) if kid.id in players or not players]
    if len(kids) > MOST_KIDS:
        raise TooBig(f"This forecasts up to {MOST_KIDS} kids. Ask the odds for the ones that you want.")
    offered = (*_DIALS, _DIFFICULTY) if isinstance(rules.options, LF2Options) else _DIALS
    values = {dial.name: dials.get(dial.name, dial.value) for dial in offered}
    assumptions = (
        f"Each kid faces {counted(values['checks'], 'Fear check')}, with {counted(values['hurts'], 'hurt')} "
        f"and {counted(values['sleeps'], 'safe sleep')} spread evenly between them.",
        "She starts from her sheet as it stands. No Quality helps or hinders a check, and nobody heals.",
    )
    return Outlook(
        "The evening ahead",
        tuple(_evening(rules, kid, **values) for kid in kids),
        assumptions if kids else ("There are no kids yet. Make one first.",),
        tuple(replace(dial, value=values[dial.name]) for dial in offered),
    )


def _evening(
    rules: SharedRules[Any], kid: AnyKid, checks: int, hurts: int, boxes: int, sleeps: int, **to_each_check: int
) -> Scenario:
    """Nothing that happens to one kid touches another, so each has a scenario of her own."""
    timed = [((at + 0.5) / checks, "fear-check", to_each_check) for at in range(checks)]
    timed += [((at + 1) / (hurts + 1), "hurt", {"boxes": boxes}) for at in range(hurts)]
    timed += [((at + 1) / (sleeps + 1), "sleep", {}) for at in range(sleeps)]
    timed.sort(key=lambda event: event[0])
    steps = [{"action": action, "args": {"kid": kid.id, **args}} for _, action, args in timed]
    bars = (
        Bar("Fear by the end", kid.name, f"{kid.id}.fear", rules.options.fear_limit),
        Bar("Gains any Fear", kid.name, f"{kid.id}.fear > {kid.fear}"),
    )
    return Scenario((kid,), {"steps": steps}, bars)
