"""Steps as the odds run them: without what nobody reads, and in stages, so that paths which agree merge."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from types import MethodType
from typing import Any

from msgspec.structs import replace

from rulewright.core.run.stages import NAMES, Then, argument_names, as_far_as
from rulewright.house_rules.steps.running import OUTCOME, RULES, Frame, Read, Step, Use, gathering, run

Live = frozenset[Use]
"""What some later step will read."""
Position = tuple[int, ...]
"""A step's index, and then its indexes inside that."""

_FORKS_IN_A_STAGE = 3
_THEN = "(then)"  # the slot for the next stage of a game's own rule


class Staged:
    """An action's steps, for a question that reads these fields of its outcome."""

    def __init__(self, name: str, steps: Sequence[Step], wanted: Collection[str] | None) -> None:
        self._name = name
        self._kept: dict[int, tuple[str, ...]] = {}
        """For each step, by `id`: the slots to hand on to a stage that starts there."""
        self._stages: dict[tuple[Position, Any], Callable[..., Any]] = {}
        live = frozenset([(OUTCOME,)] if wanted is None else [(OUTCOME, name) for name in wanted])
        self._steps = self._pruned(steps, live)[0]
        self._merges = self._merging(self._steps)
        self._in_stages = bool(self._merges) or _most_forks(self._steps) > _FORKS_IN_A_STAGE
        self._in_stages |= any(step.begin for step in _in_order(self._steps))

    def play(self, frame: Frame, start: Position = ()) -> Any:
        """The outcome, or the next stage."""
        if not self._in_stages:
            run(self._steps, frame)
        elif paused := self._advance(self._steps, frame, start, [0]):
            rules, (position, slots), then = frame[RULES], paused, frame[_THEN]
            stage = MethodType(self._stage(position, slots, then and then.function), rules)
            return rules.then(stage, *[frame[slot] for slot in slots], *(then.args if then else ()))
        return frame[OUTCOME]

    def _stage(self, position: Position, slots: tuple[str, ...], own: Callable[..., Any] | None) -> Callable[..., Any]:
        """It takes the slots' values. Part-way through a game's rule, the arguments of its `own` stage follow."""
        if (position, own) in self._stages:
            return self._stages[position, own]

        def stage(rules: Any, *values: Any) -> Any:
            frame = Frame(zip(slots, values, strict=False))
            frame[RULES], frame[_THEN] = rules, own and Then(own, values[len(slots) :])
            return self.play(frame, position)

        stage.__name__ = own.__name__ if own else self._name
        vars(stage)[NAMES] = _names(slots, argument_names(own) if own else ())
        return self._stages.setdefault((position, own), stage)

    def _advance(
        self, steps: Sequence[Step], frame: Frame, start: Position, forks: list[int]
    ) -> tuple[Position, tuple[str, ...]] | None:
        """Run from a position. Once the paths have forked, stop where they may merge, or before they fork much more."""
        index, inside = start[0] if start else 0, start[1:]
        while index < len(steps):
            step = steps[index]
            if forks[0] and (step.loops or id(step) in self._merges):
                return (index,), self._kept[id(step)]
            if not inside and step.when is not None and not step.when(frame):
                index += 1
            elif step.do is None:
                if paused := self._advance(step.steps, frame, inside, forks):
                    return (index, *paused[0]), paused[1]
                index, inside = index + (not step.loops), ()
            elif step.forks and forks[0] >= 2:
                return (index,), self._kept[id(step)]
            elif step.begin is not None:
                if not _played_to_its_end(step.begin, step.slot, frame):
                    return (index,), self._kept[id(step)]
                forks[0], index = forks[0] + 1, index + 1
            else:
                forks[0] += step.forks
                frame[step.slot] = step.do(frame)
                index += 1
        return None

    def _merging(self, steps: Sequence[Step]) -> set[int]:
        """The steps between two rolls by which nothing is left of the first but flags and words."""
        in_order = list(_in_order(steps))
        last = max((index for index, step in enumerate(in_order) if step.forks), default=0)
        rolled: set[str] = set()
        found = set()
        for step in in_order[: last + 1]:
            if rolled and rolled.isdisjoint(self._kept[id(step)]):
                found.add(id(step))
            if step.slot and not step.few and (step.forks or any(use[0] in rolled for use in step.uses)):
                rolled.add(step.slot)
        return found

    def _pruned(self, steps: Sequence[Step], live: Live) -> tuple[tuple[Step, ...], Live]:
        """The steps that matter, given what is read after them, and what is then read from before them."""
        kept: list[Step] = []
        for step in reversed(steps):
            if step.do is None:
                live |= step.uses | _read_first(step.steps)[0] if step.loops else frozenset()
                inner, needed = self._pruned(step.steps, live)
                if not inner:
                    continue
                if step.when is None:
                    kept += reversed(inner)
                    live = needed
                    continue
                step, live = replace(step, steps=inner), live | needed | step.uses
            else:
                wanted = {use for use in live if use[0] == step.slot}
                if not wanted and not step.acts:
                    continue
                step = _only(wanted, step) if step.gathers and (step.slot,) not in wanted else replace(step)
                live = (live if step.when else live - wanted) | step.uses
            kept.append(step)
            self._kept[id(step)] = tuple(sorted({use[0] for use in live}))
        return tuple(reversed(kept)), live


def _names(slots: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    """For advice: what the file calls each slot, and then the others. A name that comes again gets a number."""
    names = [*(slot.rpartition(" ")[2].strip("()") for slot in slots), *others]
    return tuple(f"{name} ({at})" if name in names[:at] else name for at, name in enumerate(names))


def _played_to_its_end(begin: Read, slot: str, frame: Frame) -> bool:
    """Play one stage of a game's own rule, and keep its outcome or else its next stage."""
    rules, then = frame[RULES], frame.pop(_THEN, None)
    rule = partial(then.function, rules, *then.args) if then else partial(begin, frame)
    value = as_far_as(lambda _: True, rule, rules)
    frame[_THEN if type(value) is Then else slot] = value
    return type(value) is not Then


def _only(wanted: Collection[Use], step: Step) -> Step:
    """A step that gathers only the fields that are read."""
    assert step.gathers
    struct, slots = step.gathers
    read = [use[1:] for use in wanted if use[1] in slots]
    fewer = gathering(struct, {name: slots[name] for name, *_ in read}, step.slot)
    return replace(fewer, uses=frozenset((slots[name], *rest) for name, *rest in read))


def _read_first(steps: Sequence[Step]) -> tuple[Live, set[str]]:
    """What steps may read before they have written it, and the slots that they are sure to write."""
    read: set[Use] = set()
    written: set[str] = set()
    for step in steps:
        inner, sure = _read_first(step.steps)
        if step.slot or step.acts or step.steps:
            read.update(use for use in step.uses | inner if use[0] not in written)
        if step.when is None:
            written |= {step.slot, *sure}
    return frozenset(read), written


def _in_order(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from _in_order(step.steps)


def _most_forks(steps: Sequence[Step]) -> int:
    return sum(step.forks + _most_forks(step.steps) * (_FORKS_IN_A_STAGE + 1 if step.loops else 1) for step in steps)
