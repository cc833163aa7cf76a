"""A file's own rules and actions, and its replacements for the game's."""

from collections.abc import Callable, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import takewhile
from typing import Any

from msgspec import Struct, defstruct

from rulewright.common.errors import Invalid, NotAllowed, at
from rulewright.common.words import titled, unknown
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Outcome, in_words
from rulewright.core.schema.fields import MAX_NUMBER, REQUIRED, Field, Flag, ListOf, Number, SheetInput, Text
from rulewright.core.schema.hints import describe
from rulewright.core.sheets import Sheet
from rulewright.house_rules.compiler.programs import Program
from rulewright.house_rules.compiler.sheets import basis_in, kinds_named
from rulewright.house_rules.format.english import in_english
from rulewright.house_rules.format.shape import INPUT, Definition, Entry, in_full, steps_in, type_of
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps.compiling import Compiler, Rule
from rulewright.house_rules.steps.running import OUTCOME, REPLACING, RULES, STORY, Frame, Step, block, gathering
from rulewright.house_rules.steps.scope import Game, Scope, plain_kind
from rulewright.house_rules.steps.types import declared, hint_of

_MOST_TYPED = 1_000_000


class Played(Outcome):
    """The base of the outcome of a file's action, whose fields are its `as` names."""

    def story(self) -> str:
        return self.gist()

    def gist(self) -> str:
        return str(vars(self).get("_gist", ""))

    def forced_story(self) -> str:
        result = getattr(self, "result", None)
        return self.gist() if result is None else f"{self.gist()} Result {in_words(result)}."


def compile_actions(game: Game, definition: Definition) -> dict[str, Action]:
    """The file's actions. Each rule or replacement is compiled before whatever calls or plays it."""
    found = {}
    for part, name in _in_order(definition):
        with at(part, name):
            entry = definition[part][name]
            if part == "rules":
                game.rules[name] = _rule(game, name, entry)
            else:
                found[name] = _action(game, name, entry)
                game.playable |= {name: found[name]} if entry.get("replace") else {}
    return {name: found[name] for name in definition.get("actions", ())}


def inputs_of(game: type[Ruleset], entry: Entry, *, of_a_rule: bool = False) -> dict[str, Field]:
    """The inputs that an entry lists. An action's flag, like one with a default, may be left out."""
    most, flag = (MAX_NUMBER, REQUIRED) if of_a_rule else (_MOST_TYPED, False)
    found, sheets = {}, {**sheet_kinds(game), "sheet": Sheet}
    for name, given in entry.get("inputs", {}).items():
        with at("inputs", name):
            if name == "who":
                raise Invalid("Every action has who already, as its first input. Choose another name.")
            given = in_full("inputs", given)
            scene = given.get("scene", False)
            hint, default = declared(
                given, INPUT, low=-most, high=most, sheets=sheets, gm=given.get("gm", scene), scene=scene
            )
            if "default" not in given:
                default = None if given.get("optional") else flag if type_of(given) == "flag" else REQUIRED
            found[name] = describe(hint | None if given.get("optional") else hint, name, default)
    return found


def signature_of(game: Game, name: str, entry: Entry) -> Action:
    """An action with its inputs, but as yet no steps and no outcome. Those that it can do without are given by name."""
    own, added = game.originals.get(name) if entry.get("replace") else None, inputs_of(game.ruleset, entry)

    def function() -> None: ...

    function.__name__, function.__doc__ = name, entry.get("help", "")
    action = Action(
        function,
        gm=entry.get("gm", bool(own and own.gm)),
        basis=basis_in(game.ruleset),
        label=entry.get("label", own.label if own else ""),
        secret=bool(own and own.secret),
    )
    for input in added.keys() & {*own.inputs, *own.parameters} if own else ():
        raise Invalid(f"The game's {name} has this input already, and keeps it. Choose another name.", "inputs", input)
    kinds = tuple(map(plain_kind, kinds_named(sheet_kinds(game.ruleset), entry)))
    first = own.parameters if own else {"who": SheetInput(name="who", kinds=kinds)}
    needed = {input: field for input, field in added.items() if field.required}
    action.parameters = first | needed | added
    action.positional = (*(own.positional if own else first), *needed)
    return action


def narrating(entry: Entry, game: Game) -> Step:
    """Steps that always `tell` what happened have no need of remarks on each roll and value."""
    remarks = not _tells(entry, game)

    def narrate(frame: Frame) -> None:
        if frame[STORY] is not None:
            frame[STORY].remarks = remarks

    return Step(do=narrate)


def offered(game: Game, action: Action, entry: Entry) -> Callable[[Ruleset, Sheet], bool]:
    """Whether a sheet could take an action, by its `needs` and first refusals, before its other inputs are known."""
    refusals = takewhile(lambda step: "refuse" in step, entry["steps"])
    tests = []
    for condition, wanted in [(entry.get("needs", True), True), *((it.get("when", True), False) for it in refusals)]:
        scope = Scope(game, action.inputs)
        holds = scope.condition(condition)
        tests += [(holds, wanted)] if scope.reckoning()[0] <= {(action.subject,)} else []
    subject = action.subject or ""
    return lambda rules, sheet: all(bool(it(Frame({RULES: rules, subject: sheet}))) is wanted for it, wanted in tests)


