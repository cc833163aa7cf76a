"""Of options that are equally good, every solver takes the earliest on offer."""

TIE = 1e-12
"""In floats, options whose values differ by a smaller share than this are equally good."""
