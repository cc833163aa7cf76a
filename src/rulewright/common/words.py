"""Names as people type them, and small pieces of English."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from rulewright.common.errors import Invalid

T = TypeVar("T")

MAX_ID = 64
_FEW = 12  # more names than this are not worth listing in an error


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its case, spaces and hyphens, and with its accents stored one way, for comparing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("-", " ").split())


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is near."""
    from difflib import get_close_matches  # only errors pay for it

    names = {name.casefold(): name for name in known}
    near = get_close_matches(str(word)[:100].casefold(), names, n=1)
    return f"Did you mean {names[near[0]]!r}?" if near else ""


def hint(word: object, known: Iterable[str]) -> str:
    """A sentence that helps with an unknown word: the nearest known one, or else the choices."""
    names = {name.casefold(): name for name in known}
    if near := did_you_mean(word, names.values()):
        return near
    if not names:
        return "There are none."
    choices = list(names.values())
    return f"Choose from {', '.join(choices[:_FEW])}{', …' if len(choices) > _FEW else '.'}"


def unknown(what: str, word: object, known: Iterable[str]) -> Invalid:
    """The error for a name that is not among the known ones."""
    return Invalid(f"There is no {what} {quoted(word)}. {hint(word, known)}")


def look_up(what: str, name: str, known: Mapping[str, T]) -> T:
    """The thing with this name, or else that error."""
    if name not in known:
        raise unknown(what, name, known)
    return known[name]


def quoted(value: object) -> str:
    """A value as its sender wrote it, kept short and printable."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, list | tuple | dict):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else text[:59] + "…"


def is_id(text: str) -> bool:
    """Whether a sheet may have this id. `outcome` is taken, by paths in odds."""
    return len(text) <= MAX_ID and text != "outcome" and re.fullmatch(r"\w+", text) is not None


def id_from(name: str, taken: Container[str] = ()) -> str:
    """An id for a name, numbered if need be: "Zoë Ann" is `zoe_ann`."""
    letters = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).lower())
    stem = re.sub(r"\W+", "_", unicodedata.normalize("NFC", letters)).strip("_")[: MAX_ID - 8] or "sheet"
    candidate, number = stem, 1
    while candidate in taken or not is_id(candidate):
        number += 1
        candidate = f"{stem}_{number}"
    return candidate


def titled(name: str) -> str:
    """A name from code as a label: `high_stakes` is "High stakes"."""
    return name.replace("_", " ").replace("-", " ").capitalize()


def in_inches(inches: float) -> str:
    return f"{inches:,.10g} {'inch' if inches == 1 else 'inches'}"


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun: "1 tick", "2 ticks"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def signed(number: int) -> str:
    """A modifier with its sign: "+1", "−2"."""
    return f"−{-number}" if number < 0 else f"+{number}"


def in_brief(names: Collection[str], noun: str) -> str:
    """Names in a row, or if there are over a dozen, how many."""
    return listed(names) if len(names) <= 12 else counted(len(names), noun)


def listed(words: Iterable[str], last: str = "and") -> str:
    """Words in a row: "a, b and c"."""
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
