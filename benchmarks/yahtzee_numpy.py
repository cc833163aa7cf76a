"""The upper section of Yahtzee at its best, by hand in NumPy: the quickest short program that we could write for it."""

from itertools import combinations, combinations_with_replacement

import numpy as np


def upper_section():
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
            np.maximum(worth, (points + value[used | 1 << face, np.minimum(63, totals + points)])[counts[face]], out=worth)
        for rerolls in (2, 1, 0):
            kept = [worth]
            for size in range(4, -1, -1):
                kept.insert(0, kept[0][more[size]].sum(axis=0) / 6)
            worth = kept[0]
            for size in range(5 if rerolls else 0):
                worth = np.maximum(kept[size + 1], worth[fewer[size]].max(axis=0))
        value[used] = worth[0]
    return float(value[0, 0])
