"""Checks what people enter for real dice: numbers, signs, a face's words, a card's name or a count of successes."""

from collections.abc import Mapping

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import from_numpy
from rulewright.common.words import counted, hint, quoted
from rulewright.dice.pool import Alike, Pool

MAX_COUNTED_DICE = 100_000_000

Face = int | str | Mapping[str, int]
"""A die's face as it looks, or `{"successes": 7}` for a whole pool."""

_SIGNS = {"+": 1, "-": -1, "−": -1, "0": 0, "": 0, "blank": 0}


def whole_number(name: str, value: object, most: int) -> int:
    """A checked number from a request, where JSON doesn't tell 3.0 from 3."""
    value = from_numpy(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most and value == int(value):
        return int(value)
    raise Invalid(f"{name} must be a whole number from 0 to {most:,}, not {quoted(value)}.")


def read_face(face: object) -> Face:
    """One item of a request's dice, before it is known which die it is for."""
    face = from_numpy(face)
    if isinstance(face, Mapping):
        for name in face.keys() - {"successes"}:
            raise Invalid(f"{quoted(name)} is not a known field. {hint(name, ['successes'])}")
        return {"successes": whole_number("successes", face.get("successes"), MAX_COUNTED_DICE)}
    if type(face) is int or (type(face) is float and face.is_integer()):
        return int(face)
    if type(face) is str:
        return face
    raise Invalid(
        f'dice must list whole numbers, the words on faces, or {{"successes": 7}} for a whole pool, not {quoted(face)}.'
    )


def checked_face(pool: Pool, die: Alike, face: Face) -> int | str:
    """The face of this die that was meant."""
    if not isinstance(face, int | str):
        if not pool.takes_count:
            raise _needs_faces(pool)
        raise Invalid(f"{pool.label}: enter all of the pool's faces or its count of successes, not some of each.")
    if die.faces:
        return _listed_face(pool, die, face)
    if die.first_face < 0 and isinstance(face, str):
        face = _SIGNS.get(face.strip().lower(), face)
    if face == 0 and die.sides == 10:
        return 10
    last = die.first_face + die.sides - 1
    if not isinstance(face, int) or not die.first_face <= face <= last:
        choices = f"{die.first_face} to {last}" + (", or -, 0 or +" if die.first_face < 0 else "")
        wanted = "whole numbers from " if isinstance(face, str) else ""
        raise Invalid(f"{pool.label}: the die has no face {quoted(face)}. Enter {wanted}{choices}.")
    return face


def value_of_count(pool: Pool, successes: int) -> int:
    """A pool's value, if the dice that it lacks give so many successes."""
    if not pool.takes_count:
        raise _needs_faces(pool)
    lacking = pool.count - len(pool.faces)
    dice = lacking if pool.reading == "successes" else 1  # only the kept die can succeed
    least, most = dice if pool.at_least <= 1 else 0, dice if pool.at_least <= pool.sides else 0
    if not least <= successes <= most:
        kept = "" if pool.reading == "successes" else ", keeping one,"
        gives = counted(successes, "success", "successes")
        raise Invalid(f"{pool.label}: {lacking}d{pool.sides}{kept} can't give {gives}.")
    if pool.reading == "successes":
        return successes + pool.read(pool.faces)
    return pool.read([*pool.faces, pool.at_least if successes else min(pool.at_least - 1, pool.sides)])


def _listed_face(pool: Pool, die: Alike, face: int | str) -> int | str:
    """Case doesn't matter, nor the order of a face's words."""
    if face in die.faces:
        return face
    typed = _words(str(face) if isinstance(face, str) else quoted(face))
    for each in die.faces:
        if typed in (_words(str(each)), _words(die.look(each))):
            return each
    what = (
        "the deck has no card" if pool.reading == "draw" else f"the {die.name + ' ' if die.name else ''}die has no face"
    )
    raise Invalid(f"{pool.label}: {what} {quoted(face)}. {hint(face, map(die.look, die.faces))}")


def _words(face: str) -> list[str]:
    return sorted(face.casefold().split())


def _needs_faces(pool: Pool) -> Invalid:
    return Invalid(f"{pool.label} needs the faces, not a count of successes: {pool.instruction}.")
