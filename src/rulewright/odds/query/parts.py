"""The one form of a query, whether it came from the protocol, the terminal, the lab, a file or Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.text import read_toml
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import MAX_NUMBER, About, Field, Group, ListOf, read_all
from rulewright.core.schema.hints import fields_of

MAX_STEPS = 1_000
"""In one round, counting each repeat of a step."""
MAX_TRIALS = 10_000_000
MAX_SIDES = 12
MAX_EFFORT = 100
MAX_FILE_BYTES = 1_000_000

Method = Literal["exact", "float", "simulate", "auto"]
Condition = Annotated[str | None, About(high=MAX_NUMBER)]  # the parser limits its length


class RulesMaker(Protocol):
    """Rules as data that can be sent to another process, such as the catalog's `RulesChoice`."""

    def make(self) -> Ruleset: ...


Rules = str | dict[str, Any] | RulesMaker | Ruleset | None
"""A name or a table of house rules must be looked up in the catalog before the query is answered."""


class Step(Struct, frozen=True, omit_defaults=True):
    """An action, or `one_of` several, played `repeat` times in each round, `when` a condition holds."""

    action: str = ""
    """Empty in a step that has `one_of`, and in the one of them that does nothing."""
    args: Annotated[dict[str, Any], About("Its inputs, with sheets named by id.")] = {}
    when: Condition = None
    repeat: Annotated[int, About("Times in each round.", low=1, high=MAX_STEPS)] = 1
    each: Annotated[tuple[str, ...], About("Sheets that each take the action, in place of its first input.")] = ()
    one_of: "tuple[Step, ...] | tuple[()]" = ()  # a union, which `fields_of` doesn't follow round for ever
    by: Annotated[str | None, About("The sheet that chooses among `one_of`. With none, the GM does.")] = None


class Side(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One side of a comparison: the rules or dice that replace the query's, and options on top of its own."""

    label: Annotated[str, About(high=200)] = ""
    rules: Rules = None
    options: dict[str, Any] = {}
    notation: str | None = None


class Query(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A query. With `sides` it is a comparison, and with `over` a sweep."""

    title: Annotated[str, About("For people: it heads a report.")] = ""
    rules: Rules = None
    options: dict[str, Any] = {}
    records: Annotated[dict[str, Any], About("Stored sheets and other records, by key.")] = {}
    sheets: Annotated[dict[str, Any], About("New sheets, or changes to stored ones, by id.")] = {}
    steps: tuple[Step, ...] = ()
    notation: Any = None
    """Dice such as `4d6kh3`, in place of all of the above."""
    explode_limit: Any = None

    repeat: Annotated[int | None, About("The rounds to play. With `until`, the most.", low=0)] = None
    until: Annotated[Condition, About("A condition that ends the run.", high=MAX_NUMBER)] = None
    measure: Annotated[Any, About("What to read at the end, or a list of such.")] = None
    given: Annotated[Condition, About("Count only the runs that end this way.", high=MAX_NUMBER)] = None

    choices: Annotated[dict[str, Any], About("For some of the rules' questions, an answer or a list of cases.")] = {}
    best: Annotated[Literal["max", "min"] | None, About("Make every choice for the best mean.")] = None
    against: Annotated[tuple[str, ...], About("With `best`: the sheets that choose for the opposite.")] = ()

    method: Method = "exact"
    effort: Annotated[float, About("Multiplies the limits on work. GM only.", low=1, high=MAX_EFFORT)] = 1
    trials: Annotated[int | None, About("Runs to simulate.", low=2, high=MAX_TRIALS)] = None
    seed: Annotated[int | None, About("For a simulation.", low=-(2**128), high=2**128)] = None

    sides: Annotated[tuple[Side, ...], About(low=2, high=MAX_SIDES)] = ()
    over: Annotated[tuple[dict[str, Any], ...], About(low=1, high=2)] = ()
    target: Annotated[Any, About("The mean to seek: a number, or a fraction as text.")] = None

    @property
    def ceiling(self) -> int | None:
        """The most rounds that can be played."""
        return 1 if self.repeat is None and self.until is None else self.repeat


def actions_in(steps: Iterable[Step]) -> Iterator[Step]:
    """Every step that names an action, those inside `one_of` included."""
    return (each for step in steps for each in step.one_of or [step] if each.action)


def with_actions(steps: Iterable[Step], change: Callable[[Step], Step]) -> tuple[Step, ...]:
    """The steps with a change made to each of `actions_in` them."""
    return tuple(
        change(step) if step.action else replace(step, one_of=with_actions(step.one_of, change)) for step in steps
    )


def _fields() -> dict[str, Field]:
    def list_of(name: str, struct: type, fields: dict[str, Field], **bounds: Any) -> dict[str, Field]:
        return {name: ListOf(name=name, item=Group(struct=struct, fields=fields), default=(), **bounds)}

    step, side = fields_of(Step), {name: fields_of(Side)[name] for name in ("label", "rules", "options")}
    step = step | list_of("one_of", Step, {name: step[name] for name in ("action", "args", "when")}, low=1)
    own = {name: field for name, field in fields_of(Query).items() if name not in ("notation", "explode_limit")}
    return own | list_of("steps", Step, step) | list_of("sides", Side, side, low=2, high=MAX_SIDES)


FIELDS = _fields()
"""The fields of a query about a game, as it is written in JSON or TOML."""
_OF_ANY = ("title", "measure", "given", "method", "effort", "trials", "seed")
NOTATION = {name: fields_of(Query)[name] for name in _OF_ANY} | {
    "notation": Field(name="notation"),
    "explode_limit": Field(name="explode_limit", default=None),
}
"""The fields of a query about dice."""


def read_query(given: Mapping[str, Any], fields: Mapping[str, Field] = FIELDS, method: Method = "exact") -> Query:
    """A query from JSON or TOML. A side may be a bare name. `method` is for a query that names none."""
    if isinstance(sides := given.get("sides"), list | tuple):
        given = {**given, "sides": [{"rules": side} if isinstance(side, str) else side for side in sides]}
    query = Query(**read_all(fields, {"method": method, **given}, "field for dice" if fields is NOTATION else "field"))
    for index, step in enumerate(query.steps):
        if not step.action and not step.one_of:
            raise Invalid(
                "It is missing: give an action's name, or one_of and a list of steps.", "steps", index, "action"
            )
        if step.one_of and (step.action or step.args):
            raise Invalid("It has one_of, so each action and its args go inside that.", "steps", index)
        if step.by is not None and not step.one_of:
            raise Invalid("It says who chooses among one_of, which this step lacks.", "steps", index, "by")
        if any(each.args and not each.action for each in step.one_of):
            raise Invalid("It has args with no action. Name the action.", "steps", index, "one_of")
    return query


def read_scenario(path: str | Path) -> dict[str, Any]:
    """A scenario file as a request. A house-rule file that it names is looked for beside it."""
    path = Path(path)
    request = read_toml(path, MAX_FILE_BYTES)

    def beside(value: Any) -> Any:
        if isinstance(value, Mapping) and "rules" in value:
            return {**value, "rules": beside(value["rules"])}
        return str(path.parent / value) if isinstance(value, str) and value.lower().endswith(".toml") else value

    if isinstance(request.get("sides"), list):
        request["sides"] = [beside(side) for side in request["sides"]]
    return dict(beside(request))
