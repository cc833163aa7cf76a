"""What an action gives back, and how it is told. Narration is made only when asked for, so odds never pay for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from rulewright.common.words import titled
from rulewright.core.records import Change
from rulewright.core.run.choices import Choice
from rulewright.core.schema.fields import Field
from rulewright.core.sheets import Record, Sheet, as_json
from rulewright.dice.source import Pool


class Describer(Protocol):
    """As much of a ruleset as telling an action needs."""

    def action(self, name: str) -> Any: ...
    def readable(self, kind: type[Record]) -> Mapping[str, Field]: ...
    def values(self, record: Record) -> dict[str, Any]: ...


class Report(Struct):
    """All that the engine saw while an action ran."""

    rules: Describer
    pools: Sequence[Pool]
    changes: Sequence[Change]
    notices: Sequence[str]
    approvals: Sequence[str]
    choices: Sequence[Choice] = ()
    sources: dict[str, str] = {}
    """The id of the sheet that each new sheet came from."""

    def effects(self) -> dict[str, str]:
        """What changed, in words, by sheet id."""
        told = {change.key.partition("/")[2]: tell_change(self.rules, change) for change in self.changes}
        return {id: text for id, text in told.items() if text}


class Outcome(Struct, dict=True):
    """The result of an action. Its fields are what the protocol returns and what odds can measure."""

    def story(self) -> str:
        """What happened, with its arithmetic. The engine adds what changed on the sheets."""
        values = ((name, getattr(self, name)) for name in self.__struct_fields__)
        said = ", ".join(f"{name.replace('_', ' ')} {in_words(value)}" for name, value in values)
        return f"{said[0].upper()}{said[1:]}." if said else ""

    def gist(self) -> str:
        """What players may hear when the GM hides the numbers of a sheet that took part."""
        return ""

    def forced_story(self) -> str:
        """What happened when the GM forced the result, so that the dice don't account for it."""
        return self.gist() or self.story()

    def by_sheet(self) -> Mapping[str, "Outcome"]:
        """The outcomes in it that each concern one sheet, by id. Hiding that sheet then leaves the others' stories."""
        return {}

    @property
    def report(self) -> Report | None:
        """What the engine saw: the dice rolled and the sheets changed. None until the action is over."""
        report: Report | None = self.__dict__.get("report")
        return report

    @property
    def narration(self) -> str:
        """The story, what changed, and anything that the GM should know."""
        report = self.report
        return self.story() if report is None else narrate(self.story(), report.effects().values(), report.notices)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = as_json(self)
        return data

    def __str__(self) -> str:
        return self.narration


class Done(Outcome):
    """The outcome of an action that returns nothing, or the sheet that it made."""

    id: str | None = None

    def story(self) -> str:
        return ""

    def to_json(self) -> dict[str, Any]:
        return {} if self.id is None else {"id": self.id}


class Several(Outcome):
    """The outcomes of one action taken by several sheets, by id."""

    each: dict[str, Outcome]

    def story(self) -> str:
        return "\n".join(filter(None, (outcome.story() for outcome in self.each.values())))

    def gist(self) -> str:
        return "\n".join(filter(None, (outcome.gist() for outcome in self.each.values())))

    def by_sheet(self) -> Mapping[str, Outcome]:
        return self.each


def narrate(story: str, effects: Iterable[str], notices: Sequence[str]) -> str:
    """Join the parts of a narration: on one line, unless the story already takes several."""
    parts = [story, *effects, *notices] if story else [*notices, *effects]
    return ("\n" if "\n" in story else " ").join(parts) or "Nothing changes."


def tell_change(rules: Describer, change: Change) -> str:
    """How a sheet changed: "Maya: Fear 0 → 1, Ticks 5 → 0." Other records are told by their actions."""
    before, after = change.before, change.after
    if isinstance(before, Sheet) and isinstance(after, Sheet) and before.kind == after.kind:
        differences = ", ".join(_differences(rules, before, after))
        return differences and f"{before.name or titled(before.kind)}: {differences}."
    if isinstance(after, Sheet):
        return f"New in the story: {after.name}."  # a name may be plural
    return f"Out of the story: {before.name}." if isinstance(before, Sheet) else ""


def _differences(rules: Describer, before: Record, after: Record) -> Iterator[str]:
    old, new = rules.values(before), rules.values(after)
    for name, field in rules.readable(type(after)).items():
        if old[name] == new[name] or field.about.quiet:
            continue
        if isinstance(new[name], bool):
            yield f"{'now' if new[name] else 'no longer'} {field.label.lower()}"
        else:
            yield f"{field.label} {in_words(old[name], field.about.prefix)} → {in_words(new[name], field.about.prefix)}"


def in_words(value: Any, prefix: str = "") -> str:
    """A field's value for people."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        words = [in_words(item, prefix) for item in value]
        return f"({', '.join(words)})" if len(words) > 1 else "".join(words) or "none"
    if isinstance(value, Struct):
        return getattr(value, "name", "") or in_words([getattr(value, name) for name in value.__struct_fields__])
    return "none" if value is None or value == "" else f"{prefix}{value}"
