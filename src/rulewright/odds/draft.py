"""A question whose options and sheets are still plain data, so that it can be varied or put to other rules."""

from typing import Any

from msgspec import Struct

from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record
from rulewright.odds.answers import Odds
from rulewright.odds.engine import answer
from rulewright.odds.query import Query


class Draft(Struct, frozen=True):
    scenario: Query
    sheets: dict[str, Any]
    options: dict[str, Any] = {}
    others: tuple[Record, ...] = ()
    """A campaign's records that aren't sheets."""
    stored: bool = False
    """The sheets are a campaign's, so none of their fields is a typing mistake."""

    def answer(self, rules: Ruleset, budget: Budget, *, lenient: bool = False) -> Odds:
        budget.spend(300 + 30 * len(self.sheets))
        return answer(self.seated(rules), self.scenario, budget, lenient=lenient)

    def seated(self, rules: Ruleset) -> Ruleset:
        """The rules with these options, on these records."""
        own = rules.using()
        own.options = rules.options_with(self.options)
        sheets = [own.read_sheet(id, data) for id, data in self.sheets.items()]
        own.records = Records([*sheets, *(record for record in self.others if isinstance(record, own.kinds))])
        return own
