"""The rulings behind both editions, and the demo."""

from pathlib import Path

from rulewright import Demo, DemoHandout, DemoSet, Move, Ruling

_SHARED = (
    Ruling("base", "Stats", "A kid has Hands, Feet, Muscle, Smarts and Spirit, and rolls six-sided dice."),
    Ruling("base", "Making a kid", "Ages, points, starting stats, caps and prices come from public descriptions."),
    Ruling("ruling", "Making a kid", "Each Fear taken gives one Playaround Point."),
    Ruling("ruling", "Qualities", "Positives and negatives cancel one for one."),
    Ruling("ruling", "Health", "A kid feels as the row of her last filled box says. Feeling Nothing has no penalty."),
    Ruling("ruling", "Fear", "Fear gained stops at fear_limit. The GM is told, and says what follows."),
    Ruling("ruling", "Fear table", "Qualities don't touch the table's die."),
    Ruling("ruling", "Belief", "The die for a failed Fear check is a positive, so a negative cancels it."),
    Ruling("ruling", "Belief", "That die is lost at her next Quiz, Test, Belief roll, Fear check or sleep."),
    Ruling("ruling", "Belief", "A kid with no Innocence can't try Belief."),
    Ruling(
        "ruling", "Threats", "A grown-up or monster is the GM's few numbers. It rolls only in a Test, and its harm."
    ),
    Ruling("ruling", "Threats", "A threat whose health track is full is beaten, and can't strike."),
    Ruling("ruling", "Belief", "A kid's belongings are reminders, and change no roll."),
    Ruling("ruling", "Changing edition", "A kid keeps her stats, Qualities, points, Fear, Innocence and filled boxes."),
)

LF1_RULINGS = (
    *_SHARED,
    Ruling("ruling", "Quizzes", "Under means under: a die equal to the stat fails. See quiz_inclusive."),
    Ruling("ruling", "Tests", "A tie is both sides rolling over. Both may also fail. See both_miss_wins."),
    Ruling("ruling", "Health", "The penalty stops at a stat of 0, and touches neither Belief nor the rows' width."),
    Ruling("ruling", "Fear table", "The original table is not public, so LF2's is used."),
    Ruling("ruling", "Fear checks", "A Screamer rolls nothing, and screams. See screamer_skips."),
    Ruling("ruling", "Growing up", "Birthdays work as they do in LF2."),
)

LF2_RULINGS = (
    *_SHARED,
    Ruling("ruling", "Quizzes", "A total passes when it reaches the target, not only when it equals it."),
    Ruling("ruling", "Quizzes", "Success at a cost moves with the target: it is 1 or 2 short."),
    Ruling("ruling", "Tests", "Tests have no success at a cost. See costly_tests."),
    Ruling("ruling", "Health", "Bad is one negative on both its rows. Dizzy is Bad plus Dizzy, so two."),
    Ruling("ruling", "Fear table", "A roll past the last row is the last row."),
    Ruling("ruling", "Making a kid", "A kid takes Fear or gives up Innocence, not both. See trade_both."),
)


def _kid(name: str, age: int, stats: tuple[int, ...], positive: list[str], negative: list[str]) -> dict[str, object]:
    rated = dict(zip(("hands", "feet", "muscle", "smarts", "spirit"), stats, strict=True))
    return {"name": name, "age": age, **rated, "positive": positive, "negative": negative}


HAUNTED_HOUSE = Demo(
    title="The House on Alder Lane",
    sheets={
        "maya": _kid("Maya", 9, (2, 3, 2, 3, 3), ["Fleet of Foot", "Brave"], ["Afraid of the Dark"]),
        "sam": _kid("Sam", 7, (2, 2, 2, 3, 3), ["Imaginary Friend"], ["Screamer"]),
        "theo": _kid("Theo", 11, (3, 3, 5, 2, 2), ["Big for His Age", "Good Arm"], ["Clumsy"]),
        "june": _kid("June", 6, (2, 2, 1, 3, 3), ["Good at Hiding"], ["Easily Lost"]),
    },
    prepared={
        "The attic": DemoSet(
            {"monster": {"kind": "threat", "name": "Closet Monster", "fright": 1, "harm": "1d3", "max_health": 8}},
            "For when they climb the ladder. Deploy it hidden, and its card calls for their rolls.",
            {"monster": Path(__file__).with_name("closet.webp")},
        )
    },
    handouts=(DemoHandout("A crayon drawing", "It was under the doormat.", Path(__file__).with_name("drawing.webp")),),
    scene=(
        Move("quiz", {"kid": "maya", "stat": "feet", "qualities": ["Fleet of Foot"]}, "The door is swinging shut."),
        Move("test", {"kid": "theo", "stat": "hands", "opponent": "sam"}, "Theo and Sam both grab for the torch."),
        Move("fear-check", {"kid": "maya"}, "Upstairs, something drags a chair across the floor."),
        Move("fear-check", {"kid": "sam"}),
        Move("hurt", {"kid": "theo", "boxes": 3}, "A stair gives way under Theo."),
        Move("belief", {"kid": "june"}, "June is sure that nothing can cross a line of chalk."),
    ),
)
