"""What both editions start from: the shared rules, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from . import conversion
from .creation import Creation
from .presentation import forms, guide, layout, outlook
from .presentation.questions import QUESTIONS
from .rules import K
from .threats import Threats


class LittleFears(Creation[K], Threats[K]):
    credit = "Little Fears is by Jason L Blair. The LF2 house rules were published at regretgames.com."
    editions = ("lf1", "lf2")

    look = Path(__file__).parent / "look"
    glance = layout.glance
    blank = layout.blank
    appearance = layout.appearance
    carried_names = layout.carried_names
    layout = layout.layout

    buttons = forms.buttons
    call_buttons = forms.call_buttons
    gm_buttons = forms.gm_buttons
    available = forms.available
    offers = forms.offers
    form_values = forms.form_values

    outlook = outlook.outlook
    convert = conversion.convert

    _later_names = """
        beaten belongings difficulty face fright harm max_health must_be_unbeaten rating roll_rating strike
    """

    def demo(self) -> Demo:
        return guide.HAUNTED_HOUSE

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
