"""An action's form, made from its description alone."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Forbidden
from rulewright.common.plain_data import as_json
from rulewright.common.words import titled
from rulewright.core.described import action_named, actions_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field, Id, ListOf, Number, Position, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.table import SeenEvent, SeenRequest, SeenSheet, View
from rulewright.web.pages import cards
from rulewright.web.pages.controls import Choices, Control, control, default_of, worded
from rulewright.web.pages.targets import targets, too_far


class ActionForm(Struct):
    action: Action
    main: list[Control] = []
    more: list[Control] = []
    """What is seldom wanted, folded away."""
    for_players: bool = True
    """False once the GM has picked only sheets that she plays herself."""
    several: bool = False
    """She has picked more than one sheet to take it."""
    secret: bool = False
    """It is for a sheet that players don't know of, so it starts in secret."""

    @property
    def results(self) -> dict[str, str]:
        return results_of(self.action)

    def possible_results(self, rules: Ruleset) -> dict[str, str]:
        """Those that these rules can give, for the GM to force."""
        among = self.action.outcome["result"].about.among if self.results else None
        return {word: label for word, label in self.results.items() if not among or word in among(rules, None)}

    def add(self, made: Control | None, *, main: bool) -> None:
        if made is not None:
            (self.main if main else self.more).append(made)


def results_of(action: Action) -> dict[str, str]:
    """The words that the action's result can be, if it has one, each with its label."""
    result = action.outcome.get("result")
    return {word: result.label_of(word) for word in result.choices} if isinstance(result, Word) else {}


def starting(view: View, action: Action, sheet: SeenSheet | None, args: Mapping[str, Any]) -> ActionForm:
    """The form that starts an action: for one sheet, or with none, for whomever the GM picks."""
    if not view.actor.gm and (action.gm or (action.subject and not (sheet and sheet.mine))):
        raise Forbidden("That is for the GM, or for the character's own player.")
    form, subject = ActionForm(action), action.subject
    values, form.secret, picked = dict(args), bool(sheet and sheet.secret), []
    if subject and sheet is None:
        form.add(who := _who(view, action, values.get(subject)), main=True)
        sheet = view.sheets[who.value[0]] if len(who.value) == 1 else None
        form.for_players = not who.value or any(view.sheets[id].player for id in who.value)
        form.several, picked = len(who.value) > 1, who.value
        form.secret = any(view.sheets[id].secret for id in who.value)
    if subject:
        values[subject] = sheet and sheet.id
    suggested = _suggested(view, action, sheet)
    scene = {name: value for name, value in view.scene.items() if name in action.inputs}
    values = scene | suggested | values
    only_one = len(action.inputs.keys() - {subject}) == 1
    for name, field in action.inputs.items():
        if name not in (subject, cards.new_id(action)) and _may_give(view, action, name, values):
            if form.several and action.concerns(name) == subject and not _suits_all(view, action, name, picked):
                continue
            made = _input(view, action, name, values)
            if made and form.several and name in action.sheet_inputs:  # as with one, nobody is her own target
                made.choices = [choice for choice in made.choices if choice[0] not in picked]
                made = made if made.choices or made.required else None
            listed = field.about.among or (made and made.choices and isinstance(field, Number))
            common = (
                field.about.scene
                or listed
                or name in (*action.positional, *suggested)
                or (name in action.sheet_inputs and name in args)
            )
            ours = action.concerns(name) == subject
            main = bool(common and ours) if subject else not isinstance(field, Id)
            form.add(made, main=field.required or main or only_one)
    if cards.new_id(action):
        _name_first(form)
    return form


def answering(view: View, request: SeenRequest) -> ActionForm:
    """What the side whose roll it is may still add to a request. What the GM ticked stays ticked."""
    form = ActionForm(action := action_named(view.rules, request.action))
    args = action.by_name(request.args, view.rules)
    for name in request.open:
        if made := _input(view, action, name, args):
            made.unsent, made.label = (made.value,), _own_label(action, name, request.side)
            made.locked = request.args.get(name, ()) if made.kind == "many" and not view.actor.gm else ()
            form.add(made, main=isinstance(action.inputs[name], ListOf) or request.side != action.subject)
    return form


