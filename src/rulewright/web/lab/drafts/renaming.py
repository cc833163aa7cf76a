"""Carries a new name through to everything that uses the old one: drafts, questions of odds and sheets.

Text is changed in place, word by word, so it keeps its spacing, and a half-made expression is renamed as well.
"""

import re
from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from rulewright.common.words import titled
from rulewright.house_rules.format.shape import INPUT, Holds, Shape, one_or_more
from rulewright.house_rules.format.terms import BRACES
from rulewright.web.lab.drafts.converting import type_in
from rulewright.web.lab.drafts.draft import COLUMN, MOVE, SHEET, Draft, Typed, items_of, name_of
from rulewright.web.lab.drafts.typed_text import is_blank, shown

Owner = str | int
"""What a name belongs to: a part of the file, `WORDS`, or the position of the draft whose input, `as` or column it is.

Fields and values share a sheet, so both belong to "fields". The demo's sheets belong to "demo".
"""
WORDS = "words"

_PATH = r"(?P<path>(?<![\w.])(?:\*|\w++)(?:\.\w++)++)"
_IN_EXPRESSION = re.compile(rf"""(?P<text>"[^"]*"|'[^']*')|{_PATH}|(?P<word>(?<![\w.])\w[\w-]*+(?!\s*\())""")
_IN_ROLL = re.compile(
    rf"""(?<=[\d\s)])\[[^]]*]|#.*|@(?P<own>\w+)|(?P<text>'[^']*')|{_PATH}|(?P<word>(?<![\w.])\w++(?!\())"""
)
_PART_NAMED: dict[Holds, str] = {
    "kinds": "kinds",
    "actions": "actions",
    "own action": "actions",
    "rule": "rules",
    "table": "tables",
}


class Change(NamedTuple):
    owner: Owner
    old: str
    new: str
    subject: str = ""
    """The field, input or answer whose word it is. With none, a word changes everywhere."""
    within: int | None = None
    """The position of the draft that has that input or answer."""


