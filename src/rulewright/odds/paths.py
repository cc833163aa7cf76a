"""Paths that read sheets: `ann.gold`, and `*.gold` for every sheet that has the field."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import unknown
from rulewright.core.fields import Field, Text, Word
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet, key_for
from rulewright.odds.conditions import Comparison, Node, Path, paths_in
from rulewright.odds.measures import Reader
from rulewright.odds.replaying import Replayer
from rulewright.odds.steps import Reads
from rulewright.odds.world import OutOfReach, Reach, World, frozen


class SheetPaths:
    """Knows the sheets that there are, and those that the steps will make. Making it checks the steps' inputs."""

    def __init__(self, world: World, steps: Sequence[Replayer]) -> None:
        self._world = world
        self._kinds = {each.id: [type(each)] for each in world.first.values() if isinstance(each, Sheet)}
        self._readers: dict[Path, tuple[Reader, Reach]] = {}
        records, present = Records(world.first.values()), set(self._kinds)
        for step in dict.fromkeys(steps):
            for name, field in step.action.inputs.items():
                if field.about.new and isinstance(id := step.args.get(name), str):
                    self._kinds.setdefault(id, list(world.rules.sheet_kinds().values()))
        for step in dict.fromkeys(steps):
            if all(id in present or id not in self._kinds for id in step.ids):
                step.action.bind(step.args, records)

    def ids(self) -> list[str]:
        return list(self._kinds)

    def first(self, ids: Sequence[str]) -> Any:
        """The first of these sheets as it starts, if there is one."""
        return self._world.first.get(key_for(Sheet, ids[0])) if ids else None

    def reader(self, path: Path, reads: Reads) -> Reader:
        if path not in self._readers:
            self._readers[path] = self._reader(path)
        reader, reach = self._readers[path]
        reads.reaches += [reach] * (reach not in reads.reaches)
        return reader

    def for_each(self, node: Node) -> list[Node]:
        """A part of a sum or count, once for each sheet that `*` can stand for."""
        wanted = [path.field for path in paths_in(node) if path.owner == "*"]
        if not wanted:
            return [node]
        ids = [id for id in self._kinds if all(name in self._fields(id) for name in wanted)]
        if not ids:
            known = {name: None for id in self._kinds for name in self._fields(id)}
            lacking = [name for name in wanted if name not in known] or wanted
            raise unknown("sheet with the field", lacking[0], known)
        return [_owned_by(id, node) for id in ids]

    def _fields(self, id: str) -> dict[str, Field]:
        kinds = reversed(self._kinds[id])
        fields = {name: field for kind in kinds for name, field in self._world.rules.readable(kind).items()}
        return fields | {"kind": Word(choices=tuple(self._world.rules.sheet_kinds()))}

    def _reader(self, path: Path) -> tuple[Reader, Reach]:
        if path.owner == "*":
            raise Invalid(f"{path} stands for several sheets. Write sum({path}) or count({path} == …).")
        if path.owner not in self._kinds:
            raise unknown("sheet", path.owner, [*self._kinds, "outcome"])
        name, key, fields = path.field, key_for(Sheet, path.owner), self._fields(path.owner)
        if name not in fields:
            raise unknown(f"field of {path.owner} called", name, fields)
        reach = Reach(self._world, [key])
        rules, slot = self._world.rules.using(records=reach), reach.slots[key]
        known: dict[int, Any] = {}

        def work_out(state: int) -> Any:
            record = slot.read(state)
            if record is None or name not in rules.derived(record.__class__):
                return getattr(record, name, None)
            while True:
                reach.held = {key: record} if reach.mask == slot.mask else reach.load(state)
                try:
                    return getattr(rules, name)(record)
                except OutOfReach:
                    known.clear()

        def read(state: int) -> Any:
            try:
                return known[state & reach.mask]
            except KeyError:
                value = frozen(work_out(state))
                known[state & reach.mask] = value
                return value

        return Reader(read, with_words(fields[name], self._world.rules, self.first([path.owner]))), reach


def with_words(field: Field, rules: Ruleset, sheet: Sheet | None) -> Field:
    """A text field as the few words that it can be under these rules, if it says what they are."""
    if isinstance(field, Text) and field.about.among is not None:
        return Word(choices=tuple(field.about.among(rules, sheet)))
    return field


def _owned_by(id: str, node: Any) -> Any:
    if isinstance(node, Path):
        return Path(id, node.field) if node.owner == "*" else node
    if isinstance(node, Comparison):
        value = _owned_by(id, node.value) if isinstance(node.value, Path) else node.value
        return Comparison(_owned_by(id, node.term), node.sign, value)
    return replace(node, parts=tuple(_owned_by(id, part) for part in node.parts))
