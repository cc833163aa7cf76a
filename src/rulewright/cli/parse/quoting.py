"""Splits a line typed at the prompt into words. Unlike a shell, it lets `Maya's` and `C:\\games` be."""

import re

from rulewright.common.errors import Invalid

# A double quote opens anywhere. A single one opens only at the start of a word or value, and closes at its end.
_QUOTED = r"""\"([^"]*)"|(?<![^\s=])'(.*?)'(?!\S)"""
_WORD = re.compile(rf"""(?:{_QUOTED}|"[^"]*$|\S)+""", re.DOTALL)


def split_line(line: str) -> list[str]:
    """The words of a line, without their quotes."""
    words = [found[0] for found in _WORD.finditer(line)]
    if any('"' in re.sub(_QUOTED, "", word) for word in words):
        raise Invalid("""A " is never closed. Add the other, or put the whole word in 'single quotes'.""")
    return [re.sub(_QUOTED, lambda found: found[1] or found[2] or "", word) for word in words]


def last_word(line: str) -> tuple[str, str]:
    """What comes before the word that is being typed, and that word as far as it has got."""
    start = next((found.start() for found in _WORD.finditer(line) if found.end() == len(line)), len(line))
    return line[:start], line[start:]


def quote(word: str) -> str:
    """A word as `split_line` would read it back."""
    if '"' in word:
        return f"'{word}'"
    return f'"{word}"' if re.search(r"\s|^'", word) else word
