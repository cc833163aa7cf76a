"""The kit's checks, in the order that gives the plainest failure first."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from rulewright.catalog import offered
from rulewright.common.errors import RulewrightError, TooBig
from rulewright.core.described import action_named, actions_of, sheet_kinds
from rulewright.core.options import changed
from rulewright.core.presentation.demo import Demo
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import RulesChoice, choose
from rulewright.protocol import answer
from rulewright.testing.campaign_check import check_campaign
from rulewright.testing.generating import Maker, limits
from rulewright.testing.odds_check import check_odds
from rulewright.testing.scenes import Nonconforming, PlayedMove, Scene, options_read, require

_MOVES = 12
"""The most in one made-up scene."""
_SCENES_TO_REACH = 300
_SCENES_TO_JOIN_IN = 30
"""After so many, an action that only written scenes have reached is left to them."""
_WANTED = 8
_COMPARED = 3


def check_ruleset(
    rules: type[Ruleset] | str | Path, *, scenes: int = 50, extra: Sequence[Demo] = (), only: Sequence[str] = ()
) -> list[str]:
    """Raise `Nonconforming` if a ruleset (a class, a name or a house-rule file) breaks a promise.

    `scenes` is how many Hypothesis makes up. Give `extra` ones for any action that made-up play never reaches.
    `only` names the actions to dwell on, such as those that a variant changes. The rest are played just in passing.
    Everything is seeded, so a run can be repeated. Gives the actions whose odds were always too big to compare.
    """
    if isinstance(rules, type):
        require(bool(rules.name and sheet_kinds(rules)), "A ruleset needs a name, and a kind of sheet in its kinds.")
        with offered(rules) as name:
            return check_ruleset(name, scenes=scenes, extra=extra, only=only)
    choice = choose(rules)
    game = choice.make()
    written = [_act_out(game, demo) for demo in filter(None, [game.demo(), *extra])]
    reached = _reach(choice, [action_named(game, name).name for name in only or actions_of(game)], written)
    _try_each_option(choice, reached)
    _explore(choice, scenes)
    _ask_questions(choice, game)
    return [name for name, moves in reached.items() if not _compare_with_odds(game, moves)]


def _act_out(rules: Ruleset, demo: Demo) -> Scene:
    scene = Scene(rules, demo.sheets)
    for move in (*demo.setup, *demo.scene):
        refusal = scene.play(move)
        require(refusal is None, f"In {demo.title!r}, {move.action} is refused: {refusal}")
    return scene


def _reach(choice: RulesChoice, actions: Sequence[str], written: Sequence[Scene]) -> dict[str, list[PlayedMove]]:
    """Play until each action has been allowed several times, so that no check passes by never running."""
    rules, random = choice.make(), Random(0)
    reached: dict[str, list[PlayedMove]] = {name: [] for name in actions}

    def keep(scene: Scene) -> None:
        own = [played for played in scene.played if played.move.action in reached]
        if any(not reached[played.move.action] for played in own):
            check_campaign(choice, scene)
        for played in own:
            reached[played.move.action].append(played)

    for scene in written:
        keep(scene)
    by_the_writers = {name: len(moves) for name, moves in reached.items()}
    for number in range(_SCENES_TO_REACH):
        lacking = [name for name, moves in reached.items() if len(moves) < _WANTED]
        if number >= _SCENES_TO_JOIN_IN:
            lacking = [name for name in lacking if not 0 < len(reached[name]) == by_the_writers[name]]
        if not lacking:
            break
        maker = Maker(rules, random)
        scene = Scene(rules, maker.sheets())
        maker.rules = scene.rules
        for move in maker.board() if maker.one_in(2) else ():
            scene.play(move)
        for _ in range(_MOVES):
            scene.improvise(maker, random.choice(list(actions_of(rules))))  # which a lacking one may need first
            scene.improvise(maker, random.choice(lacking))
        keep(scene)
    never = ", ".join(name for name, moves in reached.items() if not moves)
    require(not never, f"The rules never allowed {never}. If that is right, give a Demo that does in `extra`.")
    return reached


def _try_each_option(base: RulesChoice, reached: Mapping[str, Sequence[PlayedMove]]) -> None:
    """Set one option at a time to each of its limits, and make a move again of each action whose rule reads it.

    A few other moves are made too, since an option may matter to how their sheets are shown.
    """
    random, game = Random(0), base.make()
    reading: dict[str, dict[str, list[PlayedMove]]] = {name: {} for name in fields_of(type(game.options))}
    for action, moves in reached.items():
        for played in moves[: 4 * _WANTED]:
            for name in options_read(game, played) & reading.keys():
                reading[name].setdefault(action, []).append(played)
    for name, field in fields_of(type(game.options)).items():
        for value in limits(field):
            rules = _house_ruled(base, {name: value}).make()
            for moves in (*reading[name].values(), *random.choices(list(reached.values()), k=_WANTED)):
                played = random.choice(moves)
                try:
                    Scene.resume(rules, played)
                except Nonconforming as error:
                    error.add_note(f"Options: {name} = {value!r}")
                    raise


def _house_ruled(base: RulesChoice, changes: Mapping[str, Any]) -> RulesChoice:
    """The rules with these changes, unless the game refuses them as conflicting."""
    rules = base.make()
    clash = changed(rules.options, changes, type(rules).options, rules.name).conflicts()
    return base if clash else base.with_options(changes)


def _explore(base: RulesChoice, scenes: int) -> None:
    """Other options, extreme numbers and awkward text, with any failure shrunk to a short scene."""
    actions = st.lists(st.sampled_from(list(actions_of(base.make()))), min_size=1, max_size=_MOVES)

    @settings(
        max_examples=scenes,
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    @given(actions, st.booleans(), st.booleans(), st.integers(min_value=0))
    def play(names: list[str], house_ruled: bool, wild: bool, seed: int) -> None:
        random = Random(seed)
        choice = _house_ruled(base, Maker(base.make(), random, wild=wild).option_changes() if house_ruled else {})
        note(f"Options: {choice.options}")
        maker = Maker(choice.make(), random, wild=wild)
        scene = Scene(maker.rules, maker.sheets())
        for name in names:
            scene.improvise(maker, name)
        if scene.sheets:
            check_campaign(choice, scene)

    play()


def _compare_with_odds(rules: Ruleset, moves: Sequence[PlayedMove]) -> int:
    """Prefer moves that roll a handful of dice: enough to go wrong, and few enough to be quick."""
    chosen = sorted(moves, key=lambda played: (not played.faces, abs(len(played.faces) - 4)))
    compared = 0
    for played in chosen[:_WANTED]:
        compared += check_odds(rules, played)
        if compared == _COMPARED:
            break
    return compared


def _ask_questions(choice: RulesChoice, rules: Ruleset) -> None:
    for question in rules.questions():
        try:
            answer({"op": "odds", "rules": choice.document(), **question.ask}, progress=_only_a_start)
        except RulewrightError as error:
            if error.code != "too_big":
                raise Nonconforming(f"The question {question.title!r} can't be answered: {error}") from error


def _only_a_start(stage: str, share: float) -> None:
    """A question's mistakes show early, so a long one is not seen through."""
    if share > 0.01:
        raise TooBig