def answered_by(view: View, action: Action, sheet: SeenSheet, args: Mapping[str, Any]) -> SeenRequest | None:
    """The request that a player would answer by starting this roll, so that her form can show what the GM set."""
    for request in view.requests:
        waiting = request.mine and request.needs == "dice" and request.side == action.subject and not request.pools
        same = (request.action, request.sheet) == (action.name, sheet.id)
        if waiting and same and all(request.args.get(name) == value for name, value in args.items()):
            return request
    return None


def amending(view: View, event: SeenEvent) -> ActionForm:
    """An event's inputs, for the GM to change while it keeps its dice. The view is from just before the event."""
    form = ActionForm(action := action_named(view.rules, event.action))
    args = action.by_name(event.args, view.rules)
    for name, field in action.inputs.items():
        if name not in (*action.sheet_inputs, cards.new_id(action)) and (made := _input(view, action, name, args)):
            made.unsent = (made.value,)
            form.add(made, main=bool(name in event.args or field.about.scene or field.about.among))
    return form


def menu_of(view: View, seen: SeenSheet) -> dict[str, list[Action]]:
    """A sheet's actions, sorted into what it can `play`, what the `gm` does to it, and the `upkeep` of any sheet.

    It leaves out ending someone else's turn, and whatever needs a choice that has nothing to choose from.
    """
    order = view.turn_order
    out_of_turn = order.action if order and not any(it.current and it.id == seen.id for it in order.turns) else None
    menu: dict[str, list[Action]] = {"play": [], "gm": [], "upkeep": []}
    for action in actions_of(view.rules).values():
        if action.name == out_of_turn or not cards.can_take(view, view, action, seen):
            continue
        if can_be_filled(view, action, seen):
            menu["upkeep" if action.name in actions_of(Ruleset) else "gm" if action.gm else "play"].append(action)
    return menu


def can_be_filled(view: View, action: Action, seen: SeenSheet | None) -> bool:
    """False if the action needs a choice that has nothing to choose from."""
    needed = [name for name, field in action.inputs.items() if field.required and name != action.subject]
    chosen = {action.subject or "": seen.id} if seen else {}
    own = [name for name in needed if name in action.sheet_inputs or action.concerns(name) == action.subject]
    return all(_input(view, action, name, chosen) for name in own)


def terms(view: View, request: SeenRequest, *, roles: bool = True) -> list[str]:
    """What a request asks for: who takes which part, if there are several, and the inputs so far."""
    action = action_named(view.rules, request.action)
    parts = [f"{label}: {names}" for label, names in request.roles] if roles and len(request.roles) > 1 else []
    fields = {name: field for name, field in action.inputs.items() if name not in action.sheet_inputs}
    args = action.by_name(request.args, view.rules)
    return parts + in_brief(fields, {name: value for name, value in args.items() if value not in (None, [])})


def in_brief(fields: Mapping[str, Field], values: Mapping[str, Any]) -> list[str]:
    """Each value in a word or two: "Feet", "Difficulty 2", "High stakes"."""
    told = []
    for name in filter(fields.__contains__, values):
        field, value = fields[name], values[name]
        chosen = isinstance(field, Word) or field.about.among
        if isinstance(value, Mapping) and "roll" in value:
            told.append(f"{field.label} {value['roll']}")
        elif chosen or (isinstance(field, Position) and isinstance(value, str)):
            told += map(worded, value if isinstance(value, list | tuple) else [value])
        else:
            told.append(field.label if value is True else f"{field.label} {in_words(value)}")
    return told


def _own_label(action: Action, name: str, side: str) -> str:
    """To the opponent herself, "Opponent stat" is just "Stat"."""
    return titled(name.removeprefix(f"{side}_")) if name.startswith(f"{side}_") else action.inputs[name].label


def _listed_as(seen: SeenSheet) -> str:
    return f"{seen.label} (secret)" if seen.secret else seen.label


