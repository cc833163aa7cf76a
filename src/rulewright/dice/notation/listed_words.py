"""A die whose faces are words, as in `1d{teddy,torch,key}`. It has no total, so it is a whole roll by itself."""

import re
from typing import NamedTuple

from rulewright.common.errors import Invalid, TooBig

MAX_PICKS, MAX_WORDS = 100, 1_000

_ROLL = re.compile(r"\s*([0-9]{0,9})\s*d\s*\{([^{}]*)\}(.*)", re.IGNORECASE | re.DOTALL)


class ListedWords(NamedTuple):
    picks: int
    words: tuple[str, ...]
    comment: str


def listed_words(text: object) -> ListedWords | None:
    """None for any other roll."""
    found = _ROLL.fullmatch(text) if isinstance(text, str) else None
    if found is None or not any(map(str.isalpha, found[2])):
        return None
    picks, comment = int(found[1] or 1), found[3].strip().lstrip("#").strip()
    words = tuple(" ".join(word.split()) for word in found[2].removesuffix(",").split(","))
    if not all(words):
        raise Invalid("The list has an empty place. Put a word between each two commas, as in 1d{teddy,torch,key}.")
    if re.match(r"[-+*/<>=!]|(?:k[hl]?|d[hl]|ro?|cs)[0-9]", comment):
        raise Invalid("Words can't be added up, kept or compared. Roll the list alone, as in 2d{teddy,torch,key}.")
    if not 1 <= picks <= MAX_PICKS or len(words) > MAX_WORDS:
        raise TooBig(f"Roll 1 to {MAX_PICKS} dice, on a list of up to {MAX_WORDS:,} words.")
    return ListedWords(picks, words, comment)
