"""Puts an error about a query into the words on the lab's screen."""

import re

_LABELS = {
    "over #1": "Vary",
    "over #2": "And also",
    "over": "Try a range of values",
    "repeat": "Rounds",
    "until": "Stop early if",
    "given": "Only count runs where",
    "measure": "Measure",
    "best": "Choose for",
    "against": "Playing against it",
    "trials": "Trials",
    "effort": "Effort",
    "vary": "Vary",
}
_PARTS = {"repeat": "Times each round", "when": "Only when", "each": "For each of", "by": "Who chooses"}
_NAMES = "|".join(_LABELS)
_REWRITES = (
    (r"([Gg])ive repeat as a ceiling", r"\1ive a number of Rounds as a limit"),
    (r"Use repeat for the rounds instead", "Use Rounds instead"),
    (r'method "float" or "simulate"', "Floating point or Simulate, under Method"),
    (r'method "float"', "Floating point, under Method"),
    (r'method "simulate"', "Simulate, under Method"),
    (r"needs either values, or from and to", "needs From and To, or else a list of values"),
    (r"to can't be less than from, and by must", "To can't be less than From, and the step must"),
    (r"\b(over #\d)\.by\b", r"\1: the step"),
    (r"\b(over #\d)\.(\w+)", lambda found: f"{found[1]}: {found[2].title()}"),
    (r"\bsteps #(\d+)\.one_of #(\d+)", r"steps #\1, option \2"),
    (r"\bsteps #(\d+(?:, option \d+)?)\.(\w+)", lambda found: f"Step {found[1]}: “{_PARTS.get(found[2], found[2])}”"),
    (r"\bsteps #", "Step "),
    (r"\btarget(?= needs something to vary| must be a number)", "“Look for a mean of”"),  # actions have targets too
    (r"\bwhen of step", "“Only when” of step"),
    # A field's name is only taken for one where it starts a sentence, or follows one of these words.
    (
        rf"(^|: |\. |\b(?:[Ww]ith|[Ii]f|[Ii]n) )({_NAMES})(?![\w.]\w)\b",
        lambda found: f"{found[1]}“{_LABELS[found[2]]}”",
    ),
)


def in_screen_words(message: str) -> str:
    for pattern, replacement in _REWRITES:
        message = re.sub(pattern, replacement, message)
    return message
