"""Programs that each answer one question, as short and quick as we could write them."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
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
        damage = np.zeros(1)
        damage[0] = 1
        for _ in range(attacker["dice"]):
            damage = np.convolve(damage, [0, *[1 / attacker["sides"]] * attacker["sides"]])
        damage = np.concatenate([np.zeros(attacker["bonus"]), damage])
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