def _who(view: View, action: Action, chosen: Any) -> Control:
    name = action.subject or ""
    able = [seen for seen in view.sheets.values() if cards.can_take(view, view, action, seen)]
    picked = [seen.id for seen in able if len(able) == 1 or (isinstance(chosen, list) and seen.id in chosen)]
    choices = [(seen.id, _listed_as(seen)) for seen in able]
    made = Control(kind="many", name=name, label="Who", value=picked, choices=choices, required=True, reloads=True)
    made.everyone = view.everyone(action.name) if len(able) > 1 else ()
    made.help = "" if able else "Nobody can do this just now."
    return made


def _input(view: View, action: Action, name: str, values: Mapping[str, Any]) -> Control | None:
    """The control for one input, or None if there is nothing to choose from."""
    field, default = action.inputs[name], default_of(action.inputs[name])
    choices = _choices(view, action, name, values)
    if choices is not None and not choices:
        return None
    made = control(field, values.get(name, default), choices)
    if made.required and made.kind == "one" and len(made.choices) == 1:
        made.value = made.choices[0][0]
    made.unsent = () if field.required else (default,)
    made.clearable = field.nullable
    if made.choices and isinstance(field, Number):  # the help is about the number that stands for each thing
        made.help, made.clearable = "", field.nullable and made.value is None
    made.takes_dice = isinstance(field, Whole)
    made.reloads = view.actor.gm and any(action.concerns(other) == name for other in action.inputs)
    return made


def _choices(view: View, action: Action, name: str, values: Mapping[str, Any]) -> Choices | None:
    """The things that an input can be, or None if it is not a choice among things."""
    if name in action.sheet_inputs:
        own = values.get(action.subject or "")
        acting = view.sheets.get(own) if isinstance(own, str) else None
        far = {id: f" ({inches:g} in: too far)" for id, inches in too_far(view, action, acting).items()}
        return [(seen.id, _listed_as(seen) + far.get(seen.id, "")) for seen in targets(view, action, name, acting)]
    field, side = action.inputs[name], _side(view, action, name, values)
    sheet = side.sheet if side else None
    offered = view.rules.offers(action.name, name, sheet)
    if offered is not None:
        return list(offered.items())
    return [(word, worded(word)) for word in _among(view, field, sheet)] if field.about.among else None


def _suits_all(view: View, action: Action, name: str, ids: Iterable[str]) -> bool:
    offers = view.rules.offers
    return all(offers(action.name, name, view.sheets[id].sheet) != {} for id in ids)


def _among(view: View, field: Field, sheet: Sheet | None) -> Iterable[str]:
    assert field.about.among is not None
    try:
        return list(field.about.among(view.rules, sheet))
    except AttributeError:
        if sheet is not None:
            raise
        return ()  # the words are on a sheet, and none is chosen yet


def _side(view: View, action: Action, name: str, values: Mapping[str, Any]) -> SeenSheet | None:
    id = values.get(action.concerns(name) or "")
    return view.sheets.get(id) if isinstance(id, str) else None


def _may_give(view: View, action: Action, name: str, values: Mapping[str, Any]) -> bool:
    if view.actor.gm or name in action.sheet_inputs:
        return True
    side = _side(view, action, name, values)
    return not action.inputs[name].about.gm and (action.concerns(name) is None or bool(side and side.mine))


def _suggested(view: View, action: Action, seen: SeenSheet | None) -> dict[str, Any]:
    sheet = seen.sheet if seen else None
    if sheet is not None and action.name in actions_of(Ruleset):  # renaming and notes start from what is there
        return {name: getattr(sheet, name) for name in action.inputs if name in fields_of(Sheet)}
    values: dict[str, Any] = as_json(view.rules.form_values(action.name, sheet))
    return values


def _name_first(form: ActionForm) -> None:
    """A new sheet's id is made from its name, so the name comes first and must be given."""
    for controls in (form.main, form.more):
        for made in [each for each in controls if each.name == "name"]:
            controls.remove(made)
            made.required = True
            form.main.insert(0, made)
