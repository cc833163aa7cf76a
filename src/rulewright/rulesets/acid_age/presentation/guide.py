"""The rulings behind the game, and the demo."""

from rulewright import Demo, Move, Ruling

RULINGS = (
    Ruling("base", "Figures", "The four stats, and the formulas for Health, Speed, Willpower and Defense."),
    Ruling("base", "Rolling", "A pool of no dice rolls two and keeps the lower."),
    Ruling("base", "Resolve", "Each hit against the mind that Resolve doesn't block drains one Willpower."),
    Ruling("base", "Encounters", "Initiative, turns, minions, defending, and splitting and joining mobs."),
    Ruling("inferred", "Attacks", "We lack the text: Defense blocks hits as Resolve does, and each does 1 damage."),
    Ruling(
        "ruling", "Resolve", "Any figure with none listed uses the players' formula. Spent Willpower doesn't count."
    ),
    Ruling("ruling", "Mobs", "Damage fills the figures in order, and spills from one to the next."),
    Ruling("ruling", "Mobs", "When only some figures are involved in a roll, any damage is still the whole mob's."),
    Ruling("ruling", "Mobs", "Healing mends only the first standing figure."),
    Ruling("ruling", "Mobs", "A split leaves damage and wounds with the old mob. A join adds them up."),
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
        Move("start-encounter"),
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
)
