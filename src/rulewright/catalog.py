"""The rulesets that can be named: those installed as plugins, and variants loaded on purpose from a file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import FunctionType, ModuleType

from rulewright.common.errors import Invalid
from rulewright.common.words import did_you_mean, unknown
from rulewright.core.described import actions_of, readable_fields
from rulewright.core.ruleset import Ruleset

ENTRY_POINTS = "rulewright.rulesets"

_variants: dict[str, type[Ruleset]] = {}
variant_files: dict[str, Path] = {}
"""The file that each loaded variant came from, by its name."""


class Blank(Ruleset):
    """What a file that extends nothing starts from. It can be named, but is not listed among the games."""

    name = "blank"
    title = "A new game"


def called(game: type[Ruleset] | Ruleset) -> str:
    """What a message calls the game that a file starts from."""
    return "a new game" if game.name == Blank.name else game.name


def games() -> list[str]:
    """The name of every ruleset at hand."""
    return [*sorted(_installed()), *_variants]


def is_game(name: str) -> bool:
    return name == Blank.name or name in _variants or _place_of(name) is not None


def game(name: str) -> type[Ruleset]:
    """The ruleset of that name."""
    if name == Blank.name or name in _variants:
        return Blank if name == Blank.name else _variants[name]
    if (place := _place_of(name)) is None:
        raise unknown("ruleset", name, games())
    try:
        module, _, path = place.partition(":")
        found: type[Ruleset] = attrgetter(path)(import_module(module))
    except Exception as error:
        raise Invalid(f"The game {name} is installed but won't load ({error}). Reinstall its package.") from error
    return found


def load_variants(path: str | Path) -> list[type[Ruleset]]:
    """Run a Python file and offer the rulesets that it defines. It runs code, so call it only when a user asks."""
    file = Path(path).resolve()
    module = ModuleType(f"rulewright_variant_{len(sys.modules)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source := file.read_bytes(), str(file), "exec"), vars(module))
    except OSError as error:
        raise Invalid(f"Can't read the variant {path}: {error.strerror}.") from None
    except Exception as error:
        raise Invalid(f"The variant {path} failed{_line(error, file)}: {type(error).__name__}: {error}") from error
    defined = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Ruleset) and each.__module__ == module.__name__
    ]
    named = [each for each in defined if vars(each).get("name")]
    if not named:
        raise Invalid(f'{path} names no ruleset. Give it a subclass of a game, with name = "my-variant".')
    for each in named:
        if each.name in (Blank.name, *_installed()):
            raise Invalid(f"{path} calls its ruleset {each.name}, which is an installed game. Give it its own name.")
        _check_overrides(each, source, path)
        _check_types(each, path)
        each.title = vars(each).get("title", each.name)  # or it would pass for the game that it changes
        _variants[each.name], variant_files[each.name] = each, file
    return named


def _check_overrides(variant: type[Ruleset], source: bytes, path: str | Path) -> None:
    """Catch a misspelt rule: a method that overrides nothing, is never called, and is named nearly like a rule."""
    rules = {name for base in variant.__mro__[1:] for name in vars(base) if not name.startswith("_")}
    for name, value in vars(variant).items():
        unused = isinstance(value, FunctionType) and not vars(value) and source.count(name.encode()) == 1
        if unused and not name.startswith("_") and name not in rules and (near := did_you_mean(name, rules)):
            raise Invalid(f"{path}: {name} replaces no rule, and nothing calls it. {near}")


def _check_types(variant: type[Ruleset], path: str | Path) -> None:
    """Catch a type that can't be described now, and not when its action is first wanted at the table."""
    name = ""
    try:
        for kind in variant.kinds:
            if kind.__module__ == variant.__module__:
                name = kind.__name__
                readable_fields(variant, kind)
        for name, action in actions_of(variant).items():  # noqa: B007 - the error names it
            if action.function.__module__ == variant.__module__:
                attrgetter("sheet_inputs", "outcome")(action)
    except (TypeError, NameError) as error:
        raise Invalid(f"{path}: in {name}, {error}") from error


def place_of_fault(error: Exception) -> str:
    """The last line of a loaded variant that an error passed through, if it passed through any."""
    return next((f"The variant {file.name}{at}" for file in variant_files.values() if (at := _line(error, file))), "")


@contextmanager
def offered(ruleset: type[Ruleset]) -> Iterator[str]:
    """Let a class that is neither installed nor loaded be chosen for a while, by a name that is its alone."""
    name = f"{ruleset.name}-{id(ruleset):x}"
    _variants[name] = ruleset
    try:
        yield name
    finally:
        del _variants[name]


def _place_of(name: str) -> str | None:
    """Where an installed game's class is, as `module:name`."""
    shipped: dict[str, str] = import_module("rulewright.rulesets").SHIPPED
    return shipped.get(name) or _installed().get(name)


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name: f"{entry.module}:{entry.attr}" for entry in entry_points(group=ENTRY_POINTS)}


def _line(error: Exception, file: Path) -> str:
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(file)]
    return f" at line {lines[-1]}" if lines else ""
