"""An action that is played by steps: the file's own, or one of the game's with hooks around it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from functools import partial, wraps
from inspect import unwrap
from typing import Any

from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Outcome
from rulewright.core.run.stages import whole
from rulewright.house_rules.steps.playing import Inputs
from rulewright.house_rules.steps.retrying import Retries
from rulewright.house_rules.steps.running import OUTCOME, RULES, STORY, Frame, Step, block, run, spend
from rulewright.house_rules.steps.staging import Staged
from rulewright.house_rules.steps.telling import Story


class Program(Action):
    """It is described as another action is, and its `body` leaves the outcome in the frame."""

    def __init__(
        self,
        described: Action,
        body: Step,
        *,
        replaces: Action | None = None,
        before: Sequence[Step] = (),
        after: Sequence[Step] = (),
        retries: bool = False,
    ) -> None:
        vars(self).update(vars(described))
        self.body, self.replaces, self._retries = body, replaces, retries
        self._steps = block([*before, Step(do=self._retriable, size=body.size) if retries else body, *after])
        self._inputs, self._in_order = Inputs(described), described.positional
        self._staged: dict[tuple[str, ...] | None, Staged] = {}

        @wraps(described.function)
        def function(rules: Any, /, *args: Any, **arguments: Any) -> Any:
            return self._play(rules, dict(zip(self._in_order, args, strict=False)) | arguments)

        self.function = function

    def bound(
        self, rules: Any, arguments: Mapping[str, Any], wanted: Collection[str] | None = None
    ) -> Callable[[], Any]:
        if self._retries:  # which goes back to a point that no later stage would know
            return super().bound(rules, arguments)
        if (key := None if wanted is None else tuple(wanted)) not in self._staged:
            self._staged[key] = Staged(self.name, [self._steps], wanted)
        staged, other = self._staged[key], copy(self)
        other.function = lambda rules, /, **arguments: staged.play(self._frame(rules, arguments))
        if arguments.keys() - self.parameters.keys():  # some inputs are dice
            return Action.bound(other, rules, arguments)
        start = self._frame(rules, arguments)
        return lambda: staged.play(Frame(start))

    def _frame(self, rules: Any, arguments: Mapping[str, Any]) -> Frame:
        return Frame({**self._inputs.defaults, **self._inputs.flat(arguments), RULES: rules})

    def _play(self, rules: Any, arguments: dict[str, Any]) -> Any:
        if self.replaces and self.name in vars(rules).get("_replacing", ()):
            own = {name: value for name, value in arguments.items() if name in self.replaces.parameters}
            return whole(self.replaces.function, rules, **own)
        frame, steps = self._frame(rules, arguments), self.body if "_hooks_off" in vars(rules) else self._steps
        story = frame[STORY] = Story() if rules.records.journal is not None else None
        spend(frame, steps.size)
        run([steps], frame)
        outcome = frame[OUTCOME]
        if story is not None and isinstance(outcome, Outcome):
            vars(outcome)["story"] = story.told
        elif story is not None:
            for text in filter(None, (part() for part in story.parts)):
                rules.tell(text)
        return outcome

    def _retriable(self, frame: Frame) -> None:
        Retries(frame, self.body)


def hooked(action: Action, before: Sequence[Step], after: Sequence[Step], *, retries: bool) -> Program:
    """The action with hooks around it. It has them too when one of the game's other rules calls it."""
    body, replaces = (action.body, action.replaces) if isinstance(action, Program) else (_games_own(action), None)
    return Program(action, body, replaces=replaces, before=before, after=after, retries=retries)


def _games_own(action: Action) -> Step:
    inputs, function, names = Inputs(action), partial(whole, action.function), tuple(action.inputs)

    def play(frame: Frame) -> Any:
        outcome = function(frame[RULES], **inputs.arguments({name: frame[name] for name in names}))
        if frame[STORY] is not None and isinstance(outcome, Outcome):
            frame[STORY].parts.append(outcome.story)
        return outcome

    def begin(frame: Frame) -> Any:
        return action.function(frame[RULES], **inputs.arguments({name: frame[name] for name in names}))

    # Played either way, it has the same odds. Looking for stages would only slow the many rules that have none.
    staged = "then" in unwrap(action.function).__code__.co_names
    uses = frozenset((name,) for name in names)
    return Step(do=play, begin=begin if staged else None, slot=OUTCOME, uses=uses, acts=True, forks=True, size=10)
