"""The rulings behind the game, and the demo."""

from pathlib import Path

from rulewright import Demo, DemoBoard, DemoSet, Move, Ruling

RULINGS = (
    Ruling("base", "Figures", "The four stats, and the formulas for Health, Speed, Willpower and Defense."),
    Ruling("base", "Rolling", "A pool of no dice rolls two and keeps the lower."),
    Ruling("base", "Resolve", "Each hit against the mind that Resolve doesn't block drains one Willpower."),
    Ruling("base", "Encounters", "Initiative, turns, minions, defending, and splitting and joining mobs."),
    Ruling("base", "Turns", "A move and an action in either order, running, and standing up from prone."),
    Ruling("base", "Items", "Slots, each item's bonus and size, and wearing out on a 1."),
    Ruling("base", "Taking Control", "Draining Willpower, then restoring it as yours. We have only the first part."),
    Ruling("inferred", "Moving", "A figure moves its Speed in inches each turn. See inches_per_speed."),
    Ruling("inferred", "Attacks", "We lack the text: Defense blocks hits as Resolve does, and each does 1 damage."),
    Ruling(
        "ruling", "Resolve", "Any figure with none listed uses the players' formula. Spent Willpower doesn't count."
    ),
    Ruling("ruling", "Mobs", "Damage fills the figures in order, and spills from one to the next."),
    Ruling("ruling", "Mobs", "When only some figures are involved in a roll, any damage is still the whole mob's."),
    Ruling("ruling", "Mobs", "Healing mends only the first standing figure."),
    Ruling("ruling", "Mobs", "A split leaves damage and wounds with the old mob. A join adds them up."),
    Ruling("ruling", "Mobs", "On the board, those who split off stand beside the rest."),
    Ruling("ruling", "Mobs", "When the figures that failed a check split off, its wound goes with them."),
    Ruling("ruling", "Reaction Checks", "Meeting the difficulty passes, and no more figures pass than rolled."),
    Ruling("ruling", "Reaction Checks", "A mob's damaging check pools its dice and does not divide them."),
    Ruling("ruling", "Wounds", "Wounds stay separate. A mob's wound bleeds once, for the whole mob."),
    Ruling("ruling", "Wounds", "There is one minor action a turn. See treatments_per_turn."),
    Ruling("ruling", "Wounds", "A fight starts with a fresh try. Between fights, bleeding ends a turn and gives one."),
    Ruling("ruling", "Turns", "Everyone standing gets one turn a round and bleeds once, however the order changes."),
    Ruling("ruling", "Down", "One that is down can't roll or be attacked, and its turn is skipped."),
    Ruling("ruling", "Defending", "A figure defends one figure at a time, and different defenders add up."),
    Ruling("ruling", "Initiative", "A mob breaks ties with its best Presence. Equal tie dice keep the listed order."),
    Ruling("ruling", "Initiative", "A latecomer goes after those with as many successes."),
    Ruling("ruling", "Bestiary", "The Wooly Walker's stats, and the Tribal Warrior's Fierce, are Rulewright's own."),
    Ruling("ruling", "Turns", "A second action, or one out of turn, is allowed, with a notice."),
    Ruling("ruling", "Moving", "A mob has the Speed of its slowest standing figure, and a run is not rounded."),
    Ruling("ruling", "Moving", "A move can pass through others, but can't end on one that is standing."),
    Ruling("ruling", "Moving", "With a hazard, all who are swept over make its check, in the order met."),
    Ruling("ruling", "Moving", "One with the condition 'prone' stands up as it starts to move."),
    Ruling("ruling", "Moving", "Closing in goes straight at a foe, and runs only if a move can't bring it in range."),
    Ruling("ruling", "Bases", "A figure's is 1 inch. A mob's is the square root of its size when placed."),
    Ruling("ruling", "Powers", "With no range it reaches anyone. A radius is round its first target, or its user."),
    Ruling("ruling", "Items", "A bow's range is 18 inches and a sling's 12. An item that isn't listed fills one slot."),
    Ruling("ruling", "Items", "Carrying too much gives a notice, and no more."),
    Ruling("ruling", "Items", "At +0 an item rolls one die, which can't succeed, so that it can still break."),
    Ruling("ruling", "Items", "With no dice in the stat, an item that can succeed is rolled alone."),
    Ruling("ruling", "Items", "Items with a bonus don't stack. A mob carries items, but doesn't roll them."),
    Ruling("ruling", "Taking Control", "A controlled figure can't take control of its own controller."),
    Ruling(
        "ruling", "Rest", "We lack the text: it restores Health and Willpower and closes wounds, but raises nobody."
    ),
)

_AXE = {"name": "Bone Axe", "bonus": 1, "wound": 1}
_SLING = {"name": "Sling", "stat": "primal", "range": 12}
_DREAD = {"name": "Dread", "cost": 1, "stat": "presence", "difficulty": 1, "on_failure": "backs away"}

THE_FORD = Demo(
    title="Ambush at the Ford",
    sheets={
        "brakka": {"name": "Brakka", "fierce": 3, "primal": 2, "presence": 1, "attacks": [_AXE]},
        "ilse": {"name": "Ilse", "dark": 3, "presence": 2, "primal": 1, "powers": [_DREAD]},
        "orrin": {"name": "Orrin", "primal": 3, "fierce": 2, "dark": 1, "attacks": [_SLING]},
    },
    setup=(
        Move("summon", {"block": "Tribal Warrior", "count": 5, "id": "warriors"}),
        Move("summon", {"block": "Wooly Walker", "id": "walker"}),
        Move("start-encounter", seed=3),  # the Walker goes first
    ),
    scene=(
        Move(
            "attack",
            {"attacker": "brakka", "target": "walker", "using": "Bone Axe"},
            "A Wooly Walker blocks the ford. (Its stats are Rulewright's own.)",
        ),
        Move("react", {"target": "warriors", "hazard": "trample"}, "It charges through the warriors."),
        Move("wound", {"target": "orrin", "difficulty": 2}, "A tusk catches Orrin."),
        Move("treat", {"target": "orrin"}),
        Move("next"),
    ),
    hidden=("walker",),
    board=DemoBoard(
        24,
        16,
        {"walker": (10.5, 8), "warriors": (13.25, 8), "brakka": (8.75, 8.5), "ilse": (5.5, 11), "orrin": (4, 6)},
        Path(__file__).parent / "ford.webp",
    ),
    prepared={
        "The far bank": DemoSet(
            {
                "scouts": {
                    "kind": "mob",
                    "name": "Scouts",
                    "members": [{"name": "Scout", "count": 4, "fierce": 1, "primal": 1, "max_health": 2, "defense": 8}],
                },
                "chief": {"name": "Chief", "fierce": 3, "presence": 2, "max_health": 8, "items": [{"name": "spear"}]},
            },
            "They wait in the reeds. Try Make it even on the Scouts before you deploy them.",
        )
    },
)