class Renaming:
    def __init__(self, drafts: Sequence[Draft], change: Change) -> None:
        self.drafts = drafts
        self.owner, self.old, self.new, self.subject, self.within = change
        self._named = {(draft.part, draft.name): index for index, draft in enumerate(drafts)}
        self._before = deepcopy(drafts)  # names are looked up as they were
        self._names = [names_made(draft) for draft in self._before]

    def in_drafts(self) -> None:
        for index, draft in enumerate(self.drafts):
            for place, shape, typed in list(draft.holders()):
                if "name" in typed:
                    owner = "demo" if shape is SHEET else index if place else draft.part.replace("values", "fields")
                    typed["name"] = self._name(typed["name"], [owner])
                self._in_holder(index, shape, typed)

    def in_question(self, ask: dict[str, Any]) -> None:
        steps = [each for step in ask.get("steps", ()) for each in (step, *step.get("one_of", ()))]
        actions = self._drafts("actions", [step.get("action") for step in steps])
        ask |= {"sheets": self.in_scene(ask["sheets"], {})} if "sheets" in ask else {}
        for holder in (ask, *steps):
            for key in holder.keys() & {"measure", "until", "given", "when"}:
                holder[key] = self._each(holder[key], lambda text: self._expression(text, None, actions))
        for step in steps:
            self.in_scene({}, step)
        for holder in (ask, *steps):
            holder |= {key: self._name(holder[key], ["demo"]) for key in holder.keys() & {"each", "by", "against"}}
        if "title" in ask:
            ask["title"] = re.sub(rf"\b{re.escape(titled(self.old))}\b", lambda _: titled(self.new), ask["title"])
        if "options" in ask:
            ask["options"] = self._values(ask["options"], ["new_options"])
        for axis in ask.get("over", ()):
            name = axis.get("vary", "")
            axis["vary"] = self._name(self._expression(name, None, actions), ["new_options", *actions])
            axis |= {"values": self._word(axis["values"], name.rpartition(".")[2])} if "values" in axis else {}
        if "choices" in ask:
            ask["choices"] = {question: self._word(answer, "") for question, answer in ask["choices"].items()}

    def in_sheet(self, sheet: dict[str, Any]) -> None:
        renamed = self._values(sheet, ["fields"])
        sheet.clear()
        sheet |= renamed | ({"kind": self._name(renamed["kind"], ["kinds"])} if "kind" in renamed else {})

    def in_scene(self, sheets: dict[str, dict[str, Any]], move: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """Some of the demo's sheets, by their new ids, and a move that may name them."""
        for sheet in sheets.values():
            self.in_sheet(sheet)
        move |= (
            {"args": {name: self._name(it, ["demo"]) for name, it in move["args"].items()}} if "args" in move else {}
        )
        self.in_move(move)
        return {self._name(id, ["demo"]): sheet for id, sheet in sheets.items()}

    def in_move(self, move: dict[str, Any]) -> None:
        """An action with plain values for its inputs."""
        actions = self._drafts("actions", [move.get("action")])
        if "args" in move and self.within in (None, *actions):
            move["args"] = self._values(move["args"], actions)
        if "action" in move:
            move["action"] = self._name(move["action"], ["actions"])

    def _in_holder(self, at: int, shape: Shape, typed: Typed) -> None:
        if shape in (SHEET, MOVE):
            self.in_scene({"": typed.get("values", {})}, typed)
            return
        if shape.open:
            self.in_question(typed.get("ask", {}))
        hooked = self._drafts("actions", self._before[at].actions) if self._before[at].is_hook else []
        called = self._called_by(typed) if "kind" in typed else hooked
        if self.within not in (None, at, *hooked, *called):
            return
        if typed.get("kind") == "call":
            self._spell_out_inputs(at, typed, called)
        target = shown(typed.get("set") or typed.get("name") or name_of(typed, "as")).rpartition(".")[2]

        def expression(text: str, given_to: str = "") -> str:
            return self._expression(text, at, hooked, given_to)

        for name in shape.keys.keys() & typed.keys():
            value = typed[name]
            match holds := shape.keys[name].holds:
                case "expression" | "expressions":
                    value = self._each(value, lambda text: expression(text, target))
                case "condition" | "field" | "list field":
                    value = self._each(value, expression)
                case "roll":
                    value = self._expression(shown(value), at, hooked, tokens=_IN_ROLL)
                case "template":
                    value = BRACES.sub(lambda it: f"{{{expression(it[1])}}}" if it[1] else it[0], shown(value))
                case "args":
                    value = {
                        self._name(input, called): self._each(it, lambda text, input=input: expression(text, input))
                        for input, it in value.items()
                    }
                case "new name":
                    value = self._name(value, [at])
                case "type" if shape is INPUT:
                    value = self._name(value, ["kinds"])
                case "value" | "words" | "answers":
                    value = self._word(value, target)
                case "rows":
                    value = [self._values(row, [at]) for row in value]
                case "names":
                    value = self._each(value, lambda it, name=name: self._listed(name, it))
                case "table" if shown(value).startswith("options."):
                    value = expression(value)
                case _ if holds in _PART_NAMED:
                    value = self._name(value, [_PART_NAMED[holds]])
            typed[name] = value

    def _listed(self, key: str, name: str) -> str:
        """One of the names under `[remove]`, the demo's `hidden`, or a question's `about`."""
        if key == "inputs":
            action, dot, input = name.partition(".")
            return f"{self._name(action, ['actions'])}{dot}{self._name(input, self._drafts('actions', [action]))}"
        if key == "about" and self.owner == "actions" and name == self.old.replace("-", "_"):
            return self.new.replace("-", "_")
        owners = {"hidden": ["demo"], "about": ["actions", "new_options", "fields", "rules", "tables"]}
        return str(self._name(name, owners.get(key, [key])))

    def _spell_out_inputs(self, at: int, call: Typed, called: list[int]) -> None:
        """A call that leaves out an input gives its own name of that spelling, which the two will no longer share."""
        for rule in called:
            needed = [name_of(it) for it in items_of(self._before[rule].typed, "inputs") if is_needed(it)]
            if self.owner in (at, rule) and self.old in needed and is_blank(call.get("args", {}).get(self.old, "")):
                call["args"] = call.get("args", {}) | {self.old: self.old}

    def _expression(
        self,
        text: str,
        at: int | None,
        actions: list[int],
        given_to: str = "",
        tokens: re.Pattern[str] = _IN_EXPRESSION,
    ) -> str:
        """`at` is the draft that it is in, and `actions` are those whose inputs and outcome it can read."""
        made = {} if at is None else self._names[at]

        def renamed(token: re.Match[str]) -> str:
            if token.lastgroup == "own":
                return f"@{self._name(token['own'], ['fields'])}"
            if self.owner == WORDS and token.lastgroup in ("text", "word") and token[0] not in made:
                compared = re.search(r"(\w+)\s*(?:==|!=|has)\s*$", text[max(0, token.start() - 60) : token.start()])
                word = token[0][1:-1] if token["text"] else token[0]
                if self._word(word, compared[1] if compared else given_to) != word:
                    is_bare = not token["text"] and re.fullmatch(r"[^\W\d]\w*", self.new)
                    return self.new if is_bare else f'"{self.new}"' if "'" in self.new else f"'{self.new}'"
            if token.lastgroup not in ("path", "word"):
                return token[0]
            root, *way = token[0].split(".")
            is_input = any(self._names[action].get(root, {}).get("name") for action in actions) and at is not None
            is_a_sheet = at is None and way and root != "outcome"
            names = [
                self._name(root, [at] if root in made else actions if is_input else ["demo"] if is_a_sheet else [])
            ]
            special: dict[str, Sequence[Owner]] = {"options": ["new_options"], "outcome": actions}
            owners = special.get(root, self._within(made.get(root)))
            for name in way:
                names.append(self._name(name, owners))
                steps = [self._names[it].get(name) for it in owners if isinstance(it, int)]
                owners = [each for step in steps if step for each in self._within(step)]
            return ".".join(names)

        return tokens.sub(renamed, text)

    def _within(self, maker: Typed | None) -> Sequence[Owner]:
        """What owns the names that can follow a dot. Unless a step made it, what comes before a dot is a sheet."""
        return ["fields"] if maker is None or "kind" not in maker else self._called_by(maker)

    def _called_by(self, step: Typed) -> list[int]:
        part, key = {"call": ("rules", "call"), "look_up": ("tables", "in")}.get(step["kind"], ("actions", "play"))
        return self._drafts(part, [step.get(key)])

    def _drafts(self, part: str, names: Sequence[Any]) -> list[int]:
        return [self._named[part, name] for name in map(shown, names) if (part, name) in self._named]

    def _values(self, values: dict[str, Any], owners: Collection[Owner | None]) -> dict[str, Any]:
        return {self._name(name, owners): self._word(value, name) for name, value in values.items()}

    def _name(self, name: Any, owners: Collection[Owner | None]) -> Any:
        return self._each(name, lambda it: self.new if it == self.old and self.owner in owners else it)

    def _word(self, value: Any, subject: str) -> Any:
        if self.owner != WORDS or self.subject not in ("", subject):
            return value
        return self._each(value, lambda it: self.new if it.strip() == self.old else it)

    def _each(self, value: Any, change: Callable[..., str]) -> Any:
        """Change some text, or each text in a list."""
        changed = [change(each) if isinstance(each, str) else each for each in one_or_more(value)]
        return changed if isinstance(value, list) else changed[0]


def names_made(draft: Draft) -> dict[str, Typed]:
    """A draft's inputs, columns and `as` names, each with what makes it."""
    holders = [(shape, typed) for _, shape, typed in draft.holders()]
    made = {name_of(it, "name" if shape in (INPUT, COLUMN) else "as"): it for shape, it in holders}
    return {name: typed for name, typed in made.items() if name}


def is_needed(input: Typed) -> bool:
    return is_blank(input.get("default", "")) and not input.get("optional") and type_in(input) != "flag"
