"""Finds the problem with each of a card's drafts, so that a half-made one doesn't hide the state of the others."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulewright.common.errors import Invalid, Place, TooBig
from rulewright.core.schema.fields import Number, Whole
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import RulesChoice
from rulewright.house_rules.format.shape import INPUT
from rulewright.house_rules.format.terms import expression
from rulewright.web.lab.drafts.converting import definition_of, entry_of, type_in
from rulewright.web.lab.drafts.draft import COLUMN, SHEET, Draft, Typed, items_of, name_of, settled
from rulewright.web.lab.drafts.typed_text import plain_from, shown

_FILL = "Fill this in."


class Problem(Struct, frozen=True):
    place: Place
    """The way to one box within a draft."""
    message: str
    blank: bool = False
    """It is only that something hasn't been filled in yet."""
    waits: bool = False
    """It is only that another draft isn't finished."""


def check_drafts(game: RulesChoice, drafts: Sequence[Draft]) -> list[Problem | None]:
    """The first problem with each draft. Those with one are set aside in turn, until the rest make sense together."""
    definition_of(drafts)  # which refuses what no form could have sent
    problems = [next(_unfinished(game, draft, drafts[:index]), None) for index, draft in enumerate(drafts)]
    while sound := [index for index, problem in enumerate(problems) if problem is None]:
        try:
            game.with_mechanics(definition_of([drafts[index] for index in sound]))
            break
        except (Invalid, TooBig) as error:
            index, place = _blamed(drafts, sound, error.place)
            waiting = [it for it, problem in zip(drafts, problems, strict=True) if problem and it.name]
            problems[index] = _problem(drafts[index], place, str(error.cause), waiting)
    return [_with_no_steps(game, drafts, problems, index) or it for index, it in enumerate(problems)]


def _unfinished(game: RulesChoice, draft: Draft, earlier: Sequence[Draft]) -> Iterator[Problem]:
    """What is plain from the boxes themselves, in the form's own words."""
    if draft.shape.form == "named" and not draft.name:
        yield Problem(("name",), "Give it a name.", blank=True)
    if draft.shape.form != "list" and any((it.part, it.name) == (draft.part, draft.name) for it in earlier):
        yield Problem(("name",), "Another one has this name. Choose a different one.")
    if draft.is_hook and not draft.actions:
        yield Problem(("action",), "Choose the action that it belongs to.", blank=True)
    names = set()
    for place, shape, typed in draft.holders():
        if shape in (INPUT, COLUMN, SHEET):
            if not (name := name_of(typed)) or name in names:
                yield Problem((*place, "name"), "Give it a name of its own.", blank=not name)
            names.add(name)
        for name, key in shape.keys.items():
            is_empty = not shown(settled(typed, name) or typed.get(name, "")).strip()
            if is_empty and (key.needed or (key.holds == "words" and type_in(typed) == "word")):
                yield Problem((*place, name), "Add at least one." if name in ("steps", "sheets") else _FILL, blank=True)
        for name in ["to"] if typed.get("by") else ["if", "then", "else"] if typed.get("kind") == "decide" else []:
            if message := _bad_on_its_own(game, typed, name):
                yield Problem((*place, name), message)
    if draft.shape.open and not draft.typed.get("ask"):
        yield Problem(("ask",), "Make the question under Build, and then take it from there.", blank=True)


def _bad_on_its_own(game: RulesChoice, step: Typed, key: str) -> str:
    """A box that is only part of an expression is read alone, so that an error quotes what was typed."""
    try:
        expression(text := shown(step[key]))
    except (Invalid, TooBig) as error:
        return str(error)
    if key != "to" or not (isinstance(number := plain_from(text), float) and number % 1):
        return ""
    fields = [fields_of(kind).get(shown(step["set"]).rpartition(".")[2]) for kind in game.make().kinds]
    takes_fractions = any(isinstance(it, Number) and not isinstance(it, Whole) for it in fields)
    return "" if takes_fractions else "Give a whole number."  # down by 2.5 would take away 3


def _blamed(drafts: Sequence[Draft], sound: list[int], place: Place) -> tuple[int, Place]:
    """The draft that a place in their file is in, and the place within it. An error of the whole is the last's."""
    in_part = [index for index in sound if place[:1] == (drafts[index].part,)]
    for position, index in enumerate(in_part):
        if drafts[index].shape.form == "one":
            return index, place[1:]
        if place[1:2] in ((position,), (drafts[index].name,)):
            return index, place[2:]
    return (in_part or sound)[-1], ()


def _problem(draft: Draft, place: Place, cause: str, waiting: Sequence[Draft]) -> Problem:
    box = _box(draft, place)
    for other in waiting:
        if other is not draft and cause.startswith("There is no") and repr(other.name) in cause.partition(". ")[0]:
            return Problem(box, f"This uses “{other.title}”, which isn't finished.", blank=True, waits=True)
    if cause.startswith(("It is missing", "This hook does nothing")):
        if box in ((), ("steps",)):
            also = ", or an input to change" if draft.part == "before" else ""
            return Problem(("steps",), f"It needs a step{also}.", blank=True)
        return Problem(box, "It needs a row." if box == ("rows",) else _FILL, blank=True)
    return Problem(box, cause.replace("Add replace = true", "Use “Change this rule” below"))


def _with_no_steps(
    game: RulesChoice, drafts: Sequence[Draft], problems: list[Problem | None], at: int
) -> Problem | None:
    """A mistake in the boxes above its steps needn't wait until it has some."""
    draft, problem = drafts[at], problems[at]
    if problem is None or problem.place != ("steps",) or "steps" in entry_of(draft):
        return None
    so_far = Draft(draft.part, draft.typed | {"steps": [{"kind": "say", "say": "Nothing yet."}]})
    return check_drafts(game, [*(it for it, wrong in zip(drafts, problems, strict=True) if not wrong), so_far])[-1]


def _box(draft: Draft, place: Place) -> Place:
    """The box that holds a place in a file's entry."""
    match place:
        case () if draft.shape.form == "named":
            return ("name",)
        case ("inputs" | "sheets" as key, str(name), *rest):
            index = next((at for at, each in enumerate(items_of(draft.typed, key)) if name_of(each) == name), 0)
            return (key, index, *(["values"] if key == "sheets" and rest else []), *rest)
        case (*step, "value"):
            kinds = {at: typed.get("kind") for at, _, typed in draft.holders()}
            return (*step, "if") if kinds.get(tuple(step)) == "decide" else place
    return ("ask",) if draft.shape.open and place[:1] not in (("title",), ("about",)) else place
