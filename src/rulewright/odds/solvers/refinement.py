"""Solves a large sparse system exactly: floating-point LU gives the digits a few at a time, and fractions are read off.

Floats only guess. What is left over is kept in whole numbers, and the answer is checked exactly.
"""

from fractions import Fraction
from math import frexp
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from rulewright.common.budget import Budget

_GUESS_BITS = 48
_LEAST_GAIN = 4
_FIRST_TRY = 256


def refine(rows: Any, columns: Any, values: Any, inflow: list[int], budget: Budget) -> tuple[list[int], int] | None:
    """The solution as numerators and one denominator, or None if floats are too coarse for this system."""
    size, order = len(inflow), np.argsort(rows, kind="stable")
    rows, columns, values = rows[order], columns[order], values[order]
    row_starts = np.searchsorted(rows, np.arange(size))
    largest = max(values).bit_length()
    if largest > 900:
        return None
    budget.spend(len(values) * 10 + size**2 / 100)
    try:
        factors = splu(csc_array((values.astype(float), (rows, columns))))
    except RuntimeError:
        return None

    def times(vector: Any) -> Any:
        return np.add.reduceat(values * vector[columns], row_starts)

    wanted = np.array(inflow, dtype=object)
    left, found = wanted, np.zeros(size, dtype=object)  # always: wanted << point == times(found) + left
    recent, recent_point = found, 0  # the latest digits, kept apart so that each step works on short numbers
    point, next_try, lacking = 0, _FIRST_TRY, None
    while left.any():
        bits = int(abs(left).max()).bit_length()
        if lacking is not None and bits - point > lacking - _LEAST_GAIN:
            return None
        lacking, dropped = bits - point, max(0, bits - 60)
        budget.spend(50 + len(values) * (0.15 + largest / 2_000) + size * (0.5 + bits / 3_000) + factors.nnz / 300)
        guess = factors.solve((left >> dropped).astype(float))
        if not np.isfinite(guess).all():
            return None
        scale = _GUESS_BITS - frexp(abs(guess).max())[1]
        digits = np.rint(np.ldexp(guess, scale)).astype(np.int64).astype(object)
        shift = scale - dropped
        if shift < 0:
            digits, shift = digits << -shift, 0
        left, recent = (left << shift) - times(digits), (recent << shift) + digits
        point, recent_point = point + shift, recent_point + shift
        if recent_point > 2_000 or point >= next_try or not left.any():
            found, recent, recent_point = (found << recent_point) + recent, np.zeros(size, dtype=object), 0
            budget.hold(size, 4 * point)
        if point >= next_try:
            next_try = point * 4 // 3
            budget.spend((point / 100) ** 2)
            denominator = _denominator(found, point)
            if denominator is not None:
                budget.spend(size * (point / 1_000) ** 1.6)
                numerators = (found * denominator + (1 << point - 1)) >> point
                if (times(numerators) == wanted * denominator).all():
                    return list(numerators), denominator
    return list(found), 1 << point


def _denominator(found: Any, point: int) -> int | None:
    """A small enough number that makes a sample of the values whole, if there is one."""
    denominator, most = 1, 1 << (point - 100) // 2
    for value in [sum(found), *found[:: 1 + len(found) // 20]]:
        scaled = value * denominator % (1 << point)
        if min(scaled, (1 << point) - scaled) < denominator << 64:
            continue
        near = Fraction(scaled, 1 << point).limit_denominator(max(1, most // denominator))
        denominator *= near.denominator
        if abs(scaled * near.denominator - (near.numerator << point)) > denominator << 64:
            return None
    return denominator
