"""Every way that a request can fail. An error changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

Place = tuple[str | int, ...]
"""The way to one value in a request or a file, such as `("after", 0, "when")`."""


def as_a_path(place: Place) -> str:
    """A place as a request or a file spells it: `after #1.when`."""
    return "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in place).lstrip(". ")


class RulewrightError(Exception):
    """A failure to show to the user: what is wrong, where, and what to do about it.

    A `cause` that starts with "It" is about its place, whose name then stands for that word. A `remedy` has the fields
    of a request in braces, for a front end to put in its own words, so it never holds the user's text.
    """

    code: ClassVar[str] = "invalid"

    def __init__(self, cause: Any = "", *place: str | int, remedy: str = "") -> None:
        super().__init__(cause, *place)
        self.cause, self.place, self.remedy = cause, place, remedy
        self.source = ""
        """The file, or the side of a comparison, that the place is in."""

    def inside(self, *outer: str | int) -> Self:
        """The same error, seen from whatever holds its place."""
        self.place = (*outer, *self.place)
        return self

    def worded(self, name_of: Callable[[Place], str]) -> str:
        """The whole message, given what a front end calls each place."""
        from string import Formatter

        said = str(self.cause)
        if self.place:
            said = name_of(self.place) + (said[2:] if said.startswith("It ") else f": {said}")
        remedy = "".join(text + (name_of((name,)) if name else "") for text, name, *_ in Formatter().parse(self.remedy))
        return " ".join(filter(None, [self.source and f"{self.source}:", said, remedy]))

    def __str__(self) -> str:
        return self.worded(as_a_path)

    def to_json(self) -> dict[str, Any]:
        """The error as the protocol gives it."""
        return {"code": self.code, "message": str(self)}


class Invalid(RulewrightError):
    """The request is malformed, names something unknown, or has a value out of range."""


class NotAllowed(RulewrightError):
    """The request is well formed, but the rules refuse it in this state."""

    code = "not_allowed"


class Forbidden(NotAllowed):
    """Somebody else at the table could do this, but not the one who asked."""


class OutOfRange(NotAllowed):
    """A rule would leave a sheet with a value that it can't have, or dice gave an input one."""


class TooFar(NotAllowed):
    """Something on the board is out of reach. Anyone could see that, so players are given its numbers."""


class Endless(RulewrightError):
    """A forecast's `until` may never come true."""

    code = "endless"


class TooBig(RulewrightError):
    """The request is past a documented limit of size or work."""

    code = "too_big"


class StorageError(RulewrightError):
    """A campaign's file can't be read or written. It is as it was."""

    code = "storage"


@contextmanager
def at(*place: str | int, source: object = "") -> Iterator[None]:
    """Give any error in this block its place, or its source. Blocks nest."""
    try:
        yield
    except RulewrightError as error:
        error.inside(*place).source = ": ".join(filter(None, [str(source), error.source]))
        raise
