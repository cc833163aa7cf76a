"""Compiles each kind of step, for one action, rule or hook."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import floor
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed, TooBig, at
from rulewright.common.words import did_you_mean, quoted, titled, unknown
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field, Flag, Group, Id, ListOf, Number, SheetInput, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.expressions import functions
from rulewright.expressions.nodes import Literal, Path
from rulewright.expressions.readers import Reader
from rulewright.house_rules.format.shape import Entry, kind_of, steps_in
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps import changes, playing, rolls, tables, telling
from rulewright.house_rules.steps.running import (
    MAX_DEPTH,
    MAX_PASSES,
    MAX_WORK,
    PASSES,
    RETRIES,
    RULES,
    Frame,
    Read,
    Step,
    block,
    gathering,
    spend,
    too_much_work,
)
from rulewright.house_rules.steps.scope import Scope

_HEAVY, _PLAYING = 10, 100
"""The work of a step that rolls, asks, tells or changes a list, and of one that plays an action."""


class Rule(Struct, frozen=True):
    """A compiled entry under `[rules]`. `gives` is the struct of its `as` names."""

    scope: Scope
    body: Step
    gives: type[Struct]
    tells: bool
    """It always tells what happened."""


class Compiler:
    """`label` is what the steps belong to, for people."""

    def __init__(self, scope: Scope, label: str) -> None:
        self.scope, self.label = scope, label
        self._loops = self._inside = 0
        self._given: Counter[str] = Counter()
        """How many steps give each `as`."""
        self._unnamed: dict[str, str] = {}
        """The names in rules that were called with no `as`, each with its rule."""

    def compile(self, entries: Sequence[Entry]) -> list[Step]:
        self._given = self._given or Counter(step.get("as", "") for step in steps_in({"steps": entries}))
        steps = []
        for index, entry in enumerate(entries):
            with at("steps", index):
                steps.append(self._step(entry))
        return steps

    def step(self, do: Read, slot: str = "", *, size: int = 1, **more: Any) -> Step:
        """A step that reads whatever has been compiled since the last one."""
        uses, cost = self.scope.reckoning()
        return Step(do=do, slot=slot, uses=uses | more.pop("uses", frozenset()), size=size + cost // 20, **more)

    def guarded(self, entry: Entry, compile: Callable[[], Step]) -> Step:
        """A step that runs only `when` its entry says."""
        if "when" not in entry:
            return compile()
        with at("when"):
            test = self.step(self.scope.condition(entry["when"]))
        step = compile()
        return replace(step, when=test.do, uses=step.uses | test.uses, size=step.size + test.size - 1)

    def _step(self, entry: Entry) -> Step:
        return self.guarded(entry, lambda: getattr(self, f"_{kind_of(entry)}")(entry))

    def _named(self, entry: Entry, field: Field) -> str:
        with at("as"):
            sure = "when" not in entry and not self._inside
            return self.scope.add(entry["as"], field, sure=sure) if "as" in entry else ""

    def _roll(self, entry: Entry) -> Step:
        with at("roll"):
            roll = rolls.rolling(entry["roll"], self.scope, titled(entry["as"]) if "as" in entry else self.label)
        return self.step(roll, self._named(entry, Whole()), size=_HEAVY, acts=True, forks=True)

    def _choose(self, entry: Entry) -> Step:
        question, options, who = entry["choose"], tuple(entry["among"]), self.scope.who()
        field = (
            Word(choices=options)
            if isinstance(options[0], str)
            else Flag()
            if options[0] is bool(options[0])
            else Whole()
        )
        slot = self._named(entry, field)
        return self.step(
            lambda frame: frame[RULES].choose(who(frame), question, options), slot, size=_HEAVY, acts=True, forks=True
        )

    def _value(self, entry: Entry) -> Step:
        name, made = entry["as"], self.scope.made
        among_words = self._given[name] > 1 and (name not in made or bool(functions.words_of(made[name])))
        with at("value"):
            if not among_words and (word := str(entry["value"])) in self._unnamed.keys() - self.scope.names():
                fix = f'Give the call as = "r", and write r.{word}.'
                raise Invalid(f"{word} is a name inside the rule {self._unnamed[word]}. {fix}")
            found = plain_value(entry["value"], self.scope, among_words=among_words)
        step = self.step(found.read, self._named(entry, found.field), few=isinstance(found.field, Flag | Word))
        return telling.remarked(step, lambda value: f"{titled(entry['as'])} {in_words(value)}.")

    def _look_up(self, entry: Entry) -> Step:
        found = tables.looking_up(entry, self.scope)
        return self.step(found.read, self._named(entry, found.field), size=3)

    def _set(self, entry: Entry) -> Step:
        return self.step(changes.setting(entry, self.scope), acts=True)

    def _add(self, entry: Entry) -> Step:
        return self.step(changes.adding(entry, self.scope), size=_HEAVY, acts=True)

    def _take(self, entry: Entry) -> Step:
        return self.step(changes.taking(entry, self.scope), size=_HEAVY, acts=True)

    def _say(self, entry: Entry) -> Step:
        return self.step(lambda frame: frame[RULES].tell(entry["say"]))

    def _tell(self, entry: Entry) -> Step:
        with at("tell"):
            words = telling.template(entry["tell"], self.scope)
        return self.step(lambda frame: telling.tell(frame, words), size=_HEAVY)

    def _refuse(self, entry: Entry) -> Step:
        with at("refuse"):
            words = telling.reason(entry["refuse"], self.scope)

        def refuse(frame: Frame) -> None:
            raise NotAllowed(words(frame))

        return self.step(refuse, acts=True)

    def _retry(self, entry: Entry) -> Step:
        if self.scope.outcome is None:
            raise Invalid("Only an after hook can retry, since nothing has been played before then.", "retry")
        if not entry["retry"]:
            raise Invalid("It must be true. To retry only sometimes, add a when.", "retry")
        return self.step(lambda frame: frame[RETRIES].retry(frame), size=_HEAVY, acts=True)

    def _play(self, entry: Entry) -> Step:
        found, uses = playing.playing(entry, self.scope)
        return self.step(found.read, self._named(entry, found.field), size=_PLAYING, uses=uses, acts=True, forks=True)

    def _call(self, entry: Entry) -> Step:
        """Fill the rule's inputs, clear its names, run it, and gather them."""
        if (name := entry["call"]) not in self.scope.game.rules:
            raise unknown("rule", name, self.scope.game.rules).inside("call")
        rule: Rule = self.scope.game.rules[name]
        with at("for"):
            anyone = SheetInput(kinds=(Sheet,))
            who = self.scope.value_for(anyone, "for", entry["for"]) if "for" in entry else self.scope.who()
        steps = [self.step(who, rule.scope.slots["who"])]
        inputs = {input: field for input, field in rule.scope.inputs.items() if input != "who"}
        with at("args"):
            for input in entry.get("args", {}).keys() - inputs.keys():
                raise unknown(f"input of {name} called", input, inputs).inside(input)
            for input, field in inputs.items():
                with at(input):
                    steps.append(self.step(self._argument(field, entry.get("args", {})), rule.scope.slots[input]))
        steps.append(rule.body)
        if "as" in entry:
            slot = self._named(entry, Group(struct=rule.gives, fields=fields_of(rule.gives)))
            steps.append(gathering(rule.gives, {each: rule.scope.slots[each] for each in rule.scope.made}, slot))
        else:
            self._unnamed |= dict.fromkeys(rule.scope.made, str(name))
        return _deeper(block(steps))

    def _argument(self, field: Field, args: Mapping[str, Any]) -> Read:
        """One that is left out is its default, or else the caller's own name for it."""
        if field.name not in args and not field.required:
            return lambda _: field.default
        if field.name not in args and field.name not in self.scope.names():
            if isinstance(field, Flag):
                return lambda _: False
            raise Invalid(f"It is missing: give {field.expects}.")
        read = self.scope.value_for(field, field.name, args.get(field.name, field.name))
        if isinstance(field, ListOf | SheetInput | Flag):
            return read
        hold = changes.holding(field)
        return lambda frame: None if (value := read(frame)) is None else hold(value)

    def _repeat(self, entry: Entry) -> Step:
        """Count down the passes. Their product with those of any outer repeats is checked before the first."""
        self._loops += 1
        left, outer = (f"{self.scope.title} ({what} {self._loops})" for what in ("left", "outer"))
        with at("repeat"):
            count = self.step(self.scope.value_for(Number(), "repeat", entry["repeat"]), left)
            sure = _passes(node.value) if isinstance(node := expression(entry["repeat"]), Literal) else 1
        if not entry["steps"]:
            raise Invalid("It is empty. Give the steps to repeat.", "steps")
        one_less = Step(do=lambda frame: frame[left] - 1, slot=left, uses=frozenset({(left,)}))
        self._inside += 1
        body = [one_less, *self.compile(entry["steps"])]
        self._inside -= 1
        loop = block(body, when=lambda frame: frame[left] > 0, loops=True, uses=one_less.uses)
        work = sum(step.size for step in body)

        def start(frame: Frame) -> int:
            passes = _passes(frame[left])
            if passes * (frame[outer] or 1) * work > MAX_WORK:
                raise too_much_work()
            spend(frame, passes * work)
            return passes

        both = frozenset({(left,), (outer,)})
        steps = [
            count,
            Step(do=lambda frame: frame[PASSES], slot=outer, uses=frozenset({(PASSES,)})),
            Step(do=start, slot=left, uses=both, acts=True),
            Step(do=lambda frame: frame[left] * (frame[outer] or 1), slot=PASSES, uses=both),
            loop,
            Step(do=lambda frame: frame[outer], slot=PASSES, uses=frozenset({(outer,)})),
        ]
        return _deeper(block(steps, repeated=max(sure - 1, 0) * (work + loop.repeated)))


