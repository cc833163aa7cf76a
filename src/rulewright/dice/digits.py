"""Fractions as text: exact ones of any length, estimates as decimals, and chances as percentages."""

import sys
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_UP, Context, Decimal
from fractions import Fraction
from math import gcd

DECIMAL_DIGITS = 12

_SHORT_BITS = 2_000  # under the least limit that Python can be given on the digits that it prints
_WORTH_FLINT = 5_000_000  # bits in all, past which FLINT's speed repays the time that it takes to load
_SMALL_PRIMES = 2 * 3 * 5 * 7 * 11 * 13
_PROBED = 24  # of each prime
_WORTH_PROBING = 50  # numerators
_TINY = Fraction(1, 1_000_000)
_DECIMALS = Context(prec=DECIMAL_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)


def fraction_texts(numerators: Iterable[int], denominator: int) -> list[str]:
    """Each numerator over the denominator, in lowest terms: "5/12", or "3" for a whole number."""
    tops = list(numerators)
    bits = max(denominator, max(tops, default=0), -min(tops, default=0)).bit_length()
    if bits > _SHORT_BITS or bits * len(tops) > _WORTH_FLINT or (bits > 200 and "flint" in sys.modules):
        return _long_texts(tops, denominator)
    texts = []
    for top in tops:
        common = gcd(top, denominator)
        texts.append(str(top // common) if common == denominator else f"{top // common}/{denominator // common}")
    return texts


def fraction_text(number: Fraction | int) -> str:
    """One fraction, however long."""
    return fraction_texts([number.numerator], number.denominator)[0]


def decimal_text(number: Fraction | float) -> str:
    """An estimate, to `DECIMAL_DIGITS` significant digits. A tiny one has an exponent, and is never 0."""
    top, bottom = number.as_integer_ratio()
    rounded = _DECIMALS.divide(top, bottom).normalize(_DECIMALS)
    text = format(rounded, "f" if rounded.adjusted() > -7 else "e")
    return text if "." in text or "e" in text else text + ".0"


def rounded_up(error: float, figures: int) -> float:
    """An error to a few figures. It is never less than it was, so it still holds."""
    return float(Context(prec=figures, rounding=ROUND_UP).create_decimal(repr(error)))


def percent(chance: Fraction | float, places: int | None = None) -> str:
    """A chance as "8.33%", "0.077%" or "2.1e-9%". With `places`, a rarer one than they can show is "<1%" or "<0.01%".

    Only 0 is 0%, and only 1 is 100%. A tie goes to the even digit, so a chance and its opposite add up to 100.
    """
    chance = Fraction(chance)
    if chance in (0, 1):
        return f"{chance * 100}%"
    likely, rarer = chance > Fraction(1, 2), min(chance, 1 - chance)
    if places is None and rarer < _TINY:
        return ">99.9999%" if likely else f"{significant(rarer * 100, 2):e}%"
    if places is None and rarer < Fraction(1, 1_000):
        points, sign = significant(rarer * 100, 2), ""
    else:
        places = 2 if places is None else places
        units = round(rarer * 10 ** (places + 2))
        points, sign = Decimal(units or 1).scaleb(-places), "" if units else "<>"[likely]
    return f"{sign}{100 - points if likely else points:f}%"


def significant(value: Fraction, figures: int) -> Decimal:
    """Works at any size, where a float would underflow. Only the leading bits are converted, which keeps it quick."""
    wide = Context(prec=20, Emin=MIN_EMIN, Emax=MAX_EMAX)
    top_shift, bottom_shift = (max(part.bit_length() - 80, 0) for part in value.as_integer_ratio())
    leading = wide.divide(value.numerator >> top_shift, value.denominator >> bottom_shift)
    scaled = wide.multiply(leading, wide.power(2, top_shift - bottom_shift))
    return scaled.normalize(Context(prec=figures, Emin=MIN_EMIN, Emax=MAX_EMAX))


def _long_texts(tops: list[int], denominator: int) -> list[str]:
    """Equal numerators are printed once, and so is each of the few denominators that reducing leaves."""
    from flint import fmpz

    bottom = fmpz(denominator)
    endings = {bottom: ""}
    texts = dict.fromkeys(tops, "")
    # Dice make a denominator of a few small primes. A numerator with only a few of each needs no long gcd.
    primes = bottom.gcd(_SMALL_PRIMES)
    smooth = len(texts) > _WORTH_PROBING and pow(primes, denominator.bit_length(), bottom) == 0
    probe = bottom.gcd(primes**_PROBED) if smooth else bottom
    for top in texts:
        big = fmpz(top)
        common = big.gcd(probe)
        if smooth and probe % (common * primes):
            common = big.gcd(bottom)
        ending = endings.get(common)
        if ending is None:
            ending = endings[common] = f"/{bottom // common}"
        texts[top] = f"{big // common}{ending}"
    return [texts[top] for top in tops]
