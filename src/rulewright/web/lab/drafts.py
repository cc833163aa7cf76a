"""A counter, action or hook as the lab's forms hold it: perhaps half made, and never losing what was typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Struct

from rulewright.common.words import id_from, titled
from rulewright.core.schema.fields import About
from rulewright.expressions import Binary
from rulewright.house_rules.mechanics.definition import MAX_ENTRIES, PARTS, Definition, kind_of, one_or_more
from rulewright.house_rules.mechanics.scope import expression

StepKind = Literal["set", "roll", "choose", "play", "say", "value", "retry"]


class DraftStep(Struct, frozen=True, omit_defaults=True):
    """Values are text once they are typed. Until then they are whatever the file had."""

    kind: StepKind
    main: Any = ""
    """What the file has under the kind's own key: the roll, the field to set, the question."""
    by: Literal["", "+", "-"] = ""
    """Whether `to` is the field's new value, or is added to it or taken from it."""
    to: Any = ""
    among: Any = ""
    args: dict[str, Any] = {}
    name: str = ""
    when: Any = ""
    help: str = ""

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "DraftStep":
        kind: Any = kind_of(entry)
        kept = {key: entry[key] for key in ("to", "among", "args", "when", "help") if key in entry}
        if kind == "set":
            to = expression(entry["to"])
            if isinstance(to, Binary) and to.sign in ("+", "-") and to.left == expression(entry["set"]):
                kept |= {"by": to.sign, "to": str(to.right)}
        return cls(kind, entry[kind], name=entry.get("as", ""), **kept)

    def entry(self) -> dict[str, Any]:
        """The step as a file has it."""
        entry: dict[str, Any] = {self.kind: True if self.kind == "retry" else self.main}
        if self.kind == "set":
            entry["to"] = f"{self.main} {self.by} {_as_one_term(self.to)}" if self.by and self.to != "" else self.to
        if self.kind == "choose":
            entry["among"] = options_in(self.among)
        if self.kind == "play":
            entry["args"] = _filled(self.args)
        return _filled(entry | {"as": name_from(self.name), "when": self.when, "help": self.help})


class Input(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    type: str = "number"
    """As in a file, or "word" for one of `words`."""
    words: Any = ""


class Draft(Struct, frozen=True, omit_defaults=True):
    part: Literal["fields", "actions", "before", "after"]
    label: str = ""
    name: str = ""
    """Its name in a file, if that doesn't follow from the label."""
    help: str = ""
    start: Any = ""
    low: Any = ""
    high: Any = ""
    kinds: tuple[str, ...] = ()
    gm: bool = False
    inputs: Annotated[tuple[Input, ...], About(high=MAX_ENTRIES)] = ()
    actions: tuple[str, ...] = ()
    needs: Any = ""
    when: Any = ""
    args: dict[str, Any] = {}
    steps: Annotated[tuple[DraftStep, ...], About(high=2 * MAX_ENTRIES)] = ()

    @classmethod
    def of(cls, part: Any, name: str, entry: Mapping[str, Any]) -> "Draft":
        same = ("help", "start", "low", "high", "gm", "needs", "when", "args")
        inputs = entry.get("inputs", {}).items()
        return cls(
            part,
            label=entry.get("label", titled(name)),
            name=name,
            kinds=tuple(one_or_more(entry.get("kinds", []))),
            actions=tuple(one_or_more(entry.get("action", []))),
            inputs=tuple(Input(each, it) if isinstance(it, str) else Input(each, "word", it) for each, it in inputs),
            steps=tuple(map(DraftStep.of, entry.get("steps", ()))),
            **{key: entry[key] for key in same if key in entry},
        )

    @property
    def is_hook(self) -> bool:
        return self.part in ("before", "after")

    @property
    def key(self) -> str:
        """What a file calls a counter or an action."""
        return self.name or name_from(self.label).replace("_", "_" if self.part == "fields" else "-")

    def entry(self) -> dict[str, Any]:
        """The draft as a file has it, without its name."""
        steps = [step.entry() for step in self.steps]
        if self.is_hook:
            action = self.actions[0] if len(self.actions) == 1 else list(self.actions)
            args = _filled(self.args) if self.part == "before" else {}
            return _filled({"help": self.help, "action": action, "when": self.when, "args": args, "steps": steps})
        label = "" if self.label.strip() == titled(self.key) else self.label.strip()
        entry: dict[str, Any] = {"label": label, "help": self.help, "kinds": list(self.kinds)}
        if self.part == "fields":
            return _filled(entry | {end: _number(getattr(self, end)) for end in ("start", "low", "high")})
        inputs = {name_from(it.name): options_in(it.words) if it.type == "word" else it.type for it in self.inputs}
        return _filled(entry | {"gm": self.gm or "", "inputs": inputs, "needs": self.needs, "steps": steps})


def drafts_of(definition: Definition) -> Iterator[Draft]:
    """The drafts of a checked definition."""
    for part in PARTS:
        entries = definition.get(part, ())
        for name, entry in entries.items() if isinstance(entries, dict) else (("", each) for each in entries):
            yield Draft.of(part, name, entry)


def definition_of(drafts: Sequence[Draft]) -> Definition:
    definition: Definition = {}
    for draft in sorted(drafts, key=lambda each: PARTS.index(each.part)):
        if draft.is_hook:
            definition.setdefault(draft.part, []).append(draft.entry())
        else:
            definition.setdefault(draft.part, {})[draft.key] = draft.entry()
    return definition


def name_from(label: str) -> str:
    """A name as people type it, made fit for an expression: "Fear ticks" is `fear_ticks`."""
    return label if label.isidentifier() and label.islower() else id_from(label) if re.search(r"\w", label) else ""


def options_in(typed: Any) -> Any:
    """Words or numbers with commas between them."""
    if not isinstance(typed, str):
        return typed
    words = [word.strip() for word in typed.split(",") if word.strip()]
    numbers = [_number(word) for word in words]
    return numbers if all(isinstance(number, int) for number in numbers) else words


def shown(value: Any) -> str:
    """A draft's value as the text of its box."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _number(typed: Any) -> Any:
    text = typed.strip().replace("−", "-") if isinstance(typed, str) else ""
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,30}", text) else typed


def _as_one_term(amount: Any) -> str:
    """An amount that can follow a plus or minus sign."""
    text = shown(amount).strip()
    is_simple = re.fullmatch(r"[\w.]+(\([^()]*\))?|\([^()]*\)", text)
    return text if is_simple else f"({text})"


def _filled(entry: Mapping[str, Any]) -> dict[str, Any]:
    blanks: tuple[Any, ...] = ("", [], {})
    return {key: it for key, it in entry.items() if (it.strip() if isinstance(it, str) else it) not in blanks}
