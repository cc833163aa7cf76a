"""What both editions start from: the shared rules, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from . import conversion
from .creation import Creation
from .presentation import guide
from .presentation.forms import Forms
from .presentation.layout import Layout
from .presentation.outlook import Forecast
from .presentation.questions import QUESTIONS
from .shared_rules import K


class LittleFears(Creation[K], Layout[K], Forecast[K], Forms[K]):
    credit = "Little Fears is by Jason L Blair. The LF2 house rules were published at regretgames.com."
    editions = ("lf1", "lf2")
    look = Path(__file__).parent / "look"
    convert = conversion.convert

    _later_names = """
        beaten belongings difficulty face fright harm max_health must_be_unbeaten rating roll_rating strike
    """

    def demo(self) -> Demo:
        return guide.HAUNTED_HOUSE

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
