"""Well-known ways to read a pool, each written as a designer would."""

import rulewright as rw

ABILITY = rw.Die("Ability", ("", "hit", "hit", "hit hit", "edge", "edge", "hit edge", "edge edge"))
MASTERY = rw.Die(
    "Mastery",
    ("", *["hit", "hit hit", "edge edge"] * 2, "edge", *["hit edge"] * 3, "hit glory"),
)
OBSTACLE = rw.Die("Obstacle", ("", "miss", "miss miss", "snag", "snag", "snag", "snag snag", "miss snag"))
PERIL = rw.Die("Peril", ("", *["miss", "miss miss", "snag", "miss snag", "snag snag"] * 2, "miss ruin"))


class Side(rw.Sheet, kw_only=True):
    troops: int = 0


class Pair(rw.Outcome):
    first: int
    second: int


class Pools(rw.Ruleset):
    name = "pools"
    kinds = (Side,)

    @rw.action
    def top_two(self) -> Pair:
        """The two highest of twelve dice."""
        return Pair(*self.dice.faces(12, 6, None, "Pool", keep=2))

    @rw.action
    def successes_and_ones(self) -> Pair:
        """How many of thirty dice succeed, and how many show 1."""
        return Pair(*self.dice.counts(30, 10, (range(7, 11), 1), None, "Pool"))

    @rw.action
    def symbols(self) -> Pair:
        """Misses cancel hits, and snags cancel edges."""
        found = self.dice.symbols({ABILITY: 2, MASTERY: 3, OBSTACLE: 2, PERIL: 2}, None, "Pool")
        return Pair(found["hit"] - found["miss"], found["edge"] - found["snag"])

    @rw.action
    def battle(self, attacker: Side, defender: Side) -> None:
        """Up to three dice against up to two, highest against highest. The defender wins ties."""
        attack = self.dice.faces(min(attacker.troops, 3), 6, attacker, "Attack", keep=2)
        defence = self.dice.faces(min(defender.troops, 2), 6, defender, "Defence")
        for ours, theirs in zip(attack, defence, strict=False):
            if ours > theirs:
                defender.troops -= 1
            else:
                attacker.troops -= 1
