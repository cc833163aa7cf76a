"""Compiled steps, the frame that they run in, and the limit on their work."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.errors import TooBig

MAX_WORK = 250_000
"""For one action, with its hooks. A plain step counts about 1."""
MAX_PASSES = 1_000
MAX_DEPTH = 20
"""Of repeats and calls, one inside another."""

# A frame's own slots. No name in a file has brackets.
RULES, STORY, METER, RETRIES = "(rules)", "(story)", "(meter)", "(retries)"
OUTCOME, PASSES, REPLACING = "(outcome)", "(passes)", "(replacing)"


class Frame(dict[str, Any]):
    """One run of an action: its inputs, and what each step has given, by slot. An empty slot is null.

    No rule calls itself, so each name in each rule has a slot of its own.
    """

    __slots__ = ()

    def __missing__(self, slot: str) -> None:
        return None


Read = Callable[[Frame], Any]
Use = tuple[str, ...]
"""A slot, and then any fields within it."""


class Step(Struct, frozen=True, kw_only=True):
    """While or if `when` holds, it runs `steps`, or else calls `do` and keeps the result in `slot`."""

    do: Read | None = None
    begin: Read | None = None
    """For a game's rule that is in stages: `do`, as far as the end of the first."""
    slot: str = ""
    when: Read | None = None
    steps: tuple["Step", ...] = ()
    loops: bool = False
    uses: frozenset[Use] = frozenset()
    """What `do` and `when` read."""
    acts: bool = False
    """It matters to the odds even if nothing reads its slot."""
    forks: bool = False
    """Dice or a choice decide what it does."""
    few: bool = False
    """Its result is a flag or a word, so many rolls may give the same one."""
    gathers: tuple[type, Mapping[str, str]] | None = None
    """It only makes this struct, of these slots."""
    size: int = 1
    """Its work, with each repeat's steps taken once."""
    repeated: int = 0
    """The further work of its repeats, as far as their numbers are written out."""
    depth: int = 0


def block(steps: Sequence[Step], *, repeated: int = 0, **more: Any) -> Step:
    """Some steps as one."""
    size = 1 + sum(step.size for step in steps)
    repeated += sum(step.repeated for step in steps)
    if size + repeated > MAX_WORK:
        raise too_much_work()
    depth = max((step.depth for step in steps), default=0)
    return Step(steps=tuple(steps), size=size, repeated=repeated, depth=depth, **more)


def gathering(struct: type, slots: Mapping[str, str], slot: str) -> Step:
    """The step that makes an outcome from `as` names."""
    pairs = tuple(slots.items())
    return Step(
        do=lambda frame: struct(**{name: frame[each] for name, each in pairs}),
        slot=slot,
        uses=frozenset((each,) for each in slots.values()),
        gathers=(struct, slots),
    )


def run(steps: Sequence[Step], frame: Frame) -> None:
    for step in steps:
        if step.when is None or step.when(frame):
            if step.do is not None:
                frame[step.slot] = step.do(frame)
                continue
            run(step.steps, frame)
            while step.loops and step.when(frame):  # type: ignore[misc]
                run(step.steps, frame)


class Meter:
    """The work of one action so far. Any house rule that it plays shares it."""

    spent = 0


def spend(frame: Frame, work: int) -> None:
    meter = frame[METER] = frame[METER] or vars(frame[RULES]).get("_meter") or Meter()
    meter.spent += work
    if meter.spent > MAX_WORK:
        raise too_much_work()
    if budget := getattr(frame[RULES].dice, "budget", None):  # it is one of many runs, for odds or to try an option
        budget.spend(work / 10)


def too_much_work() -> TooBig:
    return TooBig(f"One action can do at most {MAX_WORK:,} steps' worth of work. Repeat or call fewer of them.")
