"""Every way that a request can fail. An error changes nothing."""

from typing import Any, ClassVar


class RulewrightError(Exception):
    """A failure to show to the user as it is: the message names the cause and the fix."""

    code: ClassVar[str] = "invalid"

    def to_json(self) -> dict[str, Any]:
        """The error as the protocol gives it."""
        return {"code": self.code, "message": str(self)}


class Invalid(RulewrightError):
    """The request is malformed, names something unknown, or has a value out of range."""


class BadValue(Invalid):
    """An invalid value, which learns where it was found as the error rises through lists and sheets."""

    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem, *path)
        self.problem = problem
        self.path = path

    def inside(self, *outer: str | int) -> "BadValue":
        """The same error, seen from whatever holds the value."""
        return BadValue(self.problem, *outer, *self.path)

    def __str__(self) -> str:
        where = "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{where.lstrip('. ') or 'The value'} {self.problem}"


class NotAllowed(RulewrightError):
    """The request is well formed, but the rules refuse it in this state."""

    code = "not_allowed"


class Forbidden(NotAllowed):
    """Somebody else at the table could do this, but not the one who asked."""


class OutOfRange(NotAllowed):
    """A rule would leave a sheet with a value that it can't have, or dice gave an input one."""


class Endless(RulewrightError):
    """A forecast's `until` may never come true."""

    code = "endless"


class TooBig(RulewrightError):
    """The request is past a documented limit of size or work."""

    code = "too_big"


class StorageError(RulewrightError):
    """A campaign's file can't be read or written. It is as it was."""

    code = "storage"
