"""Checks a card's drafts one at a time, so that a half-made one doesn't hide the state of the others."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Number, Whole
from rulewright.core.schema.from_text import read_number
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.mechanics.counters import counters_by_kind
from rulewright.house_rules.mechanics.definition import read_definition
from rulewright.house_rules.mechanics.ruleset import extended
from rulewright.house_rules.mechanics.scope import expression
from rulewright.web.lab.drafts import Draft, DraftStep, definition_of, name_from, shown

Place = tuple[str | int, ...]
"""The way to one box within a draft."""

_BOXES = {"as": "name", "action": "actions"}


class Problem(Struct, frozen=True):
    place: Place
    message: str
    blank: bool = False
    """It is only that a box hasn't been filled in yet."""


def check_drafts(game: Ruleset, drafts: Sequence[Draft]) -> list[Problem | None]:
    """The first problem with each draft, if it has one."""
    problems: list[Problem | None] = [None] * len(drafts)
    sound: list[Draft] = []
    for index, draft in sorted(enumerate(drafts), key=lambda pair: (pair[1].is_hook, pair[1].part != "fields")):
        problems[index] = next(chain(_unfinished(draft, sound), _fractions(game, draft)), None) or _mistake(
            game, draft, sound
        )
        if problems[index] is None:
            sound.append(draft)
    return problems


def _unfinished(draft: Draft, sound: Sequence[Draft]) -> Iterator[Problem]:
    """What is plain from the boxes themselves, in the form's own words."""
    if not draft.is_hook and not draft.key:
        yield Problem(("label",), "Give it a name.", blank=True)
    if not draft.is_hook and any(each.part == draft.part and each.key == draft.key for each in sound):
        yield Problem(("label",), "Another one has this name. Choose a different one.")
    if draft.is_hook and not draft.actions:
        yield Problem(("actions",), "Choose the action that it belongs to.", blank=True)
    names = [name_from(each.name) for each in draft.inputs]
    for index, name in enumerate(names):
        if not name or name in names[:index]:
            yield Problem(("inputs", index, "name"), "Give it a name of its own.", blank=not name)
    for index, step in enumerate(draft.steps):
        needed = {"retry": (), "set": ("main", "to"), "choose": ("main", "among"), "value": ("main", "name")}
        for box in needed.get(step.kind, ("main",)):
            if not shown(getattr(step, box)).strip():
                yield Problem(("steps", index, box), "Fill this in.", blank=True)
        if step.by:
            try:
                expression(step.to)  # on its own, so that the error quotes what was typed
            except (Invalid, TooBig) as error:
                yield Problem(("steps", index, "to"), str(error))


def _fractions(game: Ruleset, draft: Draft) -> Iterator[Problem]:
    """The sum would be rounded down, so that going down by 2.5 would take away 3."""
    fields = (it for kind in game.kinds for it in fields_of(kind).values())
    fractional = {it.name for it in fields if isinstance(it, Number) and not isinstance(it, Whole)}
    for index, step in enumerate(draft.steps):
        amount = read_number(shown(step.to))
        if step.by and isinstance(amount, float) and amount % 1 and str(step.main).rpartition(".")[2] not in fractional:
            yield Problem(("steps", index, "to"), "Give a whole number.")


def _mistake(game: Ruleset, draft: Draft, sound: Sequence[Draft]) -> Problem | None:
    needed = [each for each in sound if each.part == "fields" or (each.part == "actions" and each.key in draft.actions)]
    if draft.part != "fields" and not draft.entry().keys() & {"steps", "args"}:
        also = ", or an input to change" if draft.part == "before" else ""
        so_far = _mistake(game, replace(draft, steps=(DraftStep("say", "Nothing yet."),)), sound)
        return so_far or Problem(("steps",), f"It needs a step{also}.", blank=True)
    try:
        if draft.part == "fields":
            counters_by_kind(type(game), read_definition(definition_of([draft]))["fields"])
        else:
            extended(game, {}, definition_of([*needed, draft]))
    except (Invalid, TooBig) as error:
        place = _box(draft, error.place[2:])
        missing = error.cause.startswith("It is missing")
        return Problem(place, "Fill this in." if missing else error.cause, blank=missing)
    return None


def _box(draft: Draft, place: Place) -> Place:
    """The box that holds a place in a file's entry."""
    match place:
        case ():
            return () if draft.is_hook else ("label",)
        case ("steps", int(index), key, *rest):
            return ("steps", index, "main" if key == draft.steps[index].kind else _BOXES.get(str(key), key), *rest)
        case ("inputs", name, *_):
            index = next((at for at, each in enumerate(draft.inputs) if name_from(each.name) == name), 0)
            is_about_words = draft.inputs[index].type == "word" and str(name).isidentifier()
            return ("inputs", index, "words" if is_about_words else "name")
    return (_BOXES.get(str(place[0]), place[0]), *place[1:])
