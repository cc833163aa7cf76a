"""A file that was written for an earlier release keeps its meaning."""

from pathlib import Path

import pytest

from rulewright.house_rules import choose
from rulewright.protocol import answer


@pytest.mark.parametrize(("passes", "fear"), [(2, 0), (3, 8)])
def test_fear_ticks_as_hooks_on_lf1_give_the_same_fear_as_lf2(passes, fear):
    """In lf1 she passes on a die under her Spirit, and in lf2 on one that brings it to 7."""

    def after_an_evening(rules, spirit):
        steps = [{"action": "fear-check", "args": {"kid": "kid"}, "repeat": 12}]
        steps += [{"action": "sleep", "args": {"kid": "kid"}}, {**steps[0], "repeat": 3}]
        question = {"sheets": {"kid": {"age": 9, "spirit": spirit, "fear": fear}}, "steps": steps}
        request = {"op": "odds", "rules": choose(rules).document(), "measure": ["kid.fear", "kid.ticks"], **question}
        return answer(request)["distribution"]

    assert after_an_evening(Path(__file__).with_name("fear_ticks.toml"), passes + 1) == after_an_evening("lf2", passes)
