"""Conditions are words on a sheet. One that runs out says so in its own words: "prone (2 rounds)"."""

import re
from collections.abc import Iterable

from rulewright.common.words import counted, plain
from rulewright.core.sheets import Sheet

_LASTING = re.compile(r"(.*\S)\s*\(([0-9]{1,4}) rounds?\)", re.IGNORECASE | re.DOTALL)


def parts_of(condition: str) -> tuple[str, int | None]:
    """Its name, and the rounds that are left of it, if it runs out."""
    found = _LASTING.fullmatch(condition)
    return (found[1], int(found[2])) if found else (condition, None)


def lasting(name: str, rounds: int | None) -> str:
    return name if rounds is None else f"{name} ({counted(rounds, 'round')})"


def is_called(condition: str, name: str) -> bool:
    """In any case, and however long either lasts."""
    return plain(parts_of(condition)[0]) == plain(parts_of(name)[0])


def has_condition(sheet: Sheet, name: str) -> bool:
    """Whether a sheet has a condition, in any case, and however long it lasts."""
    return any(is_called(each, name) for each in sheet.conditions)


def a_round_later(conditions: Iterable[str]) -> tuple[str, ...]:
    parts = map(parts_of, conditions)
    return tuple(lasting(name, rounds and rounds - 1) for name, rounds in parts if rounds is None or rounds > 1)
