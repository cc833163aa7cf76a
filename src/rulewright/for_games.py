"""The names that a game is written with. Import them from `rulewright` itself."""

from rulewright.common.errors import Endless, Invalid, NotAllowed, RulewrightError, StorageError, TooBig, TooFar
from rulewright.core.board.geometry import Circle, Line
from rulewright.core.clocks_and_lists import in_any_order, sum_of
from rulewright.core.conditions import has_condition
from rulewright.core.decorators import action, derived, override
from rulewright.core.options import Options
from rulewright.core.presentation.board import Aim, TokenFace
from rulewright.core.presentation.demo import Demo, DemoBoard, DemoHandout, DemoSet, Move
from rulewright.core.presentation.guide import Conversion, Question, Ruling
from rulewright.core.presentation.layout import (
    Appearance,
    Boxes,
    Call,
    Meter,
    Movement,
    Part,
    Tags,
    Track,
    Turn,
    TurnOrder,
    TurnPart,
    Value,
    Values,
)
from rulewright.core.presentation.outlook import Bar, Dial, Outlook, Scenario
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import NeedChoice
from rulewright.core.run.outcomes import Outcome
from rulewright.core.schema.fields import About
from rulewright.core.sheets import Name, NewId, Record, Sheet
from rulewright.dice.rollers import Random
from rulewright.dice.source import Dice, Die, NeedDice

__all__ = [
    "About",
    "Aim",
    "Appearance",
    "Bar",
    "Boxes",
    "Call",
    "Circle",
    "Conversion",
    "Demo",
    "DemoBoard",
    "DemoHandout",
    "DemoSet",
    "Dial",
    "Dice",
    "Die",
    "Endless",
    "Invalid",
    "Line",
    "Meter",
    "Move",
    "Movement",
    "Name",
    "NeedChoice",
    "NeedDice",
    "NewId",
    "NotAllowed",
    "Options",
    "Outcome",
    "Outlook",
    "Part",
    "Question",
    "Random",
    "Record",
    "Ruleset",
    "RulewrightError",
    "Ruling",
    "Scenario",
    "Sheet",
    "StorageError",
    "Tags",
    "TokenFace",
    "TooBig",
    "TooFar",
    "Track",
    "Turn",
    "TurnOrder",
    "TurnPart",
    "Value",
    "Values",
    "action",
    "derived",
    "has_condition",
    "in_any_order",
    "override",
    "sum_of",
]
