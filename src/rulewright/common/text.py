"""Bytes to text, for every file that people give us, and text made safe to show."""

import re
import warnings
from pathlib import Path
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import listed, quoted

# Control characters, lone surrogates, and the marks that reorder the text around them.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]"

MAX_KEY_PARTS = 16
"""Of a dotted key in TOML, which `tomllib` reads in quadratic time and memory."""
MAX_TABLES = 200_000
"""In a TOML file. Each takes two letters to write, and a kilobyte to read."""
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_TABLE_NAMES = rf"(?m)(?:^[ \t]*+\[++|^|[{{,])(?:{_KEY_PART}(?:\.|(?=\])))++"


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


def decode(data: bytes, filename: str, encoding: str = "") -> tuple[str, str]:
    """A file's text with plain line ends, and the encoding that was assumed, unless that is Unicode."""
    from chardet import EncodingEra, detect

    used = encoding or detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)["encoding"]
    if used is None:
        raise Invalid(f"{filename} is not plain text. From a spreadsheet or word processor, save it as CSV or text.")
    try:
        text = data.decode(used)
    except UnicodeError:
        raise Invalid(f"{filename} is damaged, or is not in {used}. Save it again as UTF-8.") from None
    except (LookupError, ValueError):
        raise Invalid(f"There is no encoding {quoted(used)}. Try windows-1252, windows-1250 or mac-roman.") from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _without_fence(text), "" if encoding or used.lower().startswith(("utf", "ascii")) else used


def assumed_encoding(filename: str, encoding: str, text: str) -> str:
    """A sentence that quotes the first words in doubt, so that a wrong guess shows."""
    words = (word[0] for word in re.finditer(r"[\w\x80-\U0010ffff]+", text[:100_000]) if not word[0].isascii())
    sample = listed(map(quoted, list(dict.fromkeys(words))[:3]))
    return f"{filename} is not Unicode, so it was read as {encoding}{f', which gives {sample}' if sample else ''}."


def _without_fence(text: str) -> str:
    """Text copied from a chat or a manual may still have its code fence. Lines keep their numbers."""
    first, _, rest = text.partition("\n")
    if first.startswith("```") and rest.rstrip().endswith("\n```"):
        return "\n" + rest.rstrip().removesuffix("```")
    return text


def read_toml(path: Path, limit: int) -> dict[str, Any]:
    return parse_toml(read_text(path, limit), str(path))


def read_text(path: Path, limit: int) -> str:
    """A file's text, however it was saved. A guess at its encoding is told as a `UnicodeWarning`."""
    text, assumed = decode(read_bytes(path, limit), str(path))
    if assumed:
        notice = f"{assumed_encoding(str(path), assumed, text)} If that is wrong, save it as UTF-8."
        warnings.warn(notice, UnicodeWarning, stacklevel=1)
    return text


def parse_toml(text: str, filename: str) -> dict[str, Any]:
    """TOML's data, or an error that gives the line."""
    import tomllib

    _check_keys(text, filename)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Invalid(f"{filename} is nested too deeply to read.") from None
    except ValueError as error:
        if "\xa0" in text:  # text copied from a web page has no-break spaces
            return parse_toml(text.replace("\xa0", " "), filename)
        fix = 'Use straight quotes (").' if re.search("[=[] *[“”‘’„]", text) else 'Write key = 12, true or "text".'
        raise Invalid(f"{filename} is not valid TOML: {error}. {fix}") from None


def _check_keys(text: str, filename: str) -> None:
    tables = 0
    for key in re.finditer(_TABLE_NAMES, text):
        parts = len(re.findall(_KEY_PART, key[0]))
        if parts > MAX_KEY_PARTS:
            line = text.count("\n", 0, key.start()) + 1
            raise TooBig(f"{filename}, line {line}: A key has more than {MAX_KEY_PARTS} parts. Is it the right file?")
        if (tables := tables + parts) > MAX_TABLES:
            raise TooBig(f"{filename} has more than {MAX_TABLES:,} tables. Split it, or save it as JSON or CSV.")


def harmless(text: str) -> str:
    """Text with its control characters spelled out, so that it can't drive a terminal. Line breaks stay."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n").replace("\t", " "))
