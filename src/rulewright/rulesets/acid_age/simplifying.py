"""What a forecast need not keep track of."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from rulewright import Move, Record, Ruleset

from .sheets import Combatant, Encounter

_WORST_WOUND = 99

Wounds = tuple[int, ...]


def simplifications(
    rules: Ruleset, moves: Sequence[Move], fields: Collection[str]
) -> dict[tuple[type[Record], str], Callable[[Any], Any]]:
    """No rule depends on the round's number. Wounds matter by their sum, or once treated, by their difficulties."""
    found: dict[tuple[type[Record], str], Callable[[Any], Any]] = {(Encounter, "round"): lambda _: 1}
    treats = [move for move in moves if move.action == "treat"]
    bleeds = "bleeding" in fields or any(move.action in ("end-turn", "next") for move in moves)
    if not treats:
        found[Combatant, "wounds"] = _merged if bleeds else lambda _: ()
    elif all(move.args.get("wound") is None for move in treats):
        found[Combatant, "wounds"] = lambda wounds: tuple(sorted(wounds))
    return found


def _merged(wounds: Wounds) -> Wounds:
    worst, rest = divmod(sum(wounds), _WORST_WOUND)
    return (_WORST_WOUND,) * worst + ((rest,) if rest else ())
