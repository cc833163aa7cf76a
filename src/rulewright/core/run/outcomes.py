"""What an action gives back, and how it is told. Narration is made only when asked for, so odds never pay for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.plain_data import as_json
from rulewright.core.records import Change
from rulewright.core.run.choices import Choice
from rulewright.dice.source import Pool


class Report(Struct):
    """All that the engine saw while an action ran."""

    pools: Sequence[Pool]
    changes: Sequence[Change]
    notices: Sequence[str]
    approvals: Sequence[str]
    choices: Sequence[Choice] = ()
    sources: dict[str, str] = {}
    """The id of the sheet that each new sheet came from."""
    effects: Callable[[], dict[str, str]] = dict
    """Gives what changed, in words, by sheet id."""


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


def in_words(value: Any, prefix: str = "") -> str:
    """A field's value for people."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        words = [in_words(item, prefix) for item in value]
        return f"({', '.join(words)})" if len(words) > 1 else "".join(words) or "none"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Struct):
        return getattr(value, "name", "") or in_words([getattr(value, name) for name in value.__struct_fields__])
    return "none" if value is None or value == "" else f"{prefix}{value}"
