"""How will this evening go? So many Fear checks, hurts and sleeps, and each kid's likely Fear."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from rulewright import Bar, Dial, Outlook, Scenario, TooBig
from rulewright.common.words import counted

from ..options import LF2Options
from ..shared_rules import K, SharedRules
from ..sheets import AnyKid, Threat
from ..threats import Threats

MOST_KIDS = 30

_DIALS = (
    Dial("checks", "Fear checks", 8, 1, 60),
    Dial("hurts", "Hurts", 2, 0, 20),
    Dial("boxes", "Boxes a hurt", 2, 1, 20),
    Dial("sleeps", "Safe sleeps", 1, 0, 10),
)
_NO_THREAT = "no threat"
_DIFFICULTY = Dial("difficulty", "Difficulty", 0, -5, 5)


class Forecast(Threats[K]):
    def outlook(self, players: Collection[str], dials: Mapping[str, Any]) -> Outlook:
        kids = [kid for kid in self.records.all(AnyKid) if kid.id in players or not players]
        if len(kids) > MOST_KIDS:
            raise TooBig(f"This forecasts up to {MOST_KIDS} kids. Ask the odds for the ones that you want.")
        offered: tuple[Dial, ...] = (*_DIALS, _DIFFICULTY) if isinstance(self.options, LF2Options) else _DIALS
        threats = {threat.id: threat for threat in self.records.all(Threat) if not self.beaten(threat)}
        if threats:
            offered = (*offered, Dial("threat", "Threat", next(iter(threats)), words=(*threats, _NO_THREAT)))
        values = {dial.name: dials.get(dial.name, dial.value) for dial in offered}
        threat = threats.get(values.get("threat", ""))
        counts = {name: value for name, value in values.items() if name != "threat"}
        assumptions = (
            f"Each kid faces {counted(values['checks'], 'Fear check')}, with {counted(values['hurts'], 'hurt')} "
            f"and {counted(values['sleeps'], 'safe sleep')} spread evenly between them.",
            "She starts from her sheet as it stands. No Quality helps or hinders a check, and nobody heals.",
            *([f"Each check is against {threat.name}, and each hurt is its strike."] if threat else []),
        )
        return Outlook(
            "The evening ahead",
            tuple(_evening(self, kid, threat, **counts) for kid in kids),
            assumptions if kids else ("There are no kids yet. Make one first.",),
            tuple(replace(dial, value=values[dial.name]) for dial in offered),
        )


def _evening(
    rules: SharedRules[Any],
    kid: AnyKid,
    threat: Threat | None,
    checks: int,
    hurts: int,
    boxes: int,
    sleeps: int,
    **to_each_check: int,
) -> Scenario:
    """Nothing that happens to one kid touches another, so each has a scenario of her own."""
    check: dict[str, Any] = {**to_each_check, **({"against": threat.id} if threat else {})}
    hurt: tuple[str, dict[str, Any]] = ("strike", {"threat": threat.id}) if threat else ("hurt", {"boxes": boxes})
    timed = [((at + 0.5) / checks, "fear-check", check) for at in range(checks)]
    timed += [((at + 1) / (hurts + 1), *hurt) for at in range(hurts)]
    timed += [((at + 1) / (sleeps + 1), "sleep", {}) for at in range(sleeps)]
    timed.sort(key=lambda event: event[0])
    steps = [{"action": action, "args": {"kid": kid.id, **args}} for _, action, args in timed]
    bars = (
        Bar("Fear by the end", kid.name, f"{kid.id}.fear", rules.options.fear_limit),
        Bar("Gains any Fear", kid.name, f"{kid.id}.fear > {kid.fear}"),
    )
    return Scenario((kid, threat) if threat else (kid,), {"steps": steps}, bars)
