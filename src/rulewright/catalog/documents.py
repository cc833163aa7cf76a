"""Text files as people really save them, and the TOML in them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.core.fields import Field, Group, ListOf, TableOf, Text, Word

NULL = "none"
"""TOML has no null, so this word stands for it. Where a text could be that word, `{}` does."""

_MARKS = (  # UTF-32's little-endian mark starts with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"SQLite format", b"{\\rtf")
# Western text has no long runs of accents, and no symbols inside its words.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0“”’…–—]{4}|[ÂÃ][\x80-\xbf]|[£¥³¹¿‡ˆ‰ƒ][a-z]|[a-z][£¥³¹¿‡ˆ‰ƒ‘‚ŽŠŸ]|\ufffd")


def read_bytes(path: Path, limit: int) -> bytes:
    """A file's bytes, if it has no more than so many."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Invalid(f"Can't read {path}: {getattr(error, 'strerror', error)}.") from None
    check_size(data, str(path), limit)
    return data


def check_size(data: bytes, filename: str, limit: int) -> None:
    if len(data) > limit:
        raise TooBig(f"{filename} is over {limit // 1_000_000:,} MB, the most for such a file. Is it the right one?")


def decode(data: bytes, filename: str) -> tuple[str, list[str]]:
    """A file's text with plain line ends, and a warning if its encoding had to be guessed."""
    if data.startswith(_NOT_TEXT):
        raise Invalid(f"{filename} is not plain text. From a spreadsheet or word processor, save it as CSV or text.")
    warnings = []
    declared = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        text = data.decode(declared or "utf-8")
    except UnicodeDecodeError:
        if declared:
            raise Invalid(f"{filename} is damaged or cut short. Save it again as UTF-8.") from None
        text = data.decode("cp1252", errors="replace")
        if _NOT_WESTERN.search(text):
            text, encoding = _guess(data, filename)
            warnings.append(f"{filename} was read as {encoding}. If names look wrong, save it as UTF-8 and try again.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _without_fence(text), warnings


def _unmarked_utf16(data: bytes) -> str | None:
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) * 2 > len(high_bytes):
            return encoding
    return None


def _guess(data: bytes, filename: str) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    if best is None:
        raise Invalid(f"{filename} is not readable text. Save it as UTF-8.")
    return str(best), best.encoding


def _without_fence(text: str) -> str:
    """Text copied from a chat or a manual may still have its code fence. Lines keep their numbers."""
    first, _, rest = text.partition("\n")
    if first.startswith("```") and rest.rstrip().endswith("\n```"):
        return "\n" + rest.rstrip().removesuffix("```")
    return text


def parse_toml(text: str, filename: str) -> dict[str, Any]:
    """TOML's data, or an error that gives the line."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Invalid(f"{filename} is nested too deeply to read.") from None
    except ValueError as error:
        if "\xa0" in text:  # text copied from a web page has no-break spaces
            return parse_toml(text.replace("\xa0", " "), filename)
        fix = 'Use straight quotes (").' if re.search("[=[] *[“”‘’„]", text) else 'Write key = 12, true or "text".'
        raise Invalid(f"{filename} is not valid TOML: {error}. {fix}") from None


def means_null(field: Field, value: Any) -> bool:
    """Whether this is how TOML writes null for that field."""
    if not field.nullable:
        return False
    if _takes_the_word(field):
        return bool(value == {})
    return isinstance(value, str) and value.strip().lower() in (NULL, "null")


def for_toml(field: Field, value: Any) -> Any:
    """A JSON value with its nulls spelled out, and without what its rows have by default."""
    if value is None:
        return {} if _takes_the_word(field) else NULL
    if isinstance(field, ListOf):
        return [for_toml(field.item, item) for item in value]
    if isinstance(field, TableOf):
        return {name: for_toml(field.item, item) for name, item in value.items()}
    if isinstance(field, Group):
        return {name: for_toml(field.fields[name], item) for name, item in beyond_defaults(field, value).items()}
    return value


def beyond_defaults(group: Group, value: dict[str, Any]) -> dict[str, Any]:
    """The values of a group that have to be written down."""
    return {
        name: item
        for name, item in value.items()
        if (tuple(item) if isinstance(item, list) else item) != group.fields[name].default
    }


def _takes_the_word(field: Field) -> bool:
    return isinstance(field, Text) or (isinstance(field, Word) and NULL in field.choices)