def _tells(entry: Entry, game: Game) -> bool:
    always = [step for step in entry.get("steps", ()) if "when" not in step]
    return any("tell" in step or ("call" in step and game.rules[step["call"]].tells) for step in always)


def _in_order(definition: Definition) -> list[tuple[str, str]]:
    rules, actions = definition.get("rules", {}), definition.get("actions", {})
    uses: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for part in ("rules", "actions"):
        for name, entry in definition.get(part, {}).items():
            steps = list(steps_in(entry))
            played = {step["play"] for step in steps if "play" in step} - ({name} if part == "actions" else set())
            uses[part, name] = [("rules", step["call"]) for step in steps if step.get("call") in rules]
            uses[part, name] += [("actions", each) for each in sorted(played) if actions.get(each, {}).get("replace")]
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        said = " → ".join(name for _, name in loop)
        raise Invalid(f"It can't call itself, even by way of others ({said}). Use repeat instead.", *loop[0]) from None


def _steps(compiler: Compiler, entry: Entry) -> list[Step]:
    """An entry's steps, after some that clear what its last run left."""
    if not entry.get("steps"):
        raise Invalid("It is missing. Give at least one step.", "steps")
    steps, scope = compiler.compile(entry["steps"]), compiler.scope
    return [*(Step(do=lambda _: None, slot=scope.slots[name], size=0) for name in scope.made), *steps]


def _rule(game: Game, name: str, entry: Entry) -> Rule:
    inputs = {"who": SheetInput(name="who", kinds=(Sheet,)), **inputs_of(game.ruleset, entry, of_a_rule=True)}
    scope = Scope(game, inputs, f"rule {name}", shares_inputs=False)
    body = block(_steps(Compiler(scope, titled(name)), entry))
    return Rule(scope, body, _struct(scope.made, Struct, frozen=True), _tells(entry, game))


def _action(game: Game, name: str, entry: Entry) -> Program:
    own = _replaced(game, name, entry)
    action = signature_of(game, name, entry)
    scope = Scope(game, action.inputs, "action")
    compiler = Compiler(scope, action.label)
    with at("needs"):
        needs = [_needing(entry["needs"], action, compiler)] if "needs" in entry else []
    who, steps = compiler.step(scope.who()).do, _steps(compiler, entry)
    for index, step in enumerate(entry["steps"]):
        for each in (it for it in (step, *steps_in(step)) if hasattr(Played, it.get("as", ""))):
            raise Invalid(f"{each['as']!r} already means something else. Choose another name.", "steps", index, "as")
    # The game's own rules may read a field of the outcome that the replacement doesn't give.
    blanks = {field: _blank(it) for field, it in own.outcome.items() if field not in scope.made} if own else {}
    action.returns = _struct(scope.made, Played, namespace=blanks)

    def gist(frame: Frame) -> str:
        return f"{sheet.name} uses {action.label}." if who and (sheet := who(frame)) else f"{action.label}."

    def begin(frame: Frame) -> None:
        if frame[STORY] is not None and frame[STORY].remarks:
            frame[STORY].parts.append(partial(str, gist(frame)))

    def end(frame: Frame) -> None:
        if frame[STORY] is not None:
            vars(frame[OUTCOME])["_gist"] = gist(frame)

    body = [*needs, narrating(entry, game), Step(do=begin), Step(do=lambda _: name, slot=REPLACING), *steps]
    body += [gathering(action.returns, {each: scope.slots[each] for each in scope.made}, OUTCOME), Step(do=end)]
    return Program(action, block([*body, Step(do=lambda _: None, slot=REPLACING)]), replaces=own)


def _replaced(game: Game, name: str, entry: Entry) -> Action | None:
    own: Action | None = game.originals.get(name)
    if own and own.common:
        raise Invalid(f"Every game has the action {name!r}. Choose another name, or give it a hook.")
    if own and not entry.get("replace"):
        raise Invalid(f"The game already has the action {name!r}. Add replace = true, or give it a hook.")
    if not own and entry.get("replace"):
        raise unknown("action to replace called", name, [each for each, it in game.originals.items() if not it.common])
    if own and "kinds" in entry:
        raise Invalid("It can't go with replace, since the action keeps the game's inputs.", "kinds")
    return own


def _needing(needs: Any, action: Action, compiler: Compiler) -> Step:
    holds, who = compiler.scope.condition(needs), compiler.scope.who()

    def check(frame: Frame) -> None:
        if not holds(frame):
            name = sheet.name if (sheet := who(frame)) else "The GM"
            why = in_english(expression(needs), {"who": name, action.subject or "": name})
            raise NotAllowed(f"{name} can't use {action.label} now. It needs this to be true: {why}.")

    return compiler.step(check, acts=True)


def _struct(made: Mapping[str, Field], base: type[Struct], **more: Any) -> Any:
    return defstruct("Played", [(name, hint_of(field), None) for name, field in made.items()], bases=(base,), **more)


def _blank(field: Field) -> Any:
    blanks = ((Flag, False), (Number, 0), (Text, ""), (ListOf, ()))
    return next((it for sort, it in blanks if isinstance(field, sort)), None) if field.required else field.default
