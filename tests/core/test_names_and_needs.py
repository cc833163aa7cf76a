import pytest

from rulewright import NotAllowed, Options, Ruleset, Sheet, action, derived, override
from rulewright.catalog import offered
from rulewright.core.run.performing import perform
from rulewright.rulesets.acid_age import AcidAge, Figure
from rulewright.rulesets.little_fears import LF2


class Trader(Sheet, kw_only=True):
    coins: int = 3


class Trading(Ruleset):
    name = "trading"
    kinds = (Trader,)

    def must_have_a_coin(self, trader):
        if not trader.coins:
            raise NotAllowed("No coins.")

    @action(needs=must_have_a_coin)
    def show(self, trader: Trader) -> None:
        trader.coins -= 1

    @action
    def values(self, trader: Trader) -> None:
        self.show(trader)

    @derived
    def actions(self, trader: Trader) -> int:
        return trader.coins * 2


def test_an_action_may_have_a_name_that_the_engine_uses_for_itself(serve):
    with offered(Trading) as name:
        table = serve(name, demo=False)
        table.ask("add", sheets={"ann": {}})
        table.ask("play", action="show", args={"trader": "ann"})
        assert table.ask("play", action="values", args={"trader": "ann"})["sheets"]["ann"]["derived"] == {"actions": 2}
        assert table.gm.get("/").status_code == 200


@action
def an_action(self, trader: Trader) -> None: ...


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, an_action) for name in ("layout", "dice", "tell", "set", "write_notes")),
        ("offers", lambda self, it: 1),
        ("demo", "yes"),
    ],
)
def test_a_name_that_would_break_the_table_is_refused_when_the_game_is_defined(name, value):
    with pytest.raises(TypeError, match=f"Game.{name} clashes"):
        type("Game", (Trading,), {name: value})


@pytest.mark.parametrize(
    ("game", "name"),
    [
        *((Trading, name) for name in ("appearance", "token_base", "after_removing", "pass_round")),
        *((AcidAge, name) for name in ("appearance", "follow", "rest", "slots", "board")),
        (LF2, "face"),
    ],
)
def test_a_helper_is_not_taken_for_a_newer_hook_or_rule_unless_it_says_so(game, name):
    def helper(self, sheet): ...

    for bases, own in (((game,), {name: helper}), ((type("Mixin", (), {name: helper}), game), {})):
        with pytest.raises(TypeError, match=f"{name} would replace .* mark it @rulewright.override"):
            type("Game", bases, own)
    meant = type("Game", (game,), {name: override(helper)})
    assert getattr(type("Variant", (meant,), {}), name).__name__ == "helper"


def test_a_variant_keeps_an_action_with_a_name_that_its_game_has_since_taken():
    class Resting(AcidAge):
        @action
        def rest(self, figure: Figure) -> None:
            figure.damage -= 1

    Resting().rest(hurt := Figure(damage=3))
    assert hurt.damage == 2


def test_a_variants_field_is_not_taken_for_a_newer_one_of_its_games():
    class Trooper(Figure, kw_only=True):
        base: int = 2

    with pytest.raises(TypeError, match=r"Trooper\.base clashes with Figure\.base"):
        type("Game", (AcidAge,), {"kinds": (Trooper,)})


def test_an_option_that_would_break_the_others_is_refused():
    with pytest.raises(TypeError, match="conflicts clashes"):

        class Market(Options, frozen=True):
            conflicts: int = 1


def test_what_an_action_needs_refuses_it_and_keeps_it_off_the_buttons():
    trading, ann = Trading(), Trader(coins=1)
    assert trading.available("show", ann)
    trading.show(ann)
    assert not trading.available("show", ann)
    for refused in (trading.show, trading.values):
        with pytest.raises(NotAllowed, match="No coins"):
            refused(ann)


def test_a_variant_can_replace_a_need():
    class OnCredit(Trading):
        def must_have_a_coin(self, trader): ...

    ann = Trader(coins=0)
    OnCredit().show(ann)
    assert (ann.coins, OnCredit().available("show", ann)) == (-1, True)


def test_a_game_may_have_an_action_called_board_and_still_use_the_tables():
    class Pirates(Trading):
        @action
        def board(self, trader: Trader) -> None:
            self.tell("Aboard.")

    rules = Pirates()
    ann = rules.records.add(rules.sheet("ann"))
    perform(rules, "board.set-up", {"width": 9, "height": 9})
    perform(rules, "board.place", {"sheet": "ann", "x": 1, "y": 1})
    assert perform(rules, "board", {"trader": "ann"})[0].narration == "Aboard."
    rules.remove(ann)
    assert list(rules.records.held) == ["board.surface/current"]
