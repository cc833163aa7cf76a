"""The outcome of each action, and its narration."""

from typing import Annotated, Literal

from msgspec import Struct

from rulewright import About, Outcome
from rulewright.common.words import counted, in_inches, listed

from .sheets import Hazard


def _successes(number: int) -> str:
    return counted(number, "success", "successes")


def _dice(number: int) -> str:
    return counted(number, "die", "dice") if number else "no dice (the lowest of a pair)"


def _fallen(figures: int, mob: bool) -> str:
    return f", and {counted(figures, 'figure falls', 'figures fall')}" if mob and figures else ""


class ItemRoll(Struct, frozen=True):
    """What an item did in a roll. `bonus` is what it had before."""

    name: str
    bonus: int | None
    successes: int
    worn: int


Worn = Annotated[int, About("How far the item's bonus fell.")]


def _pools(dice: int, item: ItemRoll | None) -> str:
    if item is None or not item.bonus:
        return _dice(dice)
    return f"{_dice(dice)} and {item.bonus} for the {item.name}" if dice else f"{_dice(item.bonus)} for the {item.name}"


def _wear(item: ItemRoll | None, *, numbers: bool = True) -> str:
    if item is None or item.bonus is None or not item.worn:
        return ""
    wears = f"wears to +{item.bonus - item.worn}" if numbers else "wears"
    return f" The {item.name} {'breaks' if item.worn > item.bonus else wears}."


class Check(Outcome):
    """A plain roll."""

    successes: int
    who: str
    stat: str
    dice: int
    worn: Worn = 0
    item: ItemRoll | None = None

    def story(self) -> str:
        rolled = f"{_pools(self.dice, self.item)}: {_successes(self.successes)}"
        return f"{self.who}, {self.stat.title()}, {rolled}.{_wear(self.item)}"

    def gist(self) -> str:
        return f"{self.who}: {_successes(self.successes)}."


class ReactionRoll(Struct, frozen=True):
    """The dice of a Reaction Check: how many figures passed, and how many successes they lacked in all."""

    dice: int
    successes: int
    passed: int
    failed_by: int


class Reaction(Outcome, kw_only=True):
    """A Reaction Check. One that does damage has `failed_by`; one that doesn't has `passed` and `failed`."""

    result: Annotated[Literal["success", "failure", "both"], About(labels=(("both", "Partial pass"),))]
    successes: int
    difficulty: int
    passed: int | None = None
    failed: int | None = None
    failed_by: int | None = None
    damage: int = 0
    figures_lost: int = 0
    effects: tuple[str, ...] = ()
    who: str
    dice: int
    figures: int
    check: Hazard
    hazard: Annotated[str | None, About("The name of the hazard, if it was one.")] = None
    split_into: Annotated[str | None, About("The id of the mob made of those who failed.")] = None
    worn: Worn = 0
    item: ItemRoll | None = None

    def story(self) -> str:
        rolled = f"{self.check.stat.title()}, {_pools(self.dice, self.item)}: {_successes(self.successes)}"
        return f"{self.who}{self._against()}, {rolled}{self._arithmetic()}.{self._effects()}{_wear(self.item)}"

    def _against(self) -> str:
        return f" against {self.hazard[0].upper()}{self.hazard[1:].replace('_', ' ')}" if self.hazard else ""

    def _effects(self) -> str:
        check = self.check
        on_success = f" On success: {check.on_success}." if check.on_success and self.result != "failure" else ""
        on_failure = f" On failure: {check.on_failure}." if check.on_failure and self.result != "success" else ""
        return on_success + on_failure

    def _arithmetic(self) -> str:
        if not self.check.increment and self.figures > 1:
            return f", needs {self.difficulty} for each figure: {self.passed} of {self.figures} pass"
        each = f"{self.difficulty // self.figures} × {self.figures} figures = " if self.figures > 1 else ""
        if not self.damage:
            return f", needs {each}{self.difficulty}: {'passes' if self.result == 'success' else 'fails'}"
        harm = f"{self.failed_by} × DI {self.check.increment} = {self.damage} damage"
        fallen = _fallen(self.figures_lost, mob=max(self.figures, self.figures_lost) > 1)
        return f", needs {each}{self.difficulty}: fails by {harm}{fallen}"

    def gist(self) -> str:
        verdict = {"success": "passes", "failure": "fails", "both": "partly passes"}[self.result]
        return f"{self.who} {verdict} a {self.check.stat.title()} Reaction Check{self._against()}.{self._effects()}"


class PowerUsed(Outcome):
    """A power, and each target's Reaction Check."""

    who: str
    power: str
    reactions: dict[str, Reaction]
    text: str = ""
    on: Annotated[tuple[str, ...], About("The names of its targets, if they make no check.", high=10_000)] = ()

    def story(self) -> str:
        return "\n".join([f"{self._uses()} {self.text}".strip(), *(each.story() for each in self.reactions.values())])

    def gist(self) -> str:
        return "\n".join([self._uses(), *(each.gist() for each in self.reactions.values())])

    def _uses(self) -> str:
        return f"{self.who} uses {self.power}{f' on {listed(self.on)}' if self.on else ''}."

    def by_sheet(self) -> dict[str, Reaction]:
        return self.reactions


