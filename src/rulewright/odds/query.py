"""A question as plain data: its steps, when it stops, and what it measures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.core.fields import MAX_NUMBER, About

MAX_STEPS = 1_000
"""In one round, counting each repeat of a step."""
MAX_TRIALS = 10_000_000
MAX_FILE_BYTES = 1_000_000

Method = Literal["exact", "float", "simulate"]
Condition = Annotated[str | None, About(high=MAX_NUMBER)]  # the parser limits its length


class Step(Struct, frozen=True):
    """An action with its inputs, played `repeat` times in each round, `when` a condition holds."""

    action: str
    args: dict[str, Any] = {}
    when: Condition = None
    repeat: Annotated[int, About(low=1, high=MAX_STEPS)] = 1


class Query(Struct, frozen=True, kw_only=True):
    """All of an odds question but the rules and sheets."""

    steps: tuple[Step, ...]
    measure: Any
    repeat: Annotated[int | None, About(low=0)] = None
    until: Condition = None
    method: Method = "exact"
    trials: Annotated[int | None, About(low=2, high=MAX_TRIALS)] = None
    seed: Annotated[int | None, About(low=-(2**128), high=2**128)] = None

    @property
    def ceiling(self) -> int | None:
        """The most rounds that can be played."""
        return 1 if self.repeat is None and self.until is None else self.repeat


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
