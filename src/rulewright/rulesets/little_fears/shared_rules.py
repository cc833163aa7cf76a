"""The rules that both editions share: Qualities, health, Fear and Innocence."""

from typing import Annotated, Generic, TypeVar

from rulewright import About, Invalid, NotAllowed, Ruleset, action, derived
from rulewright.common.words import hint, plain, quoted

from .options import HealthRow, SharedOptions
from .outcomes import AnyQuiz, Belief, Boxed, Modifier, Roll, TableRoll
from .sheets import NO_EDGE, AnyKid, Edge, Stat, Threat

K = TypeVar("K", bound=AnyKid)

Feeling = Annotated[str, About(among=lambda rules, _: [row.feeling for row in rules.options.health_rows])]
HealthBoxes = Annotated[int, About("How many health boxes.", low=1)]
GrownUp = Annotated[int | None, About("The bare stat of a grown-up or monster.", low=0, high=20, gm=True)]
OpponentStat = Annotated[Stat | None, About("The default is the same stat.")]


class SharedRules(Ruleset, Generic[K]):
    options: SharedOptions

    def validate(self, sheet: K) -> None:
        names = sheet.positive + sheet.negative
        if len(names) > 1 and len({plain(name) for name in names}) < len(names):
            twice = next(name for index, name in enumerate(names) if plain(name) in map(plain, names[:index]))
            raise Invalid(f"{sheet.name} lists the Quality {quoted(twice)} twice. Name each one once.")

    # Qualities

    def modifiers(self, kid: K | Threat | None, edge: Edge) -> tuple[Modifier, ...]:
        """Each Quality that applies counts once, beside whatever else the GM grants."""
        if edge is NO_EDGE:
            return ()
        found: list[Modifier] = []
        for name in edge.qualities:
            if (quality := self.quality(kid, name)) not in found:
                found.append(quality)
        for dice in (edge.positive, -edge.negative):
            if dice:
                found.append(Modifier("from the GM", dice))
        return tuple(found)

    def quality(self, kid: K | Threat | None, name: str) -> Modifier:
        """A Positive Quality adds a positive, and a Negative Quality a negative."""
        if kid is None or isinstance(kid, Threat):
            raise Invalid("Only an opponent who is a kid has Qualities. Give a rating positives or negatives instead.")
        for qualities, dice in ((kid.positive, 1), (kid.negative, -1)):
            for quality in qualities:
                if plain(quality) == plain(name):
                    return Modifier(quality, dice)
        raise Invalid(f"{kid.name} has no Quality {quoted(name)}. {hint(name, kid.positive + kid.negative)}")

    def keep_die(
        self, kid: K | Threat | None, modifiers: tuple[Modifier, ...], purpose: str, *, low_is_best: bool = False
    ) -> int:
        """Positives and negatives cancel. Each one left adds a die, and she keeps the best or the worst."""
        net = sum([modifier.dice for modifier in modifiers]) if modifiers else 0
        keep = self.dice.highest if (net > 0) != low_is_best else self.dice.lowest
        return keep(1 + abs(net), self.options.die, kid, purpose)

    def check_sides(self, kid: K, opponent: K | Threat | None, rating: int | None, opponent_stat: Stat | None) -> None:
        """A Test is against another kid, a threat, or the bare rating of a grown-up or monster."""
        if opponent is None and rating is None:
            raise Invalid("A Test needs an opponent. Choose who it is against.")
        if opponent is not None and rating is not None:
            raise Invalid("A Test is against an opponent or against a rating, not both.")
        if opponent is kid:
            raise Invalid(f"{kid.name} can't be on both sides of a Test. Choose another opponent.")
        if not isinstance(opponent, AnyKid) and opponent_stat is not None:
            raise Invalid("A rating is already the opponent's stat. Choose a stat only for an opponent who is a kid.")

    def roll_rating(self, threat: Threat | None, rating: int, modifiers: tuple[Modifier, ...]) -> Roll:
        """The side of a Test that is not a kid: a threat, or a bare rating."""
        kept = self.keep_die(threat, modifiers, "Test" if threat else "Test, for the opponent")
        name, rating = (threat.name, threat.rating) if threat else ("the opponent", rating)
        return Roll(name, "rating", rating, kept, modifiers)

    # Health

    def row_width(self, kid: K) -> int:
        """A health row has as many boxes as her Muscle, up to any maximum."""
        widest = self.options.max_row_width
        return kid.muscle if widest is None or kid.muscle < widest else widest

    def health_row(self, kid: K) -> int:
        """She feels as the row of her last filled box says. Rows count from 0."""
        if kid.damage == 0:
            return 0
        return min((kid.damage - 1) // self.row_width(kid), len(self.options.health_rows) - 1)

    def health(self, kid: K) -> HealthRow:
        return self.options.health_rows[self.health_row(kid)]

    @derived
    def boxes(self, kid: K) -> Annotated[int, About(label="Health boxes")]:
        """Her health boxes in all."""
        return self.row_width(kid) * len(self.options.health_rows)

    @derived
    def feeling(self, kid: K) -> Feeling:
        """How she feels."""
        return self.health(kid).feeling

    @derived
    def penalty(self, kid: K) -> int:
        """How much her hurts hinder her."""
        return self.health(kid).penalty

    @action(gm=True)
    def hurt(self, kid: K | Threat, boxes: HealthBoxes) -> Boxed:
        """Fill health boxes, up to the last one."""
        track = kid.max_health if isinstance(kid, Threat) else self.boxes(kid)
        if track is None:
            raise NotAllowed(f"{kid.name} has no health boxes. Give it some, or say what happens.")
        filled = max(0, min(boxes, track - kid.damage))
        kid.damage += filled
        if kid.damage >= track and not isinstance(kid, Threat):
            self.tell(f"{kid.name}'s health track is full: the GM says what follows.")
        return Boxed(kid.name, filled)

    @action(gm=True)
    def heal(self, kid: K | Threat, boxes: HealthBoxes) -> Boxed:
        """Clear health boxes."""
        cleared = min(boxes, kid.damage)
        kid.damage -= cleared
        return Boxed(kid.name, -cleared)

    # Fear and Innocence

    def gain_fear(self, kid: K, fear: int) -> int:
        """Raise her Fear, but not past the limit. Gives what it really rose by."""
        if not fear:
            return 0
        gained = max(0, min(fear, self.options.fear_limit - kid.fear))
        kid.fear += gained
        if kid.fear >= self.options.fear_limit:
            self.tell(f"{kid.name}'s Fear is at its limit: the GM says what follows.")
        return gained

    def roll_fear_table(self, kid: K, ticks: int = 0) -> TableRoll:
        """Roll on the Fear table, adding any ticks. Past the last row is the last row."""
        table = self.options.fear_table
        die = self.dice.die(len(table), kid, "Fear table")
        row = min(die + ticks, len(table))
        found = table[row - 1]
        return TableRoll(die, ticks, row, found.reaction, found.text, self.gain_fear(kid, found.fear))

    def belief_modifiers(self, kid: K, edge: Edge) -> tuple[Modifier, ...]:
        """Belief takes some Innocence, and comes easier just after a failed Fear check."""
        modifiers = self.modifiers(kid, edge)
        if kid.innocence == 0:
            raise NotAllowed(f"{kid.name} has no Innocence left to believe with.")
        if kid.just_failed_fear and self.options.belief_bonus:
            return (*modifiers, Modifier("just frightened", self.options.belief_bonus))
        return modifiers

    def settle_belief(self, kid: K, quiz: AnyQuiz) -> Belief:
        """Failed Belief fills an Innocence box."""
        kid.just_failed_fear = False
        lost = self.fill_innocence_box(kid) if quiz.result == "failure" else 0
        return Belief(quiz.result, quiz.kept, quiz.target, lost, quiz)

    def fill_innocence_box(self, kid: K) -> int:
        """The last box costs an Innocence, and clears them all. Gives the Innocence lost."""
        kid.innocence_boxes += 1
        if kid.innocence_boxes < self.options.boxes_per_innocence:
            return 0
        kid.innocence_boxes = 0
        kid.innocence -= 1
        self.tell(f"{kid.name}'s last Innocence box is filled, which costs an Innocence.")
        return 1