class Moved(Outcome):
    """A move, and the Reaction Check of each one that it swept over."""

    distance: float
    left: Annotated[float | None, About("The inches left in this turn. Outside an encounter there is no limit.")]
    who: str
    ran: bool
    reactions: dict[str, Reaction]

    def story(self) -> str:
        left = "" if self.left is None else f", with {self.left:g} left"
        return "\n".join([f"{_goes(self)}{left}.", *(each.story() for each in self.reactions.values())])

    def gist(self) -> str:
        return "\n".join([f"{_goes(self)}.", *(each.gist() for each in self.reactions.values())])


def _goes(move: "Moved | Approach") -> str:
    return f"{move.who} {'runs' if move.ran else 'moves'} {in_inches(move.distance)}"


class Approach(Outcome):
    """A turn's way towards a foe."""

    distance: float
    gap: Annotated[float, About("The inches that are still between them.")]
    ran: bool
    who: str
    foe: str

    def story(self) -> str:
        if not self.distance:
            return f"{self.who} stays {in_inches(self.gap)} from {self.foe}."
        return f"{_goes(self)}, to {self.gap:g} from {self.foe}."

    def gist(self) -> str:
        return self.story()


class Treatment(Outcome):
    """A try at closing a wound."""

    successes: int
    before: int
    after: int
    who: str

    def story(self) -> str:
        now = "gone" if not self.after else f"D{self.after}" if self.successes else f"still D{self.after}"
        rolled = f"{_dice(self.before)}: {_successes(self.successes)}"
        return f"{self.who} treats a D{self.before} wound, {rolled}, so it is {now}."

    def gist(self) -> str:
        return f"{self.who} treats a wound."


class Harm(Outcome):
    """Damage taken: the rule's full figure, even past the last of the Health."""

    damage: int
    figures_lost: int
    who: str
    mob: bool

    def story(self) -> str:
        return f"{self.who} takes {self.damage} damage{_fallen(self.figures_lost, self.mob)}."

    def gist(self) -> str:
        return f"{self.who} takes damage."


class TurnEnd(Outcome):
    """The end of a turn, and the bleeding that comes with it."""

    damage: int
    who: str
    was_down: Annotated[bool, About("It had no Health for its wounds to take.")] = False

    def story(self) -> str:
        if self.was_down:
            return f"{self.who} is down, with no Health left to lose."
        return f"{self.who} ends the turn{f', and bleeds for {self.damage}' if self.damage else ''}."

    def gist(self) -> str:
        return self.story() if self.was_down else f"{self.who} ends the turn{', bleeding' if self.damage else ''}."


class Strike(Outcome):
    """An attack."""

    successes: int
    defense: int
    blocked: int
    damage: int
    figures_lost: int
    who: str
    target: str
    using: str
    stat: str
    dice: int
    mob: bool
    worn: Worn = 0
    item: ItemRoll | None = None

    def story(self) -> str:
        rolled = f"{self._attacks()}, {self.stat.title()}, {_pools(self.dice, self.item)}: {_successes(self.successes)}"
        if not self.successes:
            return f"{rolled}, a miss.{_wear(self.item)} (Attacks are inferred rules.)"
        harm = f"{self.damage} damage{_fallen(self.figures_lost, self.mob)}"
        blocks = f"Defense {self.defense} blocks {self.blocked}: {harm}"
        return f"{rolled}. {blocks}.{_wear(self.item)} (Attacks are inferred rules.)"

    def gist(self) -> str:
        wear = _wear(self.item, numbers=False)
        return f"{self._attacks()}: {self.damage} damage.{wear} (Attacks are inferred rules.)"

    def _attacks(self) -> str:
        return f"{self.who} attacks {self.target}{f' with {self.using}' if self.using else ''}"


class Resistance(Outcome):
    """Hits against Resolve."""

    resolve: int
    blocked: int
    drained: int
    who: str

    def story(self) -> str:
        hits = counted(self.blocked + self.drained, "hit")
        return f"{self.who} resists {hits}. Resolve {self.resolve} blocks {self.blocked}: {self.drained} drained."

    def gist(self) -> str:
        return f"{self.who} resists."


class Control(Outcome):
    """A try at Taking Control. `drained` is the rule's full figure, even past the last of the Willpower."""

    successes: int
    blocked: int
    drained: int
    restored: int
    resolve: int
    who: str
    target: str
    stat: str
    dice: int

    def story(self) -> str:
        rolled = f"{self._tries()}, {self.stat.title()}, {_dice(self.dice)}: {_successes(self.successes)}."
        if not self.successes:
            return rolled
        effect = f"{self.drained} drained" if self.drained else f"{self.restored} restored" if self.restored else ""
        return f"{rolled} Resolve {self.resolve} blocks {self.blocked}: {effect or 'no effect'}."

    def gist(self) -> str:
        obeys = f" {self.target} obeys." if self.restored else ""
        return f"{self._tries()}: {_successes(self.successes)}.{obeys}"

    def _tries(self) -> str:
        return f"{self.who} tries to take control of {self.target}"


class Turn(Outcome):
    """Whose turn it now is. `turn` is null when nobody is left standing."""

    round: int
    turn: str | None
    who: str
    ended: TurnEnd | None = None
    order: tuple[str, ...] = ()

    def story(self) -> str:
        return f"{self.ended.story()} {self._news()}" if self.ended else self._news()

    def gist(self) -> str:
        return f"{self.ended.gist()} {self._news()}" if self.ended else self._news()

    def _news(self) -> str:
        order = f"Initiative: {', '.join(self.order)}. " if self.order else ""
        return f"{order}Round {self.round}: {self.who} to act." if self.turn else "Nobody is left standing."
