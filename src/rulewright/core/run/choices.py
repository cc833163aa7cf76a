"""Decisions in the middle of a rule, and where their answers come from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.plain_data import as_json
from rulewright.common.words import listed, quoted
from rulewright.dice.source import Pool

MAX_OPTIONS = 1_000

Option = str | int | bool


class Choice(Struct, frozen=True, omit_defaults=True):
    """A question that a rule asked, as the log keeps it."""

    who: str
    """The id of the sheet that chooses, or "" for the GM."""
    name: str
    question: str
    options: tuple[Option, ...]
    answer: Option | None = None
    refused: tuple[Option, ...] = ()
    """The options that the rules refuse here. If the answer is one of them, it was taken back."""

    @property
    def label(self) -> str:
        return f"{self.name}: {self.question}" if self.name else self.question

    def offers(self, answer: Any) -> bool:
        """Whether this is one of the options. True is not 1."""
        return any(_same(answer, each) for each in self.options)

    def refuses(self, answer: Any) -> bool:
        return any(_same(answer, each) for each in self.refused)

    def without(self, option: Option) -> "Choice":
        """The same question, once the rules have refused an option."""
        left = tuple(each for each in self.options if not _same(option, each))
        return replace(self, options=left, refused=(*self.refused, option))


def _same(answer: Any, option: Option) -> bool:
    return bool(answer == option) and isinstance(answer, bool) == isinstance(option, bool)


class NeedChoice(RulewrightError):
    """The answers ran out. `choice` is the question, after these `pools` and the choices already `made`."""

    code = "need_choice"

    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        self.choice = choice
        self.pools: Sequence[Pool] = ()
        self.made: Sequence[Choice] = ()
        self.notices: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.choice.label} Choose {listed(map(quoted, self.choice.options), 'or')}."

    def to_json(self) -> dict[str, Any]:
        choice = self.choice
        asked = {"who": choice.who or None, "question": choice.question, "options": list(choice.options)}
        return super().to_json() | asked | {"pools": as_json(self.pools), "notices": list(self.notices)}


class Chooser(ABC):
    """A source of answers."""

    @abstractmethod
    def answer(self, choice: Choice) -> Option:
        """One of the choice's options, of which there are two or more."""

    def start(self) -> None:  # noqa: B027 - most have nothing to do
        """An action begins."""


class Answers(Chooser):
    """Answers given in advance, in order. Spare ones are ignored, since the dice decide what gets asked."""

    def __init__(self, answers: Iterable[Any] = ()) -> None:
        self._answers = list(answers)
        self._used = 0

    def start(self) -> None:
        self._used = 0

    def answer(self, choice: Choice) -> Option:
        while self._used < len(self._answers) and choice.refuses(self._answers[self._used]):
            self._used += 1
        if self._used == len(self._answers):
            raise NeedChoice(choice)
        given = self._answers[self._used]
        if not choice.offers(given):
            options = listed(map(quoted, choice.options), "or")
            raise Invalid(f"{choice.label} {quoted(given)} is not on offer. Choose {options}.")
        self._used += 1
        return choice.options[choice.options.index(given)] if isinstance(given, float) else given


class KeptChoices(Chooser):
    """The answers of an earlier try, where the same person is asked the same question. `more` gives the rest."""

    def __init__(self, earlier: Sequence[Choice], more: Chooser) -> None:
        self._earlier, self._more = earlier, more
        self._unused = list(earlier)

    def start(self) -> None:
        self._more.start()
        self._unused = list(self._earlier)

    def answer(self, choice: Choice) -> Option:
        for index, old in enumerate(self._unused):
            if (old.who, old.question) == (choice.who, choice.question):
                del self._unused[index]
                if old.answer is not None and choice.offers(old.answer):
                    return old.answer
                break
        return self._more.answer(choice)


def ask(chooser: Chooser, choice: Choice) -> Option:
    """Check a rule's question, and get its answer."""
    options = choice.options
    if not 1 <= len(options) <= MAX_OPTIONS or not all(isinstance(each, Option) for each in options):
        raise Invalid(f"{quoted(choice.question)} must offer 1 to {MAX_OPTIONS:,} words, whole numbers or flags.")
    return chooser.answer(choice) if options[1:] else options[0]
