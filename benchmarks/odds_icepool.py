"""The workloads of `odds.py`, written for icepool as its documentation would write them."""

import functools

import icepool
from icepool import d6, d8, d10, d20


def chances(die):
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def many_dice():
    return chances(500 @ d6)


def many_dice_at_least():
    return (500 @ d6).probability(">=", 1800)


def keep_highest():
    return chances(d20.highest(100, 10))


def exploding():
    return chances(10 @ d10.explode(depth=20))


def trample():
    def standing(successes):
        damage = 2 * (2 * 500 - successes)
        return 500 - damage // 4

    return chances((500 @ (d10 >= 7)).map(standing))


def fear_check(state, quiz, table):
    fear, ticks = state
    if fear == 10:
        return state
    if quiz + 3 >= 7:
        return (fear + 1, 0) if ticks == 9 else (fear, ticks + 1)
    return fear + (table + ticks >= 6), 0


def fear_after():
    return chances(icepool.map(fear_check, (0, 0), d6, d6, star=False, repeat=200).marginals[0])


def checks_until():
    return icepool.mean_time_to_absorb(fear_check, (0, 0), d6, d6, star=False)


def wound():
    success = d10 >= 7

    def turn(health, difficulty):
        if health == 0 or difficulty == 0:
            return health, difficulty
        return (difficulty - difficulty @ success).map(lambda left: (max(0, health - left), left))

    # Every run is over within 200 turns, so this is exact. With repeat="inf" icepool takes minutes.
    return (icepool.Die([(200, 8)]).map(turn, star=True, repeat=200).marginals[0] == 0).probability(True)


def top_two():
    return chances(d6.pool(12).highest(2).expand(icepool.Order.Descending))


def successes_and_ones():
    return {
        tuple(pair): chance
        for pair, chance in chances(30 @ d10.map(lambda x: icepool.vectorize(int(x >= 7), int(x == 1)))).items()
    }


def symbols():
    def die(*faces):
        return icepool.Die([icepool.Symbols(face) for face in faces])

    # h is a hit, e an edge, g glory, m a miss, s a snag and r ruin.
    ability = die("", "h", "h", "hh", "e", "e", "he", "ee")
    mastery = die("", *["h", "hh", "ee"] * 2, "e", *["he"] * 3, "hg")
    obstacle = die("", "m", "mm", "s", "s", "s", "ss", "ms")
    peril = die("", *["m", "mm", "s", "ms", "ss"] * 2, "mr")
    rolled = 2 @ ability + 3 @ mastery + 2 @ obstacle + 2 @ peril
    return chances(rolled.map(lambda found: (found.h - found.m, found.e - found.s), star=False))


def best_of_six():
    return chances(d6.highest(4, 3).highest(6))


def battle():
    def compare(attack, defence):
        won = [ours > theirs for ours, theirs in zip(reversed(attack), reversed(defence), strict=False)]
        return won.count(False), won.count(True)

    @functools.cache
    def losses(attacking, defending):
        return icepool.map(compare, d6.pool(attacking), d6.pool(defending), star=False)

    def clash(a, b):
        if a == 0 or b == 0:
            return a, b
        return losses(min(a, 3), min(b, 2)).map(lambda lost_a, lost_b: (a - lost_a, b - lost_b), star=True)

    # Every battle is over within 60 clashes, so this is exact. With repeat="inf" icepool takes twenty times as long.
    return (icepool.Die([(30, 30)]).map(clash, star=True, repeat=60).marginals[1] == 0).probability(True)


def d20_duel():
    def blow(aim, armour, damage):
        return d20.map(lambda face: 2 @ damage if face == 20 else damage if face > 1 and face + aim >= armour else 0)

    ours, theirs = blow(5, 11, 2 @ d6 + 3), blow(6, 18, 2 @ d8 + 4)

    # By recursion, since with repeat="inf" icepool takes minutes.
    @functools.cache
    def wins(a, b):
        def exchange(dealt, taken):
            if dealt >= b or taken >= a:
                return dealt >= b
            return wins(a - taken, b - dealt) if dealt or taken else icepool.Reroll

        return icepool.map(exchange, ours, theirs).simplify()

    return wins(44, 59).probability(True)


def volley():
    def suffer(troops, harm, damage):
        if troops == 0:
            return troops, harm
        return (troops - 1, 0) if harm + damage >= 3 else (troops, harm + damage)

    unsaved = ((20 @ (d6 >= 3)) @ (d6 >= 4)) @ (d6 < 5)
    after = [icepool.Die([(10, 0)])]
    for _ in range(20):
        after.append(icepool.map(lambda unit, damage: suffer(*unit, damage), after[-1], icepool.d3, star=False))
    return chances(unsaved.map(lambda wounds: after[wounds].marginals[0]))
