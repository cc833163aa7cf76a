"""Acid Age: its chapters, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from .chapters.control import TakingControl
from .chapters.creation import Creation
from .chapters.mobs import Mobs
from .chapters.movement import Moving
from .chapters.powers import Powers
from .chapters.wounds import Wounds
from .options import AcidAgeOptions
from .presentation import board, forms, guide, layout, outlook
from .presentation.questions import QUESTIONS
from .sheets import Encounter, Figure, Mob, SavedBlock, SavedHazard, Stash


class AcidAge(Creation, TakingControl, Wounds, Powers, Moving, Mobs):
    name = "acid-age"
    title = "Acid Age"
    credit = "Acid Age and its design posts are from crumblingkeep.com."
    kinds = (Figure, Mob, Stash, Encounter, SavedHazard, SavedBlock)
    options: AcidAgeOptions = AcidAgeOptions()

    rulings = guide.RULINGS

    look = Path(__file__).parent / "look"
    glance = layout.glance
    appearance = layout.appearance
    blank = layout.blank
    turn_order = layout.turn_order
    carried_names = layout.carried_names
    turn_parts = layout.turn_parts
    token_base = layout.token_base
    token_movement = layout.token_movement
    layout = layout.layout

    token_face = board.token_face
    token_aims = board.token_aims
    action_range = board.action_range
    area_actions = board.area_actions
    token_sweeps = board.token_sweeps

    buttons = forms.buttons
    gm_buttons = forms.gm_buttons
    available = forms.available
    offers = forms.offers
    gm_inputs = forms.gm_inputs
    form_values = forms.form_values
    targetable = forms.targetable
    main_measure = forms.main_measure
    called_by_gm = ("react",)
    played_with = forms.played_with
    shared_kinds = (Stash,)
    _later_actions = (
        *("rest", "move", "close-in", "stand-up", "give", "drop", "add-item"),
        *("take-control", "save-to-bestiary", "remove-from-bestiary"),
    )

    forecast_party = outlook.forecast_party
    outlook = outlook.outlook

    def demo(self) -> Demo:
        return guide.THE_FORD

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
