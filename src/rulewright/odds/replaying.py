"""Runs one action's bare rule on copies of the records, and says what it changed."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.actions import Action
from rulewright.core.decorators import Running
from rulewright.core.records import Records
from rulewright.core.sheets import Record, Sheet, key_for
from rulewright.dice.source import Dice
from rulewright.odds.veils import Peek, Veil, see_through
from rulewright.odds.world import Edit, OutOfReach, Reach, Slot, World, frozen, out_of_range

Effect = tuple[tuple[Edit, ...], tuple[Any, ...]] | str
"""What a rule did to the records, and its outcome's wanted fields; or why it refused."""

Explore = Callable[[Callable[[], Any]], Mapping[Any, int]]
"""Runs a rule with some dice, and gives the weight of each result."""


class Replayer:
    """One action with its inputs. It remembers what the rule did for each thing that the rule could see."""

    def __init__(self, world: World, dice: Dice, action: Action, args: Mapping[str, Any]) -> None:
        self.world, self.action, self.args = world, action, args
        self.wanted: list[str] = []
        """The outcome's fields that something reads."""
        named = [args.get(name) for name in action.sheet_inputs]
        ids = [id for value in named for id in (value if isinstance(value, list | tuple) else [value])]
        self.ids = list(dict.fromkeys(id for id in ids if isinstance(id, str)))
        self.reach = Reach(world, [key_for(Sheet, id) for id in self.ids])
        self._running = Running()
        self._plain, self._veiled = world.rules.using(dice, self.reach), world.rules.using(dice, self.reach)
        self._plain._running = self._veiled._running = self._running
        see_through(self._veiled)
        self._veils = {key: Veil(slot) for key, slot in self.reach.slots.items()}
        self._bound: dict[tuple[type, ...], tuple[dict[str, Any], list[Any], list[Any]]] = {}
        self._known: dict[Hashable, list[tuple[Effect, int]]] = {}
        self._fitted_to = -1
        self._freezing = False

    def effects(self, state: int, explore: Explore, *, keep: bool = True) -> list[tuple[Effect, int]]:
        """What the rule does in a state, with weights. It is started over whenever it needs to see more."""
        while True:
            if self._fitted_to != self.world.changes:
                self._fitted_to = self.world.changes
                if [veil for veil in self._veils.values() if veil.refit()]:
                    self._known.clear()
            try:
                newcomers = state & self.reach.mask & self.world.newcomers.mask
                view = (newcomers, *[veil[state & veil.mask] for veil in self._veils.values()])
                found = self._known.get(view)
                if found is None:
                    found = self._replay(state, explore)
                    if keep:
                        self._known[view] = found
                return found
            except Peek as peek:
                peek.veil.lift(peek.what)
            except OutOfReach:
                self._veils = {key: self._veils.get(key, Veil(slot)) for key, slot in self.reach.slots.items()}
                self._known.clear()
            except TypeError:  # perhaps the rule put a list or a table in a field, where it can't be a key
                if self._freezing:
                    raise
                self._freezing = True
            self._fitted_to = -1

    def _replay(self, state: int, explore: Explore) -> list[tuple[Effect, int]]:
        reach, function, wanted = self.reach, self.action.function, self.wanted
        real = reach.load(state)
        self._running.notices.clear()
        self._running.approvals.clear()
        arguments, singles, lists = self._arguments(real)
        veils = [self._veils[key] for key in real]
        starts = [(veil.slot.key, veil.cover(real[veil.slot.key]).__copy__, veil.snapshot) for veil in veils]
        rules = self._veiled if [veil for veil in veils if veil.hidden] else self._plain
        held, freezing = reach.held, self._freezing
        reach.moved = True

        def rule() -> Any:
            if reach.moved:
                held.clear()
                reach.moved = False
            copies = []
            for key, copy, snapshot in starts:
                held[key] = record = copy()
                copies.append((snapshot, record))
            for name, key in singles:
                arguments[name] = held[key]
            for name, keys in lists:
                arguments[name] = tuple([held[key] for key in keys])
            try:
                outcome = function(rules, **arguments)
                moved = self._moved(dict(zip(real, copies, strict=True))) if reach.moved else ()
            except NotAllowed as refusal:
                return str(refusal)
            result: list[Any] = [moved, frozen(tuple([getattr(outcome, name) for name in wanted])) if wanted else ()]
            for snapshot, record in copies:
                result.append(snapshot(record))
            return frozen(tuple(result)) if freezing else tuple(result)

        effects: dict[Effect, int] = {}
        for result, weight in explore(rule).items():
            effect = result if isinstance(result, str) else _effect(veils, *result)
            effects[effect] = effects.get(effect, 0) + weight
        self.world.budget.spend(len(real) * (6 + 3 * len(effects)))
        return list(effects.items())

    def _arguments(self, real: dict[str, Record]) -> tuple[dict[str, Any], list[Any], list[Any]]:
        """The checked inputs, with the keys of those that are a sheet, and of those that list some."""
        kinds = tuple([type(real.get(key)) for key in self.reach.slots])
        if kinds not in self._bound:
            arguments = self.action.bind(self.args, Records(real.values()))
            given = [(name, arguments[name]) for name in self.action.sheet_inputs if arguments.get(name)]
            singles = [(name, sheet.key) for name, sheet in given if type(sheet) is not tuple]
            lists = [(name, [sheet.key for sheet in sheets]) for name, sheets in given if type(sheets) is tuple]
            self._bound[kinds] = arguments, singles, lists
        return self._bound[kinds]

    def _moved(self, copies: dict[str, tuple[Any, Record]]) -> tuple[tuple[Slot, int], ...]:
        """The new codes of the records that were added or removed, and of their order."""
        reach, newcomers = self.reach, self.world.newcomers
        given = {key: record for key, (_, record) in copies.items()}
        moved = [key for key in {**reach.held, **given} if reach.held.get(key) is not given.get(key)]
        order = (*(key for key in reach.newcomers if key not in moved), *(key for key in moved if key in reach.held))
        codes = [(newcomers, newcomers.code(order))]
        for key in moved:
            record = reach.held.get(key)
            if record is not None:
                try:
                    self.world.rules.check_sheet(record)
                except Invalid as error:
                    raise out_of_range(record, error) from None
            codes.append((reach.slots[key], reach.slots[key].replacement(record)))
        return tuple(codes)


def _effect(veils: list[Veil], moved: tuple[tuple[Slot, int], ...], fields: Any, *snapshots: Any) -> Effect:
    edits = {slot: slot.edit(code) for slot, code in moved}
    for veil, snapshot in zip(veils, snapshots, strict=True):
        if veil.slot not in edits and (patch := veil.patch(snapshot)):
            edits[veil.slot] = veil.slot.edit(patch)
    return tuple(edits.values()), fields
