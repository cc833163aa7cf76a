"""A game written for the first release may use names that Ruleset has since gained."""

from rulewright import Options, Ruleset, Sheet, action, derived
from rulewright.catalog import offered


class Trader(Sheet, kw_only=True):
    coins: int = 3


class Market(Options, frozen=True, kw_only=True):
    conflicts: int = 1


class Trading(Ruleset):
    name = "trading"
    kinds = (Trader,)
    options: Market = Market()

    @derived
    def available(self, trader: Trader) -> int:
        return trader.coins - self.offers(trader)

    def offers(self, trader):
        return self.options.conflicts

    @action
    def outlook(self, trader: Trader, price: int = 1) -> None:
        trader.coins -= price


def test_its_table_still_works(serve):
    with offered(Trading) as name:
        table = serve(name, demo=False)
        table.ask("add", sheets={"ann": {}})
        table.ask("options", options={"conflicts": 2})
        assert table.ask("play", action="outlook", args={"trader": "ann"})["sheets"]["ann"]["derived"] == {
            "available": 0
        }
        for page in ("/", "/dialog/action?action=outlook&sheet=ann"):
            assert table.gm.get(page).status_code == 200
