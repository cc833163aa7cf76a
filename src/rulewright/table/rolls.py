"""Free rolls of dice notation, which change no sheet."""

from msgspec.structs import replace

from rulewright.common.errors import TooBig
from rulewright.core.outcomes import Outcome
from rulewright.dice.rollers import Roller
from rulewright.dice.source import Pool
from rulewright.store import Entry
from rulewright.table.transaction import Transaction

MAX_PLAYERS_DICE = 2_000
"""In one roll, with its rerolls and explosions. Everyone else waits while it is made."""


class _Limited(Roller):
    """A player's dice."""

    def __init__(self, dice: Roller) -> None:
        super().__init__()
        self._dice, self._left = dice, MAX_PLAYERS_DICE

    def start(self) -> None:
        self._dice.start()

    def fill(self, pool: Pool) -> None:
        self._left -= pool.count
        if self._left < 0:
            raise TooBig(f"A player rolls at most {MAX_PLAYERS_DICE:,} dice at once. Roll fewer, or ask the GM.")
        self._dice.fill(pool)

    def finish(self) -> None:
        self._dice.finish()


def roll(tx: Transaction, text: str, dice: Roller, explode_limit: int, *, secret: bool = False) -> Entry:
    """Roll dice notation, and log it."""
    if secret:
        tx.gm_only("roll in secret")
    dice = dice if tx.actor.gm else _Limited(dice)
    outcome = roll_notation(text, dice, explode_limit)
    pools = [replace(pool, faces=()) if pool.count > 1_000 else pool for pool in dice.pools[:1_000]]
    told = {"story": outcome.story(), "outcome": outcome.to_json()}
    return tx.log("roll", args={"notation": text}, pools=pools, secret=secret, **told)


def roll_notation(text: str, dice: Roller, explode_limit: int) -> Outcome:
    from rulewright import notation  # most commands roll none

    dice.start()
    outcome = notation.roll(text, dice, explode_limit=explode_limit)
    dice.finish()
    return outcome
