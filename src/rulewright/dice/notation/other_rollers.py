"""Spellings from other dice rollers that mean something else here, or nothing, each with the spelling that works."""

import re

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.dice.notation import tree
from rulewright.dice.notation.tree import Node, Term

_DICE = r"[0-9]*d[0-9%f]+"
_BEFORE_TEST = r"(?:(?:k[hl]?|d[hl]|ro?|!!?)[0-9]+)*"
_AFTER_TEST = r"(?:!!?(?!=)|k[hl]|d[hl]|ro?(?=[<>=0-9]))(?:[<>]?=?[0-9]+)?"
_STARTS_FACTOR = r"(?:^|(?<=[-+*/(,{]))\s*"
_ADVICE = (
    (r"^(?:[/!.][a-z]+|roll|output)\s+(?=[-({\[0-9]|d[0-9%f])(.+)", r"Give only the roll: \1"),
    (r"^\[\[(.+)\]\]$", r"Leave out the double brackets: \1"),
    (rf"{_STARTS_FACTOR}([0-9]*)[wtкд]([0-9]+)", r"Dice are written with d, as in \1d\2."),
    (r"^([0-9]+)k([0-9]+)", r"Write \1d\2 for dice of \2 sides, or \1d10!!kh\2 to roll \1 and keep \2."),
    (
        rf"^([0-9]+)(?:\s*[x#]\s*|\s+(?=[0-9]))({_DICE}[^#]*)",
        r"Write repeat(\2, \1) to roll it \1 times, or \1*(\2) to multiply.",
    ),
    (rf"(?:^|[-+(])\s*\[([hl])(?:ighest|owest) ([0-9]+) of ({_DICE})\]", r"To keep dice, write \3k\1\2."),
    (rf"^\[explode ({_DICE})\]", r"To explode dice, write \1!."),
    (rf"^1@({_DICE})", r"For the highest die, write \1kh1."),
    (r"\b(?:floor|ceil|round)\(", "Division rounds down by itself: write 1d6/2, or (1d6+1)/2 to round up."),
    (rf"({_DICE})!+p\b", r"There are no penetrating dice. \1! explodes, and takes nothing off the new dice."),
    (r"(?<![a-z])([0-9]*)d00\b", r"For a hundred sides, write \1d100 or \1d%."),
    (rf"({_DICE})mi([0-9]+)", r"For a die's least value, write \1min\2."),
    (rf"({_DICE})ma([0-9]+)", r"For a die's greatest value, write \1max\2."),
    (rf"({_DICE})\s*-([hl])\b", r"To drop a die, write \1d\g<2>1."),
    (rf"({_DICE})p([hl][0-9]+)", r"To drop dice, write \1d\2."),
    (
        rf"({_DICE}{_BEFORE_TEST})\s*(?:cs)?([<>]=?|=)\s*([0-9]+)(d?f[<=]*[0-9]+)?((?:{_AFTER_TEST})+)(?![a-z])",
        r"To count dice, put cs and its test after the other modifiers: \1\5cs\2\3\4.",
    ),
    (rf"({_DICE})>=?([0-9]+)(d?f[<=]*[0-9]+)", r"To count successes and failures, write \1cs>=\2\3."),
    (
        r"[0-9]cf[<>=]*[0-9]",
        "Criticals are not marked. To count low dice write 5d10cs1, and to take them from successes 5d10cs>=7f1.",
    ),
    (r"^[^#]*[0-9)]\s*[≥≤≠]", "Write >= for ≥, <= for ≤ and != for ≠."),
)


def advice(text: str) -> str:
    """What to write in place of a refused text, if it is known from another roller."""
    for pattern, words in _ADVICE:
        if found := re.search(pattern, text.lower()):
            return f"{quoted(text)} is not how it is written here. {found.expand(words)}"
    return ""


def looks_like_roll(text: str) -> bool:
    """Whether a word on a command line was meant as notation, however badly it is spelt."""
    return bool(re.search(r"^[-\s]*[0-9({\[@]|^let\s|^\w+\(|(?<![a-z_])(?:[dw][0-9%({]|df\b)", text.lower()))


