"""The names that a file may make up. They have to work in expressions, commands and Python."""

import keyword
import re
import unicodedata
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import id_from, quoted

MAX_NAME = 40

_RESERVED = re.compile(r"and|or|not|has|true|false|outcome|options|d\d+.*|df")


def check_name(name: Any, *, of_input: bool = False, of_column: bool = False) -> str:
    """A column's name only ever follows a dot, so it can't be taken for anything else."""
    if not isinstance(name, str):
        raise Invalid(f"A name must be text, not {quoted(name)}.")
    tidy = unicodedata.normalize("NFKC", name).lower()
    if name != tidy or len(name) > MAX_NAME or not name.isidentifier() or not re.fullmatch(r"[^\W_]\w*", name):
        raise _no_name(name, "_", "luck")
    if (_RESERVED.fullmatch(name) and not of_column) or (of_input and keyword.iskeyword(name)):
        raise Invalid(f"{name!r} already means something else. Choose another name.")
    return name


def check_name_in(part: str, name: str) -> None:
    """No expression names a rule or a table, so theirs may have hyphens, or be like dice."""
    if part == "actions":
        check_action_name(name)
    elif part not in ("rules", "tables") or not re.fullmatch(rf"[a-z0-9][a-z0-9_-]{{,{MAX_NAME - 1}}}", name):
        check_name(name)


def check_action_name(name: str) -> None:
    if "_" in name:
        raise Invalid(f"An action's name has hyphens: write {quoted(name.replace('_', '-'))}.")
    if not re.fullmatch(r"[^\W\d_][\w-]*", name) or name != name.lower() or len(name) > MAX_NAME:
        raise _no_name(name, "-", "rest")


def _no_name(name: str, joint: str, usual: str) -> Invalid:
    like = id_from(name[:MAX_NAME]).lstrip("0123456789_") if re.search(r"[^\W\d_]", name) else ""
    fix = f"Use up to {MAX_NAME} small letters, digits or {joint}, such as {like.replace('_', joint) or usual!r}."
    return Invalid(f"{quoted(name)} can't be a name. {fix}")
