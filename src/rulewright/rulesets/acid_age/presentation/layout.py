"""How the table shows figures, mobs and the turn order."""

from rulewright import Appearance, Boxes, Meter, Part, Tags, Track, Turn, TurnOrder, Value, Values
from rulewright.common.words import signed

from ..chapters.figures import Figures
from ..sheets import STATS, Attack, Combatant, Figure, Member, Mob, Power


def layout(rules: Figures, sheet: Combatant) -> list[Part]:
    down = [Tags("State", (_down(sheet),))] if rules.down(sheet) else []
    health = Meter("Health", rules.health(sheet), rules.max_health(sheet), "damage")
    defense = Value("Defense", rules.defense(sheet), note="defended" if sheet.defended_by else "")
    tags = [
        Tags("Wounds", tuple(f"D{wound}" for wound in sheet.wounds), "wounds"),
        Tags("Attacks", tuple(map(_attack, sheet.attacks)), "attacks"),
        Tags("Powers", tuple(map(_power, sheet.powers)), "powers"),
    ]
    if isinstance(sheet, Mob):
        dice = tuple(Value(stat.title(), rules.pool(sheet, stat, 0, None), stat) for stat in STATS)
        survivors = Track("Standing", _survivors(rules, sheet), rating=Value("Standing", rules.size(sheet)))
        return [*down, Values("Pooled dice", dice, action="check"), survivors, health, Values("", (defense,)), *tags]
    assert isinstance(sheet, Figure)
    return [
        *down,
        Values("Stats", tuple(Value(stat.title(), getattr(sheet, stat), stat) for stat in STATS), action="check"),
        health,
        Meter("Willpower", rules.willpower(sheet), rules.max_willpower(sheet), "drained"),
        Values("", (defense, Value("Resolve", rules.resolve(sheet)), Value("Speed", rules.speed(sheet)))),
        *tags,
    ]


def glance(rules: Figures, sheet: Combatant) -> list[Value]:
    if isinstance(sheet, Figure):
        own = Value("Willpower", f"{rules.willpower(sheet)}/{rules.max_willpower(sheet)}", "drained")
    else:
        own = Value("Standing", rules.size(sheet))
    health = f"{rules.health(sheet)}/{rules.max_health(sheet)}"
    return [
        Value("Health", _down(sheet) if rules.down(sheet) else health, "damage"),
        own,
        Value("Defense", rules.defense(sheet)),
        Value("Wounds", " ".join(f"D{wound}" for wound in sheet.wounds) or "none", "wounds"),
    ]


def appearance(rules: Figures, sheet: Combatant) -> Appearance:
    if rules.down(sheet):
        return Appearance(state=_down(sheet), down=True)
    return Appearance((Value("Standing", rules.size(sheet)),) if isinstance(sheet, Mob) else ())


def blank(rules: Figures, sheet: Combatant) -> Combatant:
    if isinstance(sheet, Mob):
        sheet.members = (Member(count=20),)
    return sheet


def turn_order(rules: Figures) -> TurnOrder | None:
    encounter = rules.encounter()
    if encounter is None:
        return None
    turns = []
    for place in encounter.order:
        sheet = rules.records.find(Combatant, place.id)
        down = sheet is not None and rules.down(sheet)
        note = "down" if down else "minion" if place.controller else ""
        turns.append(Turn(place.id, place.id == encounter.turn, note, down))
    return TurnOrder(encounter.round, tuple(turns), "next")


def _down(sheet: Combatant) -> str:
    return "Wiped out" if isinstance(sheet, Mob) else "Down"


def _survivors(rules: Figures, mob: Mob) -> tuple[Boxes, ...]:
    rows, fallen = [], rules.fallen(mob)
    for member in mob.members:
        standing = max(0, member.count - fallen)
        fallen = max(0, fallen - member.count)
        note = f"Health {rules.figure_health(member)} each"
        rows.append(Boxes(member.name or "Figures", standing, member.count, note))
    return tuple(rows)


def _attack(attack: Attack) -> str:
    details = [
        attack.stat.title() + (f" {signed(attack.bonus)}" if attack.bonus else ""),
        f"{attack.range:g} in" if attack.range is not None else "",
        f"Defense {signed(attack.defense_modifier)}" if attack.defense_modifier else "",
        f"D{attack.wound} wound" if attack.wound else "",
    ]
    return f"{attack.name} ({', '.join(filter(None, details))})"


def _power(power: Power) -> str:
    details = [
        f"{power.stat.title()} {power.difficulty}",
        f"DI {power.increment}" if power.increment else "",
        f"D{power.wound} wound" if power.wound else "",
        f"{power.cost} Willpower" if power.cost else "",
    ]
    return f"{power.name} ({', '.join(filter(None, details))})"
