"""Keeps no more of a clock or an unordered list than the rules have been seen to need."""

from collections.abc import Collection, Mapping
from typing import Any

from rulewright.common.caching import cached
from rulewright.core.clocks_and_lists import STAND_INS, ClockStandIn, Detail, ListStandIn
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, ListOf, Whole, read_at
from rulewright.core.schema.hints import fields_of, mutable_fields
from rulewright.odds.model.rules.inspection import foreign_code


class Coarse:
    """The fields of one name, of which only so much is kept."""

    def __init__(self, field: Field, detail: Detail) -> None:
        self._name, self._detail = field.name, detail
        self._kind = ListStandIn if isinstance(field, ListOf) else ClockStandIn

    def kept(self, value: Any) -> tuple[Any, ...]:
        """What the state holds for a value."""
        if self._detail is Detail.NOTHING:
            return ()
        if self._detail is Detail.SUM:
            return (total,) if (total := sum(value)) else ()
        return tuple(sorted(value, key=repr))

    def stand_in(self, kept: tuple[Any, ...]) -> Any:
        """What a rule is given for that."""
        return self._kind(self._name, self._detail, kept)

    def written(self, field: Field, value: Any) -> tuple[Any, ...]:
        """What the state holds for a value that a rule has set, which is checked as in play."""
        if type(value) not in STAND_INS or value._parts[0] != self._name:
            return self.kept(read_at(field.name, field, value))
        _, _, kept, added = value._parts
        if self._detail is Detail.ITEMS:
            return self.kept(read_at(field.name, field, kept + added))
        return self.kept(kept + (read_at(field.name, field, added) if added else ()))


def coarse_fields(rules: Ruleset, asked: Collection[str], needs: Mapping[str, Detail]) -> dict[str, Coarse]:
    """By name. `asked` are those that the query itself reads, and `needs` what its rules have asked for so far."""
    found = {}
    for name, (field, least) in _declared(type(rules)).items():
        if name not in asked and (detail := max(least, needs.get(name, least))) < Detail.ALL:
            found[name] = Coarse(field, detail)
    return found


@cached
def _declared(rules: type[Ruleset]) -> dict[str, tuple[Field, Detail]]:
    """The least that can be kept under each name, which must suit every kind of record that has it."""
    found: dict[str, tuple[Field, Detail]] = {}
    for kind in rules.kinds:
        for name, field in fields_of(kind).items():
            least = Detail.ALL if name in mutable_fields(kind) else _least_detail(field)
            first, so_far = found.get(name, (field, least))
            found[name] = first, max(least, so_far) if type(first) is type(field) else Detail.ALL
    # A stand-in can't tell when it is passed to `type`.
    unsafe = {name for code in foreign_code(rules) if "type" in code.co_names for name in code.co_names}
    return {name: pair for name, pair in found.items() if pair[1] < Detail.ALL and name not in unsafe}


def _least_detail(field: Field) -> Detail:
    """A limit of the game's own has to be checked, which is a way of reading the field."""
    about = field.about
    if about.bookkeeping:
        return Detail.NOTHING
    if about.clock and type(field) is Whole and about.high is None and not field.nullable:
        return Detail.NOTHING
    if about.unordered and isinstance(field, ListOf) and not field.nullable:
        return Detail.NOTHING if about.low is None and about.high is None else Detail.ITEMS
    return Detail.ALL
