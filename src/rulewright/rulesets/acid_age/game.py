"""Acid Age: its chapters, and how the table shows them."""

from collections.abc import Sequence
from pathlib import Path

from rulewright import Demo, Question

from .options import AcidAgeOptions
from .presentation import guide
from .presentation.board import Tokens
from .presentation.forms import Forms
from .presentation.layout import Layout
from .presentation.outlook import Forecast
from .presentation.questions import QUESTIONS
from .sheets import Encounter, Figure, Mob, SavedBlock, SavedHazard, Stash


class AcidAge(Layout, Forms, Tokens, Forecast):
    name = "acid-age"
    title = "Acid Age"
    credit = "Acid Age and its design posts are from crumblingkeep.com."
    kinds = (Figure, Mob, Stash, Encounter, SavedHazard, SavedBlock)
    options: AcidAgeOptions = AcidAgeOptions()
    rulings = guide.RULINGS
    look = Path(__file__).parent / "look"

    _later_names = """
        act_alone add_item as_listed base become_minion bestiary board bring_minions burst carried_items choose_target
        clear_turn close_in control_range controlled controlled_by controllers cost_of_standing defenders drop
        face_hazard figure_base figure_speed find_items find_wound follow full_move gain_item give go_to go_wild
        how_far inches_per_speed item_bonus item_name item_slots items items_to_roll listed_item longest_range
        lose_item may_go minions_among move move_left moved must_be_acting must_be_another must_be_at_peace
        must_be_called_for must_be_fighting must_be_free_to_move must_be_of_one_kind must_be_on_the_board
        must_carry_something must_have_a_try must_have_room odd_stats overloaded place_beside power_of range_of
        remove_from_bestiary rest restore_up_to roll_stat roll_with_item run_bonus save_to_bestiary share_successes
        slots slots_base slots_per_fierce slots_used spend_move spent stand_up standing_up stat_block still_standing
        take_action take_control usable_item weapon wear_on
    """

    def demo(self) -> Demo:
        return guide.THE_FORD

    def questions(self) -> Sequence[Question]:
        return QUESTIONS
