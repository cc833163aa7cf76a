"""What both editions start from: the shared rules, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from . import guide, layout
from .creation import Creation
from .questions import QUESTIONS
from .rules import K, SharedRules


class LittleFears(Creation[K], SharedRules[K]):
    credit = "Little Fears is by Jason L Blair. The LF2 house rules were published at regretgames.com."

    look = Path(__file__).parent / "look"
    glance = layout.glance
    blank = layout.blank
    buttons = layout.buttons
    gm_buttons = layout.gm_buttons
    form_values = layout.form_values
    layout = layout.layout

    def demo(self) -> Demo:
        return guide.HAUNTED_HOUSE

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
