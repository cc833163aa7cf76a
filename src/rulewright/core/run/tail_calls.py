"""What the rules that are running will do once the present call returns, read from their bytecode.

A stage is played only after the rule that named it has returned. That is the same as calling it on the spot just when
the rule has nothing left to do.
"""

import dis
from enum import IntEnum
from types import CodeType, FrameType

_ENGINE = ("rulewright.core.", "rulewright.odds.")  # which call a rule, and play any stage that it returns
_CACHE, _RETURN = dis.opmap["CACHE"], dis.opmap["RETURN_VALUE"]
_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_WORK = ("CALL", "STORE_ATTR", "STORE_SUBSCR", "DELETE_ATTR", "DELETE_SUBSCR", "POP_JUMP", "JUMP_IF", "FOR_ITER")


class Left(IntEnum):
    NOTHING = 0
    """The call's value is returned at once."""
    LITTLE = 1
    """Nothing that could change the game, though another value may be returned."""
    WORK = 2
    """A call, a change, a test, or an `except` that would catch what the call raises."""


_known: dict[tuple[int, int], tuple[Left | None, CodeType]] = {}
"""By the id of some code, which is kept alive, and a place in it. None is for the engine's own."""


def left_to_do(frame: FrameType | None) -> Left:
    """The most that is left in this frame, or in any rule that called it."""
    most = Left.NOTHING
    while frame is not None:
        code, at = frame.f_code, frame.f_lasti
        if (found := _known.get((id(code), at))) is None:
            ours = frame.f_globals.get("__name__", "").startswith(_ENGINE)
            found = _known[id(code), at] = None if ours else _after(code, at), code
        if (left := found[0]) is None:
            break
        if left > most:
            most = left
        frame = frame.f_back
    return most


def _after(code: CodeType, at: int) -> Left:
    following = next((each for each in code.co_code[at + 2 :: 2] if each != _CACHE), None)
    if following == _RETURN and not code.co_exceptiontable:  # as is usual, and needs no slow disassembly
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
