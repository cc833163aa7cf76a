"""The one form of a question of odds, whether it came from the protocol, the terminal, the lab, a file or Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.core.fields import MAX_NUMBER, About, Field, read_all
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset

MAX_STEPS = 1_000
"""In one round, counting each repeat of a step."""
MAX_TRIALS = 10_000_000
MAX_SIDES = 12
MAX_FILE_BYTES = 1_000_000

Method = Literal["exact", "float", "simulate", "auto"]
Condition = Annotated[str | None, About(high=MAX_NUMBER)]  # the parser limits its length


class RulesMaker(Protocol):
    """Rules as data that can be sent to another process, such as the catalog's `RulesChoice`."""

    def make(self) -> Ruleset: ...


Rules = str | RulesMaker | Ruleset | None
"""A name, of a game or a file, must be looked up in the catalog before the question is answered."""


class Step(Struct, frozen=True, omit_defaults=True):
    """An action with its inputs, played `repeat` times in each round, `when` a condition holds."""

    action: str
    args: dict[str, Any] = {}
    when: Condition = None
    repeat: Annotated[int, About(low=1, high=MAX_STEPS)] = 1


class Side(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One side of a comparison: the rules or dice that replace the question's, and options on top of its own."""

    label: Annotated[str, About(high=200)] = ""
    rules: Rules = None
    options: dict[str, Any] = {}
    notation: str | None = None


class Query(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A question of odds. With `sides` it is a comparison, and with `over` a sweep. docs/odds.md gives each field."""

    rules: Rules = None
    options: dict[str, Any] = {}
    records: dict[str, Any] = {}
    """A campaign's stored sheets and other records, by key."""
    sheets: dict[str, Any] = {}
    """New sheets, or changes to stored ones, by id."""
    steps: tuple[Step, ...] = ()
    notation: Any = None
    """Dice such as `4d6kh3`, in place of all of the above."""
    explode_limit: Any = None

    repeat: Annotated[int | None, About(low=0)] = None
    until: Condition = None
    measure: Any = None
    method: Method = "exact"
    trials: Annotated[int | None, About(low=2, high=MAX_TRIALS)] = None
    seed: Annotated[int | None, About(low=-(2**128), high=2**128)] = None

    sides: Annotated[tuple[Side, ...], About(low=2, high=MAX_SIDES)] = ()
    over: Annotated[tuple[dict[str, Any], ...], About(low=1, high=2)] = ()

    @property
    def ceiling(self) -> int | None:
        """The most rounds that can be played."""
        return 1 if self.repeat is None and self.until is None else self.repeat


def read_query(given: Mapping[str, Any], fields: Mapping[str, Field] | None = None, noun: str = "field") -> Query:
    """A query from JSON or TOML, checked against `fields` or else all of its own. A side may be a bare name."""
    if isinstance(sides := given.get("sides"), list | tuple):
        given = {**given, "sides": [{"rules": side} if isinstance(side, str) else side for side in sides]}
    return Query(**read_all(fields or fields_of(Query), given, noun))


def read_scenario(path: str | Path) -> dict[str, Any]:
    """A scenario file as a request. A house-rule file that it names is looked for beside it."""
    import tomllib

    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise Invalid(f"{path} is over {MAX_FILE_BYTES:,} bytes, which is too long for a scenario.")
        request = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise Invalid(f"The scenario {path} can't be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The scenario {path} is not TOML in UTF-8: {error}") from None

    def beside(value: Any) -> Any:
        if isinstance(value, Mapping) and "rules" in value:
            return {**value, "rules": beside(value["rules"])}
        return str(path.parent / value) if isinstance(value, str) and value.lower().endswith(".toml") else value

    if isinstance(request.get("sides"), list):
        request["sides"] = [beside(side) for side in request["sides"]]
    return dict(beside(request))
