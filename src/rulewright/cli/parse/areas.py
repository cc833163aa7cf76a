"""An area on the board, as `--circle` and `--line` give one."""

from collections.abc import Mapping
from typing import Any

from click import Option

from rulewright.common.errors import Invalid
from rulewright.core.schema.from_text import read_number

_NUMBERS = {"circle": "X,Y,RADIUS", "line": "X,Y,X,Y,WIDTH"}


def area_options() -> list[Option]:
    return [
        Option([f"--{shape}"], metavar=numbers, help=f"Every sheet that this {shape} on the board catches.")
        for shape, numbers in _NUMBERS.items()
    ]


def area_in(params: Mapping[str, Any]) -> dict[str, Any] | None:
    """A request's `area`, if a command's flags give one."""
    shapes = [shape for shape in _NUMBERS if params.get(shape) is not None]
    if not shapes:
        return None
    if len(shapes) > 1 or params.get("everyone"):
        raise Invalid("Give only one of --circle, --line and --all.")
    (shape,) = shapes
    numbers = [read_number(word.strip()) for word in params[shape].split(",")]
    if len(numbers) != len(_NUMBERS[shape].split(",")) or not all(isinstance(it, int | float) for it in numbers):
        raise Invalid(f"--{shape} takes {_NUMBERS[shape]}: numbers of inches, with commas between.")
    if shape == "circle":
        return {"circle": dict(zip(("x", "y", "radius"), numbers, strict=True))}
    return {"line": {"from": numbers[:2], "to": numbers[2:4], "width": numbers[4]}}
