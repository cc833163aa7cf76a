"""Settings for property tests, which are seeded and brief. RULEWRIGHT_EXAMPLES=20 tries twenty times as many."""

import os

from hypothesis import settings

TIMES = int(os.environ.get("RULEWRIGHT_EXAMPLES", "1"))


def seeds(count):
    return range(count * TIMES)


def examples(count, **more):
    return settings(max_examples=count * TIMES, derandomize=True, deadline=None, database=None, **more)
