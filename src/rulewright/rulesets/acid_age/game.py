"""Acid Age: its chapters, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from .chapters.attacks import Attacks
from .chapters.creation import Creation
from .chapters.encounters import Encounters
from .chapters.mobs import Mobs
from .chapters.reactions import Reactions
from .chapters.wounds import Wounds
from .options import AcidAgeOptions
from .presentation import forms, guide, layout, outlook
from .presentation.questions import QUESTIONS
from .sheets import Encounter, Figure, Mob, SavedHazard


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