def refuse_bare_pool(left: Node, target: int | None, typed: tuple[str, str, str], spaced: bool, nested: bool) -> None:
    """A test straight after several dice counts them in some rollers, and compares their sum in others."""
    pool = tree.unlabelled(left)
    if not isinstance(pool, Term | tree.RollGroup) or pool.counting:
        return
    if isinstance(pool, Term):
        several = pool.count
    elif len(pool.items) == 1 and pool.times is None:
        several = 2 if _has_several_dice(pool.items[0]) else 1
    else:
        several = len(pool.items) if pool.times is None else pool.times
    keeps = [each for each in pool.modifiers if isinstance(each, tree.Keep)]
    for keep in keeps:
        known = isinstance(several, int) and isinstance(keep.count, int)
        several = keep.leaves(several) if known else several if keep.drop else keep.count
    plain_sum = nested and isinstance(pool, Term) and pool.faces and target is not None  # as in (2d6 >= 7) * 3
    if several in (0, 1) or ((pool.modifiers or plain_sum) and _tests_the_sum(pool, target, spaced)):
        return
    text, sign, right = typed
    signs = [sign + "=", sign] if sign in ("<", ">") else [sign]
    counts = " or ".join(f"{pool.text}cs{each}{right if right.isdigit() else f'({right})'}" for each in signs)
    raise Invalid(
        f"Dice rollers disagree about {text}{sign}{right}: some count dice and some compare the sum. "
        f"Write {counts} to count matching dice, or ({text}){sign}{right} to compare the sum."
    )


def _tests_the_sum(pool: Term | tree.RollGroup, target: int | None, spaced: bool) -> bool:
    """After modifiers, two signs tell: a space before the test, and a number that no one die could show."""
    past_a_die = isinstance(pool, tree.RollGroup) or target is None or target not in pool.faces
    kinds = set(map(type, pool.modifiers))
    if tree.Keep in kinds or kinds == {tree.Clamp}:  # such dice are usually summed
        return spaced or past_a_die
    return past_a_die and (spaced or tree.Explode not in kinds)  # a die that explodes may pass its highest face


def refuse_exploding_test(test: Node) -> None:
    """As the test of an `if`, `1d20!=1` is meant as "not equal", but would explode on 1 and always pass."""
    last = tree.unlabelled(test.rest[-1][1] if isinstance(test, tree.Chain) else test)
    if isinstance(last, Term) and (found := re.fullmatch(r"(.*[^!rs])!=(.+)", last.text)):
        raise Invalid(f"{last.text} would explode on {found[2]}. For 'not equal', write ({found[1]}) != {found[2]}.")


def refuse_critical_range(text: str, rest: str) -> None:
    """In `1d20cs>19 + 5`, some rollers take cs to mark a critical hit, and still add the die."""
    if bonus := re.match(r"[-+]\s*[0-9]+(?![0-9]|\s*d[0-9%f])", rest):
        raise Invalid(
            f"In {quoted(text)}, cs counts successes, and doesn't mark a critical. "
            f"Write 1d20{bonus[0]} for the attack, or ({text}){bonus[0]} to add to the count."
        )


def pooled_terms(item: Node, text: str) -> list[Node]:
    """The terms of a group of one sum of dice, or none if its one total is plainly what the modifiers act on."""
    adds = isinstance(item, tree.Chain) and all(sign == "+" for sign, _ in item.rest)
    terms = [tree.unlabelled(part) for part in (tree.parts(item) if adds else [item])]
    if all(isinstance(term, Term) and not term.counting for term in terms):
        return terms
    if _has_several_dice(item):
        raise Invalid(
            f"In {quoted(text)}, the modifiers could be for the dice or for the total. Put only a sum of dice in "
            "the braces, as in {2d6+1d8}kh2 + 3, or list totals with commas, as in {2d6+3, 1d8}kh1."
        )
    return []


def _has_several_dice(node: Node) -> bool:
    def dice(each: Node) -> int:
        own = (each.count if isinstance(each.count, int) else 2) if isinstance(each, Term) else 0
        return own + sum(map(dice, tree.parts(each))) * (2 if isinstance(each, tree.RollGroup) else 1)

    return dice(node) > 1