def plain_value(given: Any, scope: Scope, *, among_words: bool = False) -> Reader:
    """A number, a word or a flag, or a list of them without its nulls.

    `among_words`, it is one of several for a name, so `hit` is no slip for `hits`: beside a number it would be refused.
    """
    if isinstance(given, list):
        items = [plain_value(item, scope) for item in given]
        field = items[0].field if items else Whole()
        for item in items:
            field = functions.either("An item", field, item.field)
        reads = [item.read for item in items]
        if isinstance(field, ListOf):
            raise Invalid("A list can't hold another list.")
        return Reader(
            lambda frame: tuple([it for read in reads if (it := read(frame)) is not None]), ListOf(item=field)
        )
    node = scope.parse(given)
    bare = isinstance(node, Path) and not node.owner and node.field not in (*scope.names(), "true", "false")
    if bare and not among_words:
        _check_is_no_slip(str(node), scope)
    found = functions.word_or_value(node, scope.lookup)
    if not isinstance(getattr(found.field, "item", found.field), Number | Flag | Word | Text | Id):
        raise Invalid(f"{node} is not a number, a word, true or false, or a list of them.")
    return found


def _check_is_no_slip(word: str, scope: Scope) -> None:
    """On its own, a bare word that is much like a name is more likely a mistake for it."""
    paths = [f"{owner}.{word}" for owner in scope.names() if word in scope.fields(owner)]
    near = f"Did you mean {paths[0]!r}?" if paths else did_you_mean(word, scope.names())
    if near or word.partition("-")[0] in scope.names():
        fix = near or "Put spaces around a minus sign."
        raise Invalid(f"There is no name {quoted(word)}. {fix} For the word itself, write \"'{word}'\".")


def _passes(count: Any) -> int:
    if count is not None and count > MAX_PASSES:
        raise TooBig(f"Steps can be repeated at most {MAX_PASSES:,} times, not {quoted(floor(count))}.")
    return max(0, floor(count or 0))


def _deeper(step: Step) -> Step:
    if step.depth == MAX_DEPTH:
        raise TooBig(f"Repeats and calls go more than {MAX_DEPTH} deep here. Simplify them.")
    return replace(step, depth=step.depth + 1)
