"""Paths that read sheets: `ann.gold`, and `*.gold` for every sheet that has the field."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from rulewright.common.errors import Invalid, RulewrightError, at
from rulewright.common.intervals import Interval, spanning
from rulewright.common.words import unknown
from rulewright.core.described import derived_of, readable_fields, sheet_kinds
from rulewright.core.records import Records, snapshot
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.performing import perform
from rulewright.core.schema.fields import Field, Flag, Number, Text, Word
from rulewright.core.sheets import Sheet, key_for, kind_name
from rulewright.dice.rollers import Random
from rulewright.expressions.nodes import Binary, Logic, Node, Path, owned_by, paths_in
from rulewright.expressions.readers import Reader
from rulewright.odds.model.rules.derived import Runner, Unusual
from rulewright.odds.model.rules.tracking import KIND
from rulewright.odds.model.rules.transitions import Transitions
from rulewright.odds.model.states import Feature, StateView, frozen


class SheetPaths:
    """Knows the sheets that there are, and those that the steps will make. Making it checks the steps' inputs."""

    def __init__(self, runner: Runner, actions: Iterable[Transitions], added: Iterable[str]) -> None:
        self._runner, self._rules, self._first = runner, runner.space.rules, runner.space.first
        self._kinds = {each.id: [type(each)] for each in self._first.values() if isinstance(each, Sheet)}
        records, present, actions = Records(self._first.values()), set(self._kinds), list(actions)
        for new in (*added, *self._named_by_rules(actions)):
            self._kinds.setdefault(new, list(sheet_kinds(self._rules).values()))
        for each in actions:
            for name, field in each.action.inputs.items():
                if field.about.new and isinstance(id := each.args.get(name), str):
                    self._kinds.setdefault(id, list(sheet_kinds(self._rules).values()))
        for each in actions:
            if all(id in present or id not in self._kinds for id in each.ids):
                with at(each.action.name):
                    each.action.bind(each.args, records)

    def _named_by_rules(self, actions: Sequence[Transitions]) -> list[str]:
        """The ids that the steps give to the sheets that they make, where the question gives none."""
        makers = [
            each
            for each in actions
            if any(field.about.new and each.args.get(name) is None for name, field in each.action.inputs.items())
        ]
        if not makers:
            return []
        trial = self._rules.using(Random(0), Records(map(snapshot, self._first.values())), [])
        for each in makers:
            with suppress(RulewrightError):  # the odds say so in their own time
                perform(trial, each.action.name, each.args)
        return [sheet.id for sheet in trial.records.all(Sheet) if sheet.key not in self._first]

    def ids(self) -> list[str]:
        return list(self._kinds)

    def first(self, ids: Sequence[str]) -> Any:
        """The first of these sheets as it starts, if there is one."""
        return self._first.get(key_for(Sheet, ids[0])) if ids else None

    def for_each(self, node: Node) -> list[Node]:
        """A part of a `sum`, `count`, `max` or `min`, once for each sheet that `*` can stand for."""
        if owned_by("", node) == node:
            return [node]
        wanted = [path.field for path in paths_in(node) if path.owner == "*"]
        ids = [id for id in self._kinds if all(name in self._fields(id) for name in wanted)]
        if not ids:
            known = {name: None for id in self._kinds for name in self._fields(id)}
            lacking = [name for name in wanted if name not in known] or wanted
            raise unknown("sheet with the field", lacking[0], known)
        self._runner.space.starred = self._kinds.keys()
        if not isinstance(node, Logic):
            return [owned_by(id, node) for id in ids]
        exists = {id: Binary("==", Path(id, KIND), Path(id, KIND)) for id in ids}  # or `not` would count the absent
        return [Logic("and", (exists[id], owned_by(id, node))) for id in ids]

    def reader(self, path: Path) -> Reader:
        """A derived value, or else a stored field. It is null while there is no such sheet."""
        if path.owner == "*":
            raise Invalid(f"{path} stands for several sheets. Write sum({path}) or count({path} == …).")
        if path.owner not in self._kinds:
            raise unknown("sheet", path.owner, [*self._kinds, "outcome"])
        name, key, fields = path.field, key_for(Sheet, path.owner), self._fields(path.owner)
        if name not in fields:
            raise unknown(f"field of {path.owner} called", name, fields)
        space, exists = self._runner.space, self._runner.space.field(key, KIND)

        @cache
        def feature_of(kind: Any) -> Feature | None:
            if name in derived_of(self._rules, kind):
                return self._runner.derived(key, name)
            return space.field(key, name) if name in kind.__struct_fields__ else None

        def read(view: StateView) -> Any:
            kind = view.read(exists)
            if kind is None or name == KIND:
                return kind and kind_name(kind)
            value = (feature := feature_of(kind)) and view.read(feature)
            if type(value) is not Unusual:
                return frozen(value)
            if value.error is not None:
                raise value.error
            return value.value

        return Reader(read, with_words(fields[name], self._rules, self.first([path.owner])))

    def bounds(self, path: Path) -> Interval:
        """The range of a stored field, under every kind that its sheet can be."""
        ends: list[float] = []
        for kind in self._kinds.get(path.owner, ()):
            field = readable_fields(self._rules, kind).get(path.field)
            if isinstance(field, Flag):
                ends += [0, 1]
            elif isinstance(field, Number) and path.field not in derived_of(self._rules, kind):
                ends += [field.low, field.high]
            elif field is not None:
                return Interval()
        return spanning(ends) if ends else Interval()

    def _fields(self, id: str) -> dict[str, Field]:
        fields = {
            name: it for kind in reversed(self._kinds[id]) for name, it in readable_fields(self._rules, kind).items()
        }
        return fields | {KIND: Word(choices=tuple(sheet_kinds(self._rules)))}


def with_words(field: Field, rules: Ruleset, sheet: Sheet | None) -> Field:
    """A text field as the few words that it can be under these rules, if it says what they are."""
    if isinstance(field, Text) and field.about.among is not None:
        return Word(choices=tuple(field.about.among(rules, sheet)))
    return field
