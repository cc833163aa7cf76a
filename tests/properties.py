"""Settings for property tests, which are seeded and brief. RULEWRIGHT_EXAMPLES=20 tries twenty times as many."""

import os

from hypothesis import settings


def examples(count, **more):
    times = int(os.environ.get("RULEWRIGHT_EXAMPLES", "1"))
    return settings(max_examples=count * times, derandomize=True, deadline=None, database=None, **more)
