"""Names as people type them at a table: in any case, and cut short."""

import os
from collections.abc import Collection, Iterable
from typing import Any

from rulewright.catalog import games, is_game
from rulewright.common.errors import Invalid
from rulewright.common.words import id_from, is_id, listed, plain, quoted, unknown
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet

_MOST_LISTED = 8


class Aliased(dict[str, str]):
    """Names, each with another that stands for it."""


def matches(typed: str, known: Iterable[str]) -> list[str]:
    """The names that a word could mean. A whole name beats a prefix, and a name beats an alias."""
    aliases, word = _aliased(known), _bare(typed)
    begun = (name for name, alias in aliases.items() if _bare(name).startswith(word) or _bare(alias).startswith(word))
    return whole_matches(typed, aliases) or (list(begun) if word else [])


def whole_matches(typed: str, known: Iterable[str]) -> list[str]:
    """The names that a word means without being cut short."""
    aliases = _aliased(known)
    if typed in aliases:
        return [typed]
    if not (word := _bare(typed)):
        return []
    by_name = [name for name in aliases if _bare(name) == word]
    return by_name or [name for name, alias in aliases.items() if _bare(alias) == word]


def expand(typed: str, known: Iterable[str]) -> str:
    """The one name that a word means. A word that means none comes back as it is, for the rules to judge."""
    found = matches(typed, known)
    if len(found) > 1:
        choices = found if len(found) <= _MOST_LISTED else [*found[:_MOST_LISTED], "others"]
        raise Invalid(f"{quoted(typed)} could be {listed(choices, 'or')}. Type more of it.")
    return found[0] if found else typed


def pick(what: str, typed: str, known: Collection[str]) -> str:
    """The one name that a word means, which must be known."""
    name = expand(typed, known)
    if name not in known:
        raise unknown(what, typed, known)
    return name


def game_or_file(typed: str) -> str:
    """The game that a word means. Anything else is taken for a house-rule file."""
    path = os.path.expanduser(typed)  # noqa: PTH111 - it stays text
    return path if is_game(typed) or os.path.isfile(path) else expand(path, games())  # noqa: PTH113 - never raises


def sheet_names(rules: Ruleset, kinds: tuple[type[Sheet], ...] = (Sheet,)) -> Aliased:
    """The ids of the sheets of these kinds. A sheet's name stands for its id."""
    return Aliased({sheet.id: sheet.name for sheet in rules.records.held.values() if isinstance(sheet, kinds)})


def find_sheet(rules: Ruleset, typed: str) -> Sheet:
    """The sheet that a word means, by its id or its name."""
    return rules.records.get(Sheet, expand(typed, sheet_names(rules)))


def find_players(players: Iterable[Any], typed: Iterable[str]) -> list[str]:
    """The ids of the players that these words mean, by their names or their sheets' ids."""
    ids = {name: it.id for it in players for name in (*it.sheets, it.name)}
    return [ids[pick("player", word, ids)] for word in typed]


def new_sheet(typed: str) -> str:
    """The id for a new sheet that is called this. It is in lower case, so that no two differ only in their case."""
    return typed if not typed.strip() or (is_id(typed) and typed == typed.lower()) else id_from(typed)


def _bare(name: str) -> str:
    return plain(name).replace("_", "")


def _aliased(known: Iterable[str]) -> Aliased:
    return known if isinstance(known, Aliased) else Aliased(dict.fromkeys(known, ""))
