"""Putting other rules in force: other options, a house rule's own counters and actions, or another edition."""

from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import ValidationError
from msgspec.structs import asdict

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.plain_data import as_json
from rulewright.common.words import listed
from rulewright.core.described import actions_of, kind_named, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import check_sheet
from rulewright.core.sheets import Sheet, kind_name
from rulewright.house_rules import RulesChoice
from rulewright.store import Entry
from rulewright.store.changes import KIND, Body
from rulewright.table.records import OFFSTAGE, PREPARED, RULES, SCENE, SHEET
from rulewright.table.requests import waiting
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets

NO_CHANGE = "The rules stay the same."


class Told(NamedTuple):
    """What a change of rules comes to, in words."""

    story: str
    effects: dict[str, str]
    """By id, on the sheets as players see them."""
    for_gm: list[str]
    """Where the truth fares otherwise."""


def change_rules(tx: Transaction, choice: RulesChoice) -> Entry | None:
    """Put rules in force as one event, with whatever they do to the sheets. None if they are in force already."""
    tx.gm_only("change the rules")
    state, old = tx.state, tx.state.game
    if as_json(choice) == as_json(state.choice):
        return None
    told = rewrite(state, choice)
    if state.game.name != old.name and waiting.unfinished(state):
        raise NotAllowed(f"Requests made under {old.name} are still waiting. Finish or cancel them first.")
    return tx.log(
        "options",
        story=told.story,
        gist=told.story,
        effects=told.effects,
        for_gm=told.for_gm,
        hidden=secrets.hidden_among(state, (SHEET + id for id in told.effects)),
        listed=[] if state.game.kinds == old.kinds else [SHEET],
    )


def rewrite(state: State, choice: RulesChoice) -> Told:
    """Edit the records of both worlds to suit other rules."""
    old, old_choice = state.game, state.choice
    state.put(RULES, choice)
    new, for_gm = state.game, []
    effects: dict[str, str] = {}
    try:
        if new.kinds != old.kinds and not _kinds_kept(old, new) >= _kinds_in_use(state, old):
            raise NotAllowed("its sheets are of other kinds. Start a new campaign, and import them.")
        for key in {**state.under(""), **state.secret_fields} if new.kinds != old.kinds else ():
            true, really = _carried_over(old, new, key, state.get(key))
            seen, told = _carried_over(old, new, key, state.seen(key))
            state.put_both(key, true, seen)
            effects |= {key.partition("/")[2]: told} if told else {}
            if true and really != told:
                for_gm.append(f"In secret, {really or true['name'] + ': no change.'}")
        if new.kinds != old.kinds:
            _carry_over_the_rest(state, old, new)
        for record in state.rules().records.held.values():
            check_sheet(new, record)
    except (ValidationError, Invalid, NotAllowed) as error:
        raise NotAllowed(f"This campaign's sheets don't fit {choice.name or new.name}: {error}") from None
    inputs = {name for action in actions_of(new).values() for name in action.inputs}
    state.put(SCENE, {name: value for name, value in (state.get(SCENE) or {}).items() if name in inputs} or None)
    found = _differences(old, new) or ([choice.name or "the house rules' own steps"] if choice != old_choice else [])
    return Told(f"The rules change: {', '.join(found)}." if found else NO_CHANGE, effects, for_gm)


def fitted(rules: Ruleset, body: Body) -> Body:
    """A record from under other rules, with only what these can hold, under the names that these use."""
    renamed = (kind for kind in rules.kinds if body[KIND] in getattr(kind, "_was", ()))
    kind = kind_named(rules, body[KIND])
    kind = kind if kind_name(kind) == body[KIND] else next(renamed, kind)
    kept: Body = {KIND: kind_name(kind)}
    for name, field in fields_of(kind).items():
        with suppress(KeyError, Invalid):
            kept[name] = as_json(field.read(body[name if name in body else field.about.alias]))
    return kept


def _kinds_kept(old: Ruleset, new: Ruleset) -> set[str]:
    """The kinds of record that the new rules have, by that name or another."""
    from rulewright.house_rules.converting import successor

    return {*map(kind_name, new.kinds), *(name for name, kind in sheet_kinds(old).items() if successor(kind, new))}


def _kinds_in_use(state: State, rules: Ruleset) -> set[str]:
    """The game's default kind, and those of its records in either world or out of play."""
    bodies = [*state.under("").values(), *map(state.seen, state.secret_fields)]
    bodies += [away["sheet"] for away in state.under(OFFSTAGE).values()]
    bodies += [body for kept in state.under(PREPARED).values() for body in kept["sheets"].values()]
    return {kind_name(rules.kinds[0]), *(body[KIND] for body in bodies if body)} & {*map(kind_name, rules.kinds)}


def _carry_over_the_rest(state: State, old: Ruleset, new: Ruleset) -> None:
    """The sheets that are prepared or offstage."""
    for name, kept in list(state.under(PREPARED).items()):
        sheets = {id: _carried_over(old, new, SHEET + id, body)[0] for id, body in kept["sheets"].items()}
        state.put_json(PREPARED + name, kept | {"sheets": sheets})
    for id, away in list(state.under(OFFSTAGE).items()):
        bodies = {world: _carried_over(old, new, SHEET + id, away[world])[0] for world in ("sheet", "seen")}
        state.put_json(OFFSTAGE + id, away | bodies)


def _carried_over(old: Ruleset, new: Ruleset, key: str, body: Any) -> tuple[Any, str]:
    """A record as the new rules keep it, and what is to be said of that."""
    from rulewright.house_rules.converting import convert_sheet  # few commands change the kinds of sheet

    if body is None or not isinstance(sheet := decoded(old, key, body), Sheet):
        return body, ""
    conversion = convert_sheet(old, new, sheet)
    text = " ".join(conversion.notes)
    return conversion.sheet.to_json(), f"{sheet.name}: {text}" if text and not text.startswith(sheet.name) else text


def _differences(old: Ruleset, new: Ruleset) -> list[str]:
    if new.name != old.name and new.kinds != old.kinds:
        return [f"{old.name} → {new.name}"]
    before, after = asdict(old.options), asdict(new.options)
    told = [f"{old.name} → {new.name}"] if new.name != old.name else []
    labels = {name: field.label for name, field in fields_of(type(new.options)).items()}
    told += [_tell_option(labels[name], before.get(name), it) for name, it in after.items() if before.get(name) != it]
    had, has = _parts(old), _parts(new)
    for words, these, those in (("they gain {}", has, had), ("they lose {}", had, has)):
        if parts := [label for name, label in these.items() if name not in those]:
            told.append(words.format(listed(parts)))
    return told


def _parts(rules: Ruleset) -> dict[str, str]:
    """The labels of a game's fields and actions."""
    fields = {f".{name}": field.label for kind in rules.kinds for name, field in fields_of(kind).items()}
    return fields | {name: action.label for name, action in actions_of(rules).items()}


def _tell_option(label: str, before: Any, after: Any) -> str:
    """Tables are only named: they are long, and may hold an enemy's numbers."""
    if isinstance(after, dict | tuple):
        return f"a new version of {label}"
    return f"{label} {in_words(before)} → {in_words(after)}"
