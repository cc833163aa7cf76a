"""What the lab's screen calls each part of a question, for its errors."""

from rulewright.common.errors import Place, as_a_path

_LABELS = {
    "over": "Try a range of values",
    "repeat": "Rounds",
    "until": "Stop early if",
    "given": "Only count runs where",
    "best": "Choose for",
    "against": "Playing against it",
    "target": "Look for a mean of",
    "by": "Step",
    **{name: name.capitalize() for name in ("measure", "trials", "effort", "vary", "values", "from", "to")},
}
_IN_A_STEP = {"repeat": "Times each round", "when": "Only when", "each": "For each of", "by": "Who chooses"}
_METHODS = {
    'method "exact"': "Exact",
    'method "float"': "Floating point",
    'method "simulate"': "Simulate",
    'method "float" or "simulate"': "Floating point or Simulate",
}


def on_screen(place: Place) -> str:
    match place:
        case ("steps", int(step), "one_of", int(option), *rest):
            return _with_box(f"Step {step + 1}, option {option + 1}", rest, _IN_A_STEP)
        case ("steps", int(step), *rest):
            return _with_box(f"Step {step + 1}", rest, _IN_A_STEP)
        case ("over", int(axis), *rest):
            return _with_box("“And also”" if axis else "“Vary”", rest, _LABELS)
        case (str(method),) if method in _METHODS:
            return f"{_METHODS[method]}, under Method"
        case (str(name),) if name in _LABELS:
            return f"“{_LABELS[name]}”"
    return as_a_path(place)


def _with_box(form: str, place: list[str | int], labels: dict[str, str]) -> str:
    return f"{form}: “{labels.get(str(place[-1]), place[-1])}”" if place else form
