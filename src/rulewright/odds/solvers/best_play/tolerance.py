"""How close two options must be to count as tied. Every solver then takes the earliest on offer."""

TIE = 1e-12
"""In floats, options whose values differ by a smaller share than this are equally good."""
