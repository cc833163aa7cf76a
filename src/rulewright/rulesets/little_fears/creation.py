"""Making a kid, and growing up."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Generic, TypedDict, Unpack, cast

from rulewright import About, NotAllowed, Record, Ruleset, action
from rulewright.common.words import counted, plain

from .options import SharedOptions
from .shared_rules import K
from .sheets import STATS, Count, Negatives, Positives, Rating, Stat, Threat, innocence_at

StartingFear = Annotated[Count, About("Fear taken for extra Playaround Points.")]


class Purchases(TypedDict, total=False):
    """What Playaround Points buy."""

    hands: Rating
    feet: Rating
    muscle: Rating
    smarts: Rating
    spirit: Rating
    positive: Positives
    negative: Negatives


class Creation(Ruleset, Generic[K]):
    options: SharedOptions

    @abstractmethod
    def starting_points(self, age: int) -> int:
        """A new kid's Playaround Points."""

    @abstractmethod
    def over_cap(self, kid: K, stat: Stat) -> str | None:
        """Why a stat is higher than it can be bought, if it is."""

    def sheet_defaults(self, kind: type[Record], given: Mapping[str, Any]) -> dict[str, Any]:
        """Stats start level, and Innocence falls with age."""
        if issubclass(kind, Threat):
            return {}
        stats: dict[str, Any] = dict.fromkeys(STATS, self.options.starting_stat)
        return stats | {"innocence": innocence_at(given["age"], self.options.innocence_at_birth)}

    def cost(self, kid: K) -> int:
        """Stats and Positive Qualities cost Playaround Points, and Negative Qualities give them."""
        options = self.options
        raised = sum(kid.stat(stat) - options.starting_stat for stat in STATS)
        qualities = len(kid.positive) * options.positive_cost - len(kid.negative) * options.negative_refund
        return raised * options.stat_cost + qualities

    def limits_broken(self, kid: K) -> list[str]:
        """A new kid is of a certain age, with no stat over its cap."""
        broken = [why for stat in STATS if (why := self.over_cap(kid, stat))]
        if not self.options.youngest <= kid.age <= self.options.oldest:
            broken.insert(0, f"A new kid is {self.options.youngest} to {self.options.oldest}, not {kid.age}.")
        return broken

    def make_kid(self, id: str, fields: Mapping[str, Any], extra_points: int = 0) -> K:
        """Check a new kid against the limits, and keep the points that she didn't spend."""
        kid = cast(K, self.sheet(id, **fields))
        if broken := self.limits_broken(kid):
            raise NotAllowed(" ".join(broken))
        if kid.fear > self.options.max_starting_fear:
            raise NotAllowed(f"A new kid takes at most {self.options.max_starting_fear} Fear, not {kid.fear}.")
        kid.points = self.starting_points(kid.age) + kid.fear * self.options.points_per_fear + extra_points
        self.pay(kid, self.cost(kid))
        return self.records.add(kid)

    def pay(self, kid: K, price: int) -> None:
        """She can't spend points that she doesn't have."""
        has = counted(kid.points, "Playaround Point")
        if price > kid.points:
            raise NotAllowed(f"{kid.name} has {has}, and that costs {price}: {price - kid.points} too many.")
        kid.points -= price
        change = f"− {price} spent" if price >= 0 else f"+ {-price} back"
        self.tell(f"{kid.name} has {has} {change} = {kid.points} left.")

    def creation_warnings(self, sheet: K | Threat) -> list[str]:
        if isinstance(sheet, Threat):
            return []
        fear = min(sheet.fear, self.options.max_starting_fear)
        most = self.starting_points(sheet.age) + self.most_traded(fear)
        spent = self.cost(sheet)
        overspent = [f"The choices cost {spent} Playaround Points, and a new kid has {most}."] if spent > most else []
        return self.limits_broken(sheet) + overspent

    def most_traded(self, fear: int) -> int:
        """The most points that a new kid with this much Fear can have traded for."""
        return fear * self.options.points_per_fear

    @action
    def birthday(
        self, kid: K, *, keep_innocence: Annotated[bool, About("Give up the new point to keep her Innocence.")] = False
    ) -> None:
        """Grow a year older, losing an Innocence and gaining a Playaround Point."""
        kid.age += 1
        if not keep_innocence:
            kid.innocence = max(0, kid.innocence - self.options.birthday_innocence)
            kid.points += self.options.birthday_points
        elif kid.innocence == 0:
            raise NotAllowed(f"{kid.name} has no Innocence left to keep.")
        else:
            self.needs_approval("keeping her Innocence")

    @action(label="Spend points")
    def spend(self, kid: K, **choices: Unpack[Purchases]) -> None:
        """Spend or move Playaround Points, by giving the new value of each stat or list that changes."""
        before = type(kid)(age=kid.age, **{name: getattr(kid, name) for name in Purchases.__annotations__})
        for name, value in choices.items():
            setattr(kid, name, value)
        self.validate(kid)
        for stat in STATS:
            if kid.stat(stat) > before.stat(stat) and (why := self.over_cap(kid, stat)):
                raise NotAllowed(why)
        self.pay(kid, self.cost(kid) - self.cost(before))
        if self.moves_old_choices(before, kid):
            self.needs_approval("moving earlier choices")

    def moves_old_choices(self, before: K, after: K) -> bool:
        """Lowering a stat, dropping a Quality or adding a Negative one is for the GM to approve."""
        lowered = any(after.stat(stat) < before.stat(stat) for stat in STATS)
        dropped = set(map(plain, before.positive)) - set(map(plain, after.positive))
        return lowered or bool(dropped) or set(map(plain, before.negative)) != set(map(plain, after.negative))
