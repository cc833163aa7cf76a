"""Errors that know their place in a house rule, so that a message can name it and a form can point at it."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.common.errors import BadValue, Invalid, RulewrightError, TooBig


class Placed(RulewrightError):
    """Something wrong at one place, such as `("after", 0, "when")`."""

    def __init__(self, problem: str, *place: str | int) -> None:
        super().__init__(problem, *place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        where = "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in self.place)
        return f"{where.lstrip('.')}: {self.problem}"


class Mistake(Placed, Invalid):
    pass


class PastLimit(Placed, TooBig):
    pass


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Give any error inside this block its place. Blocks nest."""
    try:
        yield
    except Placed as error:
        raise type(error)(error.problem, *place, *error.place) from None
    except BadValue as error:
        raise Mistake(f"It {error.problem}", *place, *error.path) from None
    except Invalid as error:
        raise Mistake(str(error), *place) from None
    except TooBig as error:
        raise PastLimit(str(error), *place) from None
