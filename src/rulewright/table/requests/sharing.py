"""Who rolls each pool, and who makes each choice, when several people share one action."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.core.run.choices import Answers, Choice, Chooser, NeedChoice, Option
from rulewright.dice.rollers import Entered, Random, Roller
from rulewright.dice.source import NeedDice, Pool
from rulewright.table.records import Request
from rulewright.table.transaction import Transaction


class SomeoneElses(NeedDice):
    """The rule has reached a pool that another person must roll."""


class SharedDice(Roller):
    """Hands each pool to its owner. This person's use `own`, and the GM's may roll themselves.

    Real or seeded dice may begin with the faces of `repeated` pools. For someone who rolls `blind`,
    the computer rolls whatever she lacks, since being asked for more would tell her how it went.
    """

    def __init__(
        self,
        tx: Transaction,
        request: Request,
        own: Roller,
        repeated: Sequence[Pool] = (),
        *,
        blind: bool = False,
        rolling: Collection[str] | None = None,
    ) -> None:
        """When the GM lets a held request go on, `own` rolls for the people who were `rolling`, and for no others."""
        super().__init__()
        self._state, self._request, self._own, self._blind = tx.state, request, own, blind
        self._repeated = repeated
        if rolling is not None:
            self._present = set(rolling)
        else:
            self._present = {"", tx.state.owner(request.sheet)} if tx.actor.gm else {tx.actor.id}
        self._rolls_all = tx.actor.gm and not request.shared and rolling is None
        self._asks_all = rolling is not None and not request.shared and not rolling
        self._gm_rolls = request.real_dice or tx.state.settings.gm_rolls
        self._computer = Random()
        self.has_rolled = False
        """Whether the computer has rolled any dice in this try."""
        self.mistake: RulewrightError | None = None
        """What was wrong with the real dice, which is no fault of the rule's."""

    @property
    def by_computer(self) -> list[str]:
        """The people for whom the computer is rolling, by their own choice."""
        return [] if isinstance(self._own, Entered) else sorted(self._present)

    def without_real_dice(self) -> "SharedDice":
        """The same, but stopping at the first real dice that it would take."""
        other = copy(self)
        other._repeated, other._own = (), Entered([]) if isinstance(self._own, Entered) else self._own
        return other

    def start(self) -> None:
        self._own.start()
        for pool in self._repeated:
            with suppress(RulewrightError):
                self._own.fill(replace(pool, faces=()))

    def fill(self, pool: Pool) -> None:
        owner, request = self._state.owner(pool.who), self._request
        if self._rolls_all or owner in self._present:
            self._fill_own(pool)
        elif self._rolls_itself(owner, request):
            self._computer.fill(pool)
        else:
            raise SomeoneElses(pool, pool.count)
        self.has_rolled |= not pool.entered

    def finish(self) -> None:
        if not self._blind and not self._repeated:
            try:
                self._own.finish()
            except Invalid as error:
                self.mistake = error
                raise

    def _rolls_itself(self, owner: str, request: Request) -> bool:
        if self._asks_all:
            return False
        if not owner:
            return not self._gm_rolls
        had_her_turn = any(self._state.owner(pool.who) == owner for pool in request.pools)
        return not request.shared or (request.secret and had_her_turn)

    def _fill_own(self, pool: Pool) -> None:
        try:
            self._own.fill(pool)
        except RulewrightError as error:
            if not self._blind:
                self.mistake = None if isinstance(error, NeedDice) else error
                raise
            pool.entered = bool(pool.faces)
            self._computer.fill(pool)


class SharedChoices(Chooser):
    """This person's answers, for the choices that are hers. The GM may answer for anyone."""

    def __init__(self, tx: Transaction, request: Request, answers: Sequence[Any], dice: SharedDice) -> None:
        self._tx, self._secret, self._answers, self._dice = tx, request.secret, Answers(answers), dice
        self.refusal: Invalid | None = None
        """Why an answer would not do, held back until the dice before it are saved."""
        self.mistake: Invalid | None = None
        """The same, where there are no dice to save."""

    def start(self) -> None:
        self._answers.start()

    def answer(self, choice: Choice) -> Option:
        if not self._tx.actor.gm and (self._secret or not self._tx.controls(choice.who)):
            raise NeedChoice(choice)
        try:
            return self._answers.answer(choice)
        except Invalid as error:
            if not self._dice.has_rolled or self._tx.seeded:
                self.mistake = error
                raise
            self.refusal = error
            raise NeedChoice(choice) from None
