"""Acid Age: its chapters, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from . import forms, guide, layout, outlook
from .attacks import Attacks
from .creation import Creation
from .encounters import Encounters
from .mobs import Mobs
from .options import AcidAgeOptions
from .questions import QUESTIONS
from .reactions import Reactions
from .sheets import Encounter, Figure, Mob, SavedHazard
from .wounds import Wounds


class AcidAge(Creation, Encounters, Attacks, Wounds, Reactions, Mobs):
    name = "acid-age"
    title = "Acid Age"
    credit = "Acid Age and its design posts are from crumblingkeep.com."
    kinds = (Figure, Mob, Encounter, SavedHazard)
    options: AcidAgeOptions = AcidAgeOptions()

    rulings = guide.RULINGS

    look = Path(__file__).parent / "look"
    glance = layout.glance
    appearance = layout.appearance
    blank = layout.blank
    turn_order = layout.turn_order
    layout = layout.layout

    buttons = forms.buttons
    gm_buttons = forms.gm_buttons
    available = forms.available
    offers = forms.offers
    form_values = forms.form_values
    targetable = forms.targetable
    main_measure = forms.main_measure
    called_by_gm = ("react",)

    outlook = outlook.outlook

    def demo(self) -> Demo:
        return guide.THE_FORD

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
