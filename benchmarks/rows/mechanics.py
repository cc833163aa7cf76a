"""Rules from a file, beside the same rules in Python. They may take twice as long."""

from harness import Ask, Peer, Row
from questions import fear_checks


def beside_python(name, title, request):
    return Row(name, title, Ask(request | {"rules": "examples/lf2.toml"}), [Peer("lf2 in Python", Ask(request), 1 / 2)])


ROWS = [
    beside_python("file", "lf2.toml: Fear after 100 checks", fear_checks(1, repeat=100, measure="kid0.fear")),
    beside_python(
        "file-party",
        "The same, until either of two kids has Fear 2",
        fear_checks(2, until="kid0.fear >= 2 or kid1.fear >= 2", measure="kid0.fear"),
    ),
]
