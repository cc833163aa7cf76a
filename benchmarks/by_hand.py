"""Programs that each answer one question, as short and quick as we could write them."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

import numpy as np
from games.staged import scorings


def zilch():
    rolls = {count: Counter() for count in range(1, 7)}
    for count, chances in rolls.items():
        for faces in combinations_with_replacement(range(1, 7), count):
            chances[scorings(faces)] += factorial(count) / prod(map(factorial, Counter(faces).values())) / 6**count
        del chances[()]

    @cache
    def worth(pot, count):
        if pot >= 10_000:
            return 10_000
        rolling = sum(
            chance * max([worth(pot + points, left) for left, points in ways]) for ways, chance in rolls[count].items()
        )
        return max(pot, rolling) if pot >= 300 else rolling

    for pot in range(9_950, -50, -50):  # from the top, which keeps the recursion shallow
        worth(pot, 6)
    return worth(0, 6)


def four_against_four(heroes, foes):
    """Each side attacks the other's first one standing, so a side is one number: the hit points that it has lost."""

    def blows(attacker, target):
        """For each loss so far on the target's side, the chance of each loss after one attack."""
        damage = np.array([0] * (attacker["bonus"] + 1) + [1 / attacker["sides"]] * attacker["sides"])
        hit = sum(face + attacker["aim"] >= target["armour"] for face in range(2, 20)) / 20
        dealt = np.convolve(damage, damage) / 20
        dealt[: len(damage)] += hit * damage
        dealt[0] += 1 - dealt.sum()
        hp = target["hp"]
        step = np.eye(4 * hp + 1)
        for lost in range(4 * hp):
            step[lost] = np.bincount(np.minimum(lost + np.arange(len(dealt)), lost - lost % hp + hp), dealt, len(step))
        return step

    ours, theirs = blows(heroes, foes), blows(foes, heroes)
    live, won = np.zeros((len(theirs), len(ours))), 0
    live[0, 0] = 1
    while live.sum() > 1e-12:
        for place in range(1, 5):
            standing = live[: place * heroes["hp"]]
            standing[:] = standing @ ours
        for place in range(1, 5):
            standing = live[:, : place * foes["hp"]]
            standing[:] = theirs.T @ standing
        won += live[:, -1].sum()
        live[:, -1] = live[-1] = 0
    return won


def yahtzee():
    by_size = [list(combinations_with_replacement(range(6), size)) for size in range(6)]
    number = [{dice: at for at, dice in enumerate(each)} for each in by_size]
    # For each size of handful: the handfuls with one die more, and those with one die fewer.
    more = [np.array([[number[n + 1][tuple(sorted((*d, f)))] for d in by_size[n]] for f in range(6)]) for n in range(5)]
    fewer = [np.array([[number[n][it] for it in combinations(d, n)] for d in by_size[n + 1]]).T for n in range(5)]
    counts = np.array([[dice.count(face) for dice in by_size[5]] for face in range(6)])
    totals = np.arange(64)
    value = np.zeros((64, 64))  # by the boxes that are used, and the total so far, up to 63
    value[63, 63] = 35
    for used in range(62, -1, -1):
        worth = np.zeros((252, 64))
        for face in (face for face in range(6) if not used >> face & 1):
            points = (face + 1) * np.arange(6)[:, None]
            np.maximum(
                worth, (points + value[used | 1 << face, np.minimum(63, totals + points)])[counts[face]], out=worth
            )
        for rerolls in (2, 1, 0):
            kept = [worth]
            for size in range(4, -1, -1):
                kept.insert(0, kept[0][more[size]].sum(axis=0) / 6)
            worth = kept[0]
            for size in range(5 if rerolls else 0):
                worth = np.maximum(kept[size + 1], worth[fewer[size]].max(axis=0))
        value[used] = worth[0]
    return float(value[0, 0])
