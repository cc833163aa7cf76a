"""A house rule's hooks, beside the same rule in Python. They may take twice as long."""

from harness import Ask, Peer, Row
from questions import fear_checks


def beside_python(name, title, request):
    hooks = Ask(request | {"rules": "examples/fear_ticks.toml"})
    variant = Ask(request | {"rules": "ticks"}, load="benchmarks/games/ticks_variant.py")
    return Row(name, title, hooks, [Peer("a Python variant", variant, 1 / 2)])


ROWS = [
    beside_python(
        "hook", "Fear ticks as hooks: Fear after 100 checks", fear_checks(1, repeat=100, measure="kid0.fear")
    ),
    beside_python(
        "hook-party",
        "The same, until either of two kids has Fear 2",
        fear_checks(2, until="kid0.fear >= 2 or kid1.fear >= 2", measure="kid0.fear"),
    ),
]
