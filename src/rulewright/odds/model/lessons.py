"""What a query learns only by running the rules, and too late to use. It then starts again, knowing that much more."""

from msgspec import Struct

from rulewright.core.clocks_and_lists import Detail


class Lessons(Struct, kw_only=True):
    added: list[str] = []
    """The ids of the sheets that the rules add, which `*` must allow for."""
    needs: dict[str, Detail] = {}
    """How much the rules read of clocks and unordered lists, by name."""
    joined: list[tuple[str, str]] = []
    """An action, and a stage of it that can refuse after an earlier choice. Each is played on from the one before."""
    used: list[tuple[str, str, str, str]] = []
    """A record's key and a derived value, with the key and name of a field that it reads only in some states."""
    random_moved: bool = False
    """Python's `random` was used meanwhile, so each rule must be watched."""


class StartAgain(BaseException):
    """Something has been added to the lessons. No rule should catch this."""
