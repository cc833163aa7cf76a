"""The question behind "See its odds": what a part does to play, and how that hangs on the number that matters most."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.common.plain_data import strings_in
from rulewright.common.words import titled
from rulewright.core.described import actions_of, readable_fields
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, ListOf, Number, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.web.lab.cards.examples import example_args, with_example_sheets
from rulewright.web.lab.drafts.draft import Draft
from rulewright.web.lab.drafts.typed_text import shown
from rulewright.web.pages.controls import default_of

Ask = dict[str, Any]

ROUNDS = 10
"""How many times an action is taken, to see where it leads."""
_MOST_VALUES = 9


class Questions:
    """`drafts` are those that are ready, and `rules` have them."""

    def __init__(self, rules: Ruleset, drafts: Sequence[Draft]) -> None:
        self.rules, self.drafts = with_example_sheets(rules), drafts
        self._words = {id(it): set(re.findall(r"\w+", json.dumps(it.typed, ensure_ascii=False))) for it in drafts}
        self._steps = {id(it): it.steps for it in drafts}

    def about(self, draft: Draft) -> Ask | None:
        if draft.part == "questions":
            return next((it.ask for it in self.rules.questions() if it.title == draft.typed["title"]), None)
        return (ask := self._ask(draft)) and ask | {"title": self._title(ask)}

    def _title(self, ask: Ask) -> str:
        """Such as "Quiz: the chance of success, by Feet"."""
        action, measure = actions_of(self.rules)[ask["steps"][0]["action"]], ask["measure"]
        owner, _, name = measure.partition(".")
        field = action.outcome.get(name, Field()) if owner == "outcome" else self._field(measure)
        what = f"the chance of {name.partition('== ')[2] or field.label}"
        what = what if "==" in name or isinstance(field, Flag) else "the result" if name == "result" else field.label
        varied = ask["over"][0]["vary"] if "over" in ask else ""
        if varied == "repeat":
            return f"{action.label}, again and again: {what}"
        times = f", {ask['repeat']} times" if "repeat" in ask else ""
        return f"{action.label}{times}: {what}" + (f", by {titled(varied.rpartition('.')[2])}" if varied else "")

    def _ask(self, draft: Draft) -> Ask | None:
        if draft.actions:
            return self._of_action(draft)
        for value in self.drafts if draft.part == "new_options" else ():
            if (
                value.part == "values"
                and draft.name in self._words[id(value)]
                and "repeat" in (ask := self._ask(value) or {})
            ):
                return ask | {"repeat": ROUNDS // 2, "over": [*self._of_option(draft.name)] or ask["over"]}
        names = self._mentions(draft) if draft.part == "values" else {draft.name}
        users = [each for each in self.drafts if each.actions and names & self._mentions(each)]
        changers = [each for each in users if any(field in names for _, field, _ in self._changes(each))]
        if draft.part in ("fields", "values") and changers:
            return self._over_time(changers[0], draft.name)
        return next(filter(None, (self._of_action(each, draft) for each in users)), None)

    def _of_action(self, draft: Draft, varied: Draft | None = None) -> Ask | None:
        """The chance of each result, or else what it changes, across the values of a number that it reads."""
        if (found := self._playing(draft)) is None:
            return None
        action, ask, ids = found
        for name, field in action.inputs.items():
            if varied and varied.part == "fields" and isinstance(field, Word) and varied.name in field.choices:
                ask["steps"][0]["args"][name] = varied.name
        changed = [f"{ids[owner]}.{field}" for owner, field, _ in self._changes(draft) if owner in ids]
        own = {each.name for each in self.drafts if each.part == "fields"}
        games_own = [path for path in changed if path.partition(".")[2] not in own]
        told = (
            [*self._results(action), *changed] if not draft.is_hook else [*games_own, *self._results(action), *changed]
        )
        numbers = [f"outcome.{name}" for name, it in action.outcome.items() if isinstance(it, Number)]
        if not (measure := next(iter([*told, *numbers[::-1]]), "")):
            return None
        self._make_room(ask, draft, measure)
        axis = next(self._axes(draft, ask, ids, varied, [*changed, measure]), None)
        is_chosen = any(step["kind"] == "choose" for each in self._with_its_rules(draft) for step in each.steps)
        best = {"best": "max"} if is_chosen and "==" in measure else {}
        return ask | {"measure": measure} | best | ({"over": [axis]} if axis else {})

    def _over_time(self, draft: Draft, name: str) -> Ask | None:
        """Where a field or a value gets to, as the action that changes it is taken again and again."""
        if (found := self._playing(draft)) is None:
            return None
        _, ask, ids = found
        owners = [*(owner for owner, _, _ in self._changes(draft)), "who"]
        paths = (f"{ids[owner]}.{name}" for owner in owners if owner in ids)
        path = next((it for it in paths if type(self._field(it)) not in (Field, ListOf)), None)
        if path is None:
            return self._of_action(draft)
        self._make_room(ask, draft, path)
        return ask | {"measure": path, "repeat": ROUNDS, "over": [{"vary": "repeat", "from": 1, "to": ROUNDS}]}

    def _playing(self, draft: Draft) -> tuple[Action, Ask, dict[str, str]] | None:
        """A question that plays a draft's action once, and the id of each sheet by the draft's name for it."""
        if (action := actions_of(self.rules).get(draft.actions[0])) is None:
            return None
        args = example_args(self.rules, action)
        if action.subject not in args or any(it.required and it.name not in args for it in action.inputs.values()):
            return None
        ids = {name: args[name] for name in action.sheet_inputs if isinstance(args.get(name), str)}
        sheets = {it.id: _numbers(it) for it in self.rules.records.all(Sheet) if it.id in strings_in(args)}
        ask = {"sheets": sheets, "steps": [{"action": action.name, "args": args}]}
        return action, ask, {"who": args[action.subject], **ids}

    def _results(self, action: Action) -> Iterator[str]:
        result = action.outcome.get("result")
        if isinstance(result, Word) and "success" in result.choices:
            yield "outcome.result == success"
        elif isinstance(result, Word | Number | Flag):
            yield "outcome.result"

    def _axes(
        self, draft: Draft, ask: Ask, ids: dict[str, str], varied: Draft | None, fixed: list[str]
    ) -> Iterator[Ask]:
        """The numbers that it reads and doesn't change, the one that was asked about first."""
        args = ask["steps"][0]["args"]
        if varied and varied.part == "new_options":
            yield from self._of_option(varied.name)
        sheet, read = self.rules.records.get(Sheet, ids["who"]), self._mentions(draft)
        chosen = [word for name, word in args.items() if isinstance(word, str) and name in read]
        for name in [*([varied.name] if varied else []), *chosen, *(it for it in fields_of(type(sheet)) if it in read)]:
            if (path := f"{sheet.id}.{name}") not in fixed and name in fields_of(type(sheet)):
                yield from _span(path, fields_of(type(sheet))[name], getattr(sheet, name))

    def _of_option(self, name: str) -> Iterator[Ask]:
        return _span(name, fields_of(type(self.rules.options))[name], getattr(self.rules.options, name))

    def _make_room(self, ask: Ask, draft: Draft, measure: str) -> None:
        """If the steps lower the measured field and it is at its least, start it higher, so that the change shows."""
        id, _, name = measure.partition(".")
        is_lowered = any((field, sign) == (name, "-") for _, field, sign in self._changes(draft))
        field = self._field(measure) if is_lowered and id in ask["sheets"] else None
        if isinstance(field, Number) and getattr(self.rules.records.get(Sheet, id), name) == field.low:
            ask["sheets"][id][name] = min(field.low + 3, field.high)

    def _field(self, path: str) -> Field:
        id, _, name = path.partition(".")
        return readable_fields(self.rules, type(self.rules.records.get(Sheet, id))).get(name, Field())

    def _changes(self, draft: Draft) -> Iterator[tuple[str, str, str]]:
        """The sheet, field and sign of each `set`."""
        for step in (step for each in self._with_its_rules(draft) for step in self._steps[id(each)]):
            owner, dot, field = shown(step.get("set", "")).strip().partition(".")
            yield from [(owner, field, step.get("by", ""))] if dot else []

    def _with_its_rules(self, draft: Draft) -> list[Draft]:
        found = [draft]
        for each in found:
            called = {step["call"] for step in self._steps[id(each)] if step["kind"] == "call"}
            found += [it for it in self.drafts if it.part == "rules" and it.name in called and it not in found]
        return found

    def _mentions(self, draft: Draft) -> set[str]:
        """Every name in it, in its rules, and in the values that those read."""
        words = {word for each in self._with_its_rules(draft) for word in self._words[id(each)]}
        return words.union(*(self._words[id(it)] for it in self.drafts if it.part == "values" and it.name in words))


def _span(vary: str, field: Field, usual: Any) -> Iterator[Ask]:
    """All the values of a number, or if there are many, those round its usual one."""
    if isinstance(field, Whole) and isinstance(usual, int) and field.low < field.high:
        least = field.low if field.low > -1000 else min(usual, 0)
        low = max(least, min(usual - _MOST_VALUES // 2, field.high - _MOST_VALUES + 1))
        yield {"vary": vary, "from": int(low), "to": int(min(field.high, low + _MOST_VALUES - 1))}


def _numbers(sheet: Sheet) -> dict[str, Any]:
    """A sheet for a question. What is at its default is left out, so that it starts as each card says."""
    fields = fields_of(type(sheet))
    stored = {name: it for name, it in sheet.to_json().items() if name not in fields_of(Sheet)}
    return {name: it for name, it in stored.items() if name == "kind" or it != default_of(fields[name])}
