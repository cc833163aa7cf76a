"""Every number and table in the rules."""

from typing import Annotated, Literal

from msgspec import Struct

from rulewright import About, Name, Options

from .sheets import INNOCENCE_AT_BIRTH, Age, Count, Rating

Limit = Annotated[int, About(low=1, high=999)]
BaseCount = Annotated[Count, About(basis="base")]
Ruled = Annotated[bool, About(basis="ruling")]


class FearRow(Struct, frozen=True):
    """One row of the table that a kid rolls on after failing a Fear check."""

    reaction: Name
    fear: Count = 0
    text: str = ""


class HealthRow(Struct, frozen=True):
    """One row of health boxes."""

    feeling: Name
    penalty: Annotated[int, About(low=0, high=99)] = 0


FearTable = Annotated[tuple[FearRow, ...], About("What a failed Fear check does, by row.", low=1, high=100)]
HealthRows = Annotated[tuple[HealthRow, ...], About("The health rows, with their penalties.", low=1, high=40)]
RowWidth = Annotated[int | None, About("The most boxes in a health row.", low=1, high=99)]
StartingStat = Annotated[Rating, About("What each stat starts at.")]
HighestStat = Annotated[Rating, About("The highest that a stat can be bought.")]
PointsPerYear = Annotated[BaseCount, About("A new kid's Playaround Points for each year of age.")]

FINE, SORE, NOTHING = HealthRow("fine"), HealthRow("sore"), HealthRow("nothing")
BAD, DIZZY = HealthRow("bad", 1), HealthRow("dizzy", 2)


class SharedOptions(Options, frozen=True, kw_only=True):
    die: Annotated[int, About("Sides on the die.", low=2, high=100, basis="base")] = 6
    fear_limit: Annotated[Count, About("Fear gained stops here.", basis="ruling")] = 10
    fear_table: FearTable = (
        FearRow("tremble", text="shaking and lost for words"),
        FearRow("scream", text="screaming, past all comfort"),
        FearRow("flee", text="bolts at full speed"),
        FearRow("accident", text="needs dry clothes"),
        FearRow("faint", text="out cold for a while"),
        FearRow("paralysis", fear=1, text="paralysed"),
    )
    innocence_at_birth: Annotated[Count, About("Innocence starts at this, less age.")] = INNOCENCE_AT_BIRTH
    boxes_per_innocence: Annotated[Limit, About("Failed Belief rolls that cost one Innocence.")] = 10
    belief_bonus: Annotated[Count, About("Positives on Belief just after a failed Fear check.")] = 1
    health_rows: HealthRows = (FINE, SORE, BAD, DIZZY, NOTHING)
    max_row_width: RowWidth = None
    youngest: Annotated[Age, About("The youngest that a new kid can be.", basis="base")] = 6
    oldest: Annotated[Age, About("The oldest that a new kid can be.", basis="base")] = 12
    starting_stat: StartingStat = 2
    highest_stat: HighestStat = 5
    stat_cost: Annotated[BaseCount, About("Playaround Points for a point of a stat.")] = 1
    positive_cost: Annotated[BaseCount, About("Playaround Points for a Positive Quality.")] = 1
    negative_refund: Annotated[BaseCount, About("Playaround Points given for a Negative Quality.")] = 1
    max_starting_fear: Annotated[Count, About("The most Fear that a new kid can take for points.")] = 2
    points_per_fear: Annotated[Count, About("Playaround Points for each Fear taken.", basis="ruling")] = 1
    trade_both: Annotated[Ruled, About("A new kid may take Fear and also give up Innocence.")] = False
    birthday_points: Annotated[Count, About("Playaround Points gained at a birthday.")] = 1
    birthday_innocence: Annotated[Count, About("Innocence lost at a birthday.")] = 1

    def conflicts(self) -> list[str]:
        ranges = (
            ("Youngest", self.youngest, "Oldest", self.oldest),
            ("Starting stat", self.starting_stat, "Highest stat", self.highest_stat),
        )
        return [
            f"{low} is {least}, which is over {high}, {most}. Change one of them, or no kid can be made."
            for low, least, high, most in ranges
            if least > most
        ]


class LF1Options(SharedOptions, frozen=True, kw_only=True):
    quiz_inclusive: Annotated[Ruled, About("A die equal to the target passes too.")] = False
    both_miss_wins: Annotated[Ruled, About("A Test that both sides miss is a tie, which both win.")] = False
    screamer_skips: Annotated[
        Literal["check", "table"], About("What a Screamer doesn't roll: the check, or its table.", basis="ruling")
    ] = "check"
    belief_divisor: Annotated[Limit, About("Belief's target is Innocence divided by this.")] = 2
    starting_points: Annotated[BaseCount, About("A new kid's Playaround Points.")] = 6
    points_per_year: PointsPerYear = 0
    starting_soul: Annotated[Count, About("A new kid's Soul.")] = 10


class LF2Options(SharedOptions, frozen=True, kw_only=True):
    health_rows: HealthRows = (FINE, SORE, BAD, BAD, DIZZY, DIZZY, NOTHING)
    max_row_width: RowWidth = 5
    starting_stat: StartingStat = 1
    highest_stat: HighestStat = 6
    quiz_target: Annotated[Limit, About("The total that passes a Quiz.")] = 7
    cost_margin: Annotated[Count, About("At high stakes, this far short succeeds at a cost. 0 turns it off.")] = 2
    costly_tests: Annotated[Ruled, About("Tests can succeed at a cost too.")] = False
    tick_limit: Annotated[Limit, About("Ticks that turn into Fear.")] = 10
    fear_per_tick_limit: Annotated[Count, About("Fear gained when the ticks reach their limit.")] = 1
    partial_discharge: Annotated[bool, About("A failed Fear check spends only the ticks that it can use.")] = False
    points_per_year: PointsPerYear = 1
    years_per_stat: Annotated[Limit, About("A stat is capped at age divided by this.", basis="base")] = 2
    stats_at_highest: Annotated[BaseCount, About("How many stats may be at the highest.")] = 1
    points_per_innocence: Annotated[Count, About("Playaround Points for giving up an Innocence.")] = 1
