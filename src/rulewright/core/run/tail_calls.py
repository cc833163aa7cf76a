"""What the rules that are running will do once the present call returns, read from their bytecode.

A stage is played only after the rule that named it has returned. That is the same as calling it on the spot just when
the rule has nothing left to do.
"""

import dis
from enum import IntEnum
from types import CodeType, FrameType

_ENGINE = ("rulewright.core.", "rulewright.odds.")  # which call a rule, and play any stage that it returns
_CACHE, _RETURN = bytes([dis.opmap["CACHE"]]), bytes([dis.opmap["RETURN_VALUE"]])
_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_WORK = ("CALL", "STORE_ATTR", "STORE_SUBSCR", "DELETE_ATTR", "DELETE_SUBSCR", "POP_JUMP", "JUMP_IF", "FOR_ITER")


class Left(IntEnum):
    NOTHING = 0
    """The call's value is returned at once."""
    LITTLE = 1
    """Nothing that could change the game, though another value may be returned."""
    WORK = 2
    """A call, a change, a test, or an `except` that would catch what the call raises."""


_known: dict[int, tuple[dict[int, Left] | None, CodeType]] = {}
"""By the id of some code, which is kept alive: what is left after each place in it. None is for the engine's own."""


def left_to_do(frame: FrameType | None) -> Left:
    """The most that is left in this frame, or in any rule that called it."""
    most = Left.NOTHING
    while frame is not None:
        code = frame.f_code
        if (found := _known.get(id(code))) is None:
            found = _known[id(code)] = None if frame.f_globals.get("__name__", "").startswith(_ENGINE) else {}, code
        if (places := found[0]) is None:
            break
        if (left := places.get(frame.f_lasti)) is None:
            left = places[frame.f_lasti] = _after(code, frame.f_lasti)
        if left and left > most:
            most = left
        frame = frame.f_back
    return most


def _after(code: CodeType, at: int) -> Left:
    if code.co_code[at + 2 :: 2].lstrip(_CACHE)[:1] == _RETURN and not code.co_exceptiontable:  # dis is slow
        return Left.NOTHING
    bytecode = dis.Bytecode(code)
    handlers = [it for it in bytecode.exception_entries if it.start <= at < it.end]  # type: ignore[attr-defined]
    if any(not handler.lasti for handler in handlers):  # a try, as the others only clean up
        return Left.WORK
    left, instructions = Left.LITTLE if handlers else Left.NOTHING, list(bytecode)
    for _ in instructions:
        following = next((each for each in instructions if each.offset > at), None)
        if following is None or following.opname.startswith(_WORK):
            break
        if following.opname.startswith("RETURN"):
            return left if following.opname == "RETURN_VALUE" else Left.LITTLE
        if following.opname in _JUMPS:
            at = following.argval - 1
        else:
            at, left = following.offset, Left.LITTLE
    return Left.WORK
