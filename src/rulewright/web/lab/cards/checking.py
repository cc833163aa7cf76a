"""Checks a card's drafts one at a time, so that a half-made one doesn't hide the state of the others."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, Place, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Number, Whole
from rulewright.core.schema.from_text import read_number
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.compiler.ruleset import extended
from rulewright.house_rules.format.shape import PARTS
from rulewright.house_rules.format.terms import expression
from rulewright.web.lab.cards.drafts import Draft, definition_of, name_from, shown, step_shape


class Problem(Struct, frozen=True):
    place: Place
    """The way to one box within a draft."""
    message: str
    blank: bool = False
    """It is only that a box hasn't been filled in yet."""


def check_drafts(game: Ruleset, drafts: Sequence[Draft]) -> list[Problem | None]:
    """The first problem with each draft, if it has one."""
    definition_of(drafts)  # which refuses what no form could have sent
    problems: list[Problem | None] = [None] * len(drafts)
    sound: list[Draft] = []
    for index, draft in sorted(enumerate(drafts), key=lambda pair: list(PARTS).index(pair[1].part)):
        problems[index] = next(_unfinished(game, draft, sound), None) or _mistake(game, draft, sound)
        if problems[index] is None:
            sound.append(draft)
    return problems


def _unfinished(game: Ruleset, draft: Draft, sound: Sequence[Draft]) -> Iterator[Problem]:
    """What is plain from the boxes themselves, in the form's own words."""
    if not draft.is_hook and not draft.key:
        yield Problem(("label",), "Give it a name.", blank=True)
    if not draft.is_hook and any(each.part == draft.part and each.key == draft.key for each in sound):
        yield Problem(("label",), "Another one has this name. Choose a different one.")
    if draft.is_hook and not draft.actions:
        yield Problem(("action",), "Choose the action that it belongs to.", blank=True)
    names = _input_names(draft)
    for index, name in enumerate(names):
        if not name or name in names[:index]:
            yield Problem(("inputs", index, "name"), "Give it a name of its own.", blank=not name)
    for index, step in enumerate(draft.steps):
        for name, key in step_shape(step).keys.items():
            if key.needed and not shown(step.get(name, "")).strip():
                yield Problem(("steps", index, name), "Fill this in.", blank=True)
        if step.get("by") and (message := _bad_amount(game, shown(step["set"]), shown(step["to"]))):
            yield Problem(("steps", index, "to"), message)


def _bad_amount(game: Ruleset, path: str, amount: str) -> str:
    """An amount is read on its own, so that an error quotes what was typed."""
    try:
        expression(amount)
    except (Invalid, TooBig) as error:
        return str(error)
    fields = [fields_of(kind).get(path.rpartition(".")[2]) for kind in game.kinds]
    takes_fractions = any(isinstance(it, Number) and not isinstance(it, Whole) for it in fields)
    is_fraction = isinstance(number := read_number(amount), float) and number % 1
    return "Give a whole number." if is_fraction and not takes_fractions else ""  # down by 2.5 would take away 3


def _mistake(game: Ruleset, draft: Draft, sound: Sequence[Draft]) -> Problem | None:
    if draft.part != "fields" and not draft.entry().keys() & {"steps", "args"}:
        also = ", or an input to change" if draft.part == "before" else ""
        so_far = replace(draft, typed=draft.typed | {"steps": [{"kind": "say", "say": "Nothing yet."}]})
        return _mistake(game, so_far, sound) or Problem(("steps",), f"It needs a step{also}.", blank=True)
    needed = [each for each in sound if each.part == "fields" or (each.part == "actions" and each.key in draft.actions)]
    try:
        extended(game, {}, definition_of([*needed, draft]))
    except (Invalid, TooBig) as error:
        missing = error.cause.startswith("It is missing")
        return Problem(_box(draft, error.place[2:]), "Fill this in." if missing else error.cause, blank=missing)
    return None


def _box(draft: Draft, place: Place) -> Place:
    """The box that holds a place in a file's entry."""
    match place:
        case () if not draft.is_hook:
            return ("label",)
        case ("inputs", str(name), *_):
            index = next((at for at, each in enumerate(_input_names(draft)) if each == name), 0)
            is_about_words = draft.typed["inputs"][index].get("type") == "word" and name.isidentifier()
            return ("inputs", index, "among" if is_about_words else "name")
    return place


def _input_names(draft: Draft) -> list[str]:
    return [name_from(shown(each.get("name", ""))) for each in draft.typed.get("inputs", ())]
