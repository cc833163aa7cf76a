"""The conformance kit: one call holds any ruleset to what the table, real dice and the odds rely on.

It needs Hypothesis, which `rulewright[testing]` installs.
"""

from rulewright.testing.kit import check_ruleset
from rulewright.testing.scenes import Nonconforming

__all__ = ["Nonconforming", "check_ruleset"]
