"""What each new part and step starts as: filled in as far as is likely to be right."""

from collections.abc import Iterator

from msgspec import Struct

from rulewright.common.words import id_from, titled
from rulewright.core.described import derived_of
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Group, SheetInput, TableOf, Word
from rulewright.house_rules.compiler.ruleset import without_mechanics
from rulewright.web.lab.drafts.at_hand import AtHand, Known
from rulewright.web.lab.drafts.draft import Draft, Typed, name_of


class Offer(Struct, frozen=True):
    """A button that adds a draft."""

    title: str
    about: str
    draft: Draft


def new_parts(known: Known) -> list[Offer]:
    """The most used come first."""
    table = {"columns": [{"name": "result"}], "rows": [{}, {}]}
    offers = [
        Offer("Field", "A number, word or list on each sheet", Draft("fields")),
        Offer("Action", "A button for players", Draft("actions")),
        Offer("Hook", "Something before or after an action", Draft("after")),
        Offer("Table", "Turns a total into a result", Draft("tables", table)),
        Offer("Value", "Worked out from a sheet’s fields", Draft("values")),
        Offer("Option", "A number to tune and compare", Draft("new_options")),
        Offer("Rule", "Steps that actions can share", Draft("rules")),
        Offer("Kind of sheet", "Such as a hero or a monster", Draft("kinds")),
        Offer("Demo", "Sheets that are ready to play", Draft("demo", {"sheets": [{}]})),
        Offer("Question", "One for this game’s gallery", Draft("questions")),
        Offer("Take out", "Drop an action, field or input", Draft("remove")),
    ]
    made = {draft.part for draft in known.drafts if draft.shape.form == "one"}
    made |= {"remove"} if all(action.common for action in known.games_own.values()) else set()  # nothing to take out
    return [offer for offer in offers if offer.draft.part not in made]


def replacements(known: Known) -> Iterator[Offer]:
    """For each of the game's own actions and values that is still as written, a draft to put in its place."""
    game = without_mechanics(known.rules)
    for name, action in known.games_own.items():
        if not action.common and name not in known.named("actions"):
            typed = {"name": name, "replace": True, "steps": _first_steps(action)}
            typed |= {} if action.label == titled(name) else {"label": action.label}
            yield Offer(action.label, action.summary, Draft("actions", typed))
    values = {name: it for kind in known.kinds.values() for name, it in derived_of(game, kind).items()}
    for name, field in values.items():
        if name not in known.named("values"):
            typed = {"name": name, "replace": True, "is": f"who.{name}"}
            having = [each for each, kind in known.kinds.items() if name in derived_of(game, kind)]
            typed |= {} if any(known.kinds[each].in_everyone for each in having) else {"kinds": having}
            yield Offer(
                field.label, field.about.text or "A value that is worked out from a sheet.", Draft("values", typed)
            )


def _first_steps(action: Action) -> list[Typed]:
    """A rule with a result starts as a plain roll for it. Any other starts by playing the game's own."""
    result = action.outcome.get("result")
    if isinstance(result, Word) and result.choices[1:]:
        yes, no = ("success", "failure") if {"success", "failure"} <= {*result.choices} else result.choices[:2]
        decide = {"kind": "decide", "if": "die >= 4", "then": yes, "else": no, "as": "result"}
        return [{"kind": "roll", "roll": "1d6", "as": "die"}, decide]
    given = {
        name: name for name, it in action.inputs.items() if not isinstance(getattr(it, "item", it), Group | TableOf)
    }
    return [{"kind": "play", "play": action.name, "args": given}]


def new_step(kind: str, at_hand: AtHand) -> Typed:
    draft, known = at_hand.draft, at_hand.known
    taken = {*at_hand.inputs, *(name_of(step, "as") for step in draft.steps)}
    rolled = next((name_of(step, "as") for step in draft.steps[::-1] if step["kind"] == "roll"), "")
    sheet = next((name for name, it in at_hand.inputs.items() if isinstance(it, SheetInput)), "who")
    starts: dict[str, Typed] = {
        "set": {"set": _first(at_hand.fields()), "by": "+", "to": "1"},
        "roll": {"roll": "1d6", "as": id_from("total", taken)},
        "decide": {"then": "success", "else": "failure", "as": id_from("result", taken)},
        "look_up": {"look_up": rolled, "in": _first(known.tables()), "as": id_from("row", taken)},
        "choose": {"among": ["no", "yes"], "as": id_from("answer", taken)},
        "tell": {"tell": f"{{{sheet}.name}} rolls {{{rolled}}}." if rolled else ""},
        "add": {"to": _first(at_hand.fields(lists=True))},
        "take": {"from": _first(at_hand.fields(lists=True))},
        "call": {"call": next((name for name, it in known.named("rules").items() if it is not draft), "")},
        "retry": {"retry": True},
    }
    return {"kind": kind, **starts.get(kind, {})}


def _first(options: list[tuple[str, str]]) -> str:
    return options[0][0] if options else ""
