"""Who rolls each pool, and who makes each choice, when several people share one action."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.core.choices import Answers, Choice, Chooser, NeedChoice, Option
from rulewright.dice.rollers import Random, Roller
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
        self, tx: Transaction, request: Request, own: Roller, repeated: Sequence[Pool] = (), *, blind: bool = False
    ) -> None:
        super().__init__()
        self._state, self._request, self._own, self._blind = tx.state, request, own, blind
        self._repeated = repeated
        self._present = {"", tx.state.owner(request.sheet)} if tx.actor.gm else {tx.actor.id}
        self._rolls_all = tx.actor.gm and not request.shared
        self._gm_rolls = request.real_dice or tx.state.settings.gm_rolls
        self._computer = Random()
        self.has_rolled = False
        """Whether the computer has rolled any dice in this try."""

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
            self._own.finish()

    def _rolls_itself(self, owner: str, request: Request) -> bool:
        if not owner:
            return not self._gm_rolls
        had_her_turn = any(self._state.owner(pool.who) == owner for pool in request.pools)
        return not request.shared or (request.secret and had_her_turn)

    def _fill_own(self, pool: Pool) -> None:
        try:
            self._own.fill(pool)
        except RulewrightError:
            if not self._blind:
                raise
            pool.entered = bool(pool.faces)
            self._computer.fill(pool)


class SharedChoices(Chooser):
    """This person's answers, for the choices that are hers. The GM may answer for anyone."""

    def __init__(self, tx: Transaction, request: Request, answers: Sequence[Any], dice: SharedDice) -> None:
        self._tx, self._secret, self._answers, self._dice = tx, request.secret, Answers(answers), dice
        self.refusal: Invalid | None = None
        """Why an answer would not do, held back until the dice before it are saved."""

    def start(self) -> None:
        self._answers.start()

    def answer(self, choice: Choice) -> Option:
        if not self._tx.actor.gm and (self._secret or not self._tx.controls(choice.who)):
            raise NeedChoice(choice)
        try:
            return self._answers.answer(choice)
        except Invalid as error:
            if not self._dice.has_rolled or self._tx.seeded:
                raise
            self.refusal = error
            raise NeedChoice(choice) from None
