"""Hypothesis strategies for a game's own tests."""

from typing import Any

from hypothesis import strategies as st

from rulewright.core.ruleset import Ruleset
from rulewright.testing.generating import Maker


def sheets(rules: Ruleset, *, wild: bool = False) -> st.SearchStrategy[dict[str, dict[str, Any]]]:
    """A few valid sheets by id, of every kind. With `wild`, numbers reach their limits and text is awkward."""
    return st.randoms().map(lambda random: Maker(rules, random, wild=wild).sheets())


def option_changes(rules: Ruleset, *, wild: bool = False) -> st.SearchStrategy[dict[str, Any]]:
    """Some of the options, with other values."""
    return st.randoms().map(lambda random: Maker(rules, random, wild=wild).option_changes())
