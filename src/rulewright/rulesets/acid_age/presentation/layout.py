"""How the table shows figures, mobs and the turn order."""

from math import sqrt

from rulewright import Appearance, Boxes, Meter, Movement, Part, Tags, Track, Turn, TurnOrder, TurnPart, Value, Values
from rulewright.common.words import signed
from rulewright.core.board.geometry import MAX_SIDE, to_hundredth

from ..rules import Rules
from ..sheets import STATS, Attack, Carrier, Combatant, Figure, Item, Member, Mob, Power, Stash


class Layout(Rules):
    def layout(self, sheet: Carrier) -> list[Part]:
        items = Tags("Items", tuple(map(_item, self.carried_items(sheet))), "items")
        if isinstance(sheet, Stash):
            return [Values("", (Value("Slots", f"{self.slots_used(sheet):g}", "items"),)), items]
        state = [Tags("State", (_down(sheet),))] if self.down(sheet) else []
        slots = [Value("Slots", f"{self.slots_used(sheet):g}/{self.slots(sheet)}")] if sheet.items else []
        health = Meter("Health", self.health(sheet), self.max_health(sheet), "damage")
        defense = Value("Defense", self.defense(sheet), note="defended" if self.defenders(sheet) else "")
        tags = [
            Tags("Wounds", tuple(f"D{wound}" for wound in sheet.wounds), "wounds"),
            Tags("Attacks", tuple(map(_attack, sheet.attacks)), "attacks"),
            Tags("Powers", tuple(map(_power, sheet.powers)), "powers"),
            items,
            *_controlled(self, sheet),
        ]
        if isinstance(sheet, Mob):
            dice = tuple(Value(stat.title(), self.pool(sheet, stat, 0, None), stat) for stat in STATS)
            survivors = Track("Standing", _survivors(self, sheet), rating=Value("Standing", self.size(sheet)))
            facts = Values("", (defense, *slots))
            return [*state, Values("Pooled dice", dice, action="check"), survivors, health, facts, *tags]
        assert isinstance(sheet, Figure)
        return [
            *state,
            Values("Stats", tuple(Value(stat.title(), getattr(sheet, stat), stat) for stat in STATS), action="check"),
            health,
            Meter("Willpower", self.willpower(sheet), self.max_willpower(sheet), "drained"),
            Values("", (defense, Value("Resolve", self.resolve(sheet)), Value("Speed", self.speed(sheet)), *slots)),
            *tags,
        ]

    def glance(self, sheet: Carrier) -> list[Value]:
        if isinstance(sheet, Stash):
            return [Value("Items", sum(item.count for item in sheet.items), "items")]
        if isinstance(sheet, Figure):
            own = Value("Willpower", f"{self.willpower(sheet)}/{self.max_willpower(sheet)}", "drained")
        else:
            own = Value("Standing", self.size(sheet))
        health = f"{self.health(sheet)}/{self.max_health(sheet)}"
        return [
            Value("Health", _down(sheet) if self.down(sheet) else health, "damage"),
            own,
            Value("Defense", self.defense(sheet)),
            Value("Wounds", " ".join(f"D{wound}" for wound in sheet.wounds) or "none", "wounds"),
        ]

    def appearance(self, sheet: Carrier) -> Appearance:
        if isinstance(sheet, Stash):
            return Appearance()
        if self.down(sheet):
            return Appearance(state=_down(sheet), down=True)
        if isinstance(sheet, Mob):
            return Appearance((Value("Standing", self.size(sheet)),), figures=self.size(sheet))
        return Appearance()

    def blank(self, sheet: Carrier) -> Carrier:
        if isinstance(sheet, Mob):
            sheet.members = (Member(count=20),)
        return sheet

    def turn_order(self) -> TurnOrder | None:
        encounter = self.encounter()
        if encounter is None:
            return None
        turns = []
        for place in encounter.order:
            sheet = self.records.find(Combatant, place.id)
            down = sheet is not None and self.down(sheet)
            note = "down" if down else "minion" if place.controller else ""
            turns.append(Turn(place.id, place.id == encounter.turn, note, down))
        return TurnOrder(encounter.round, tuple(turns), "next")

    def turn_parts(self, sheet: Combatant) -> tuple[TurnPart, ...]:
        if self.down(sheet):
            return ()
        inches = self.move_left(sheet)
        return (
            TurnPart("Move", inches > 0, f"{inches:g} in" if inches else ""),
            TurnPart("Action", "action" not in sheet.spent),
            TurnPart("Minor action", sheet.treatments < self.options.treatments_per_turn),
        )

    def carried_names(self, sheet: Carrier) -> list[str]:
        return [item.name for item in sheet.items for _ in range(item.count)]

    def token_base(self, sheet: Carrier) -> float:
        """A mob is one round token, as wide as the square root of its size."""
        if isinstance(sheet, Figure) and sheet.base is not None:
            return sheet.base
        size = max(1, self.size(sheet)) if isinstance(sheet, Mob) else 1
        return min(MAX_SIDE, to_hundredth(sqrt(size) * self.options.figure_base))

    def token_movement(self, sheet: Carrier) -> Movement:
        if isinstance(sheet, Stash):
            return super().token_movement(sheet)
        encounter = self.encounter()
        if self.down(sheet) or (encounter and encounter.turn != sheet.id):
            return Movement("move", 0)
        if encounter is None:
            return Movement("move")
        return Movement(
            "move", self.may_go(sheet), None if "action" in sheet.spent else self.may_go(sheet, running=True)
        )


def _controlled(rules: Rules, sheet: Combatant) -> list[Tags]:
    if not (isinstance(sheet, Figure) and sheet.controlled_by):
        return []
    controller = rules.records.find(Figure, sheet.controlled_by)  # None if its numbers are hidden
    return [Tags("Control", (f"Minion of {controller.name}" if controller else "A minion",), "controlled_by")]


def _item(item: Item) -> str:
    return item.label + (f" ({item.range:g} in)" if item.range is not None and not item.broken else "")


def _down(sheet: Combatant) -> str:
    return "Wiped out" if isinstance(sheet, Mob) else "Down"


def _survivors(rules: Rules, mob: Mob) -> tuple[Boxes, ...]:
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
        f"{power.stat.title()} {power.difficulty}" if power.stat else "",
        f"{power.range:g} in" if power.range is not None else "",
        f"radius {power.radius:g}" if power.radius is not None else "",
        f"DI {power.increment}" if power.increment else "",
        f"D{power.wound} wound" if power.wound else "",
        f"{power.cost} Willpower" if power.cost else "",
    ]
    listed = ", ".join(filter(None, details))
    return power.name + (f" ({listed})" if listed else "") + (f": {power.text}" if power.text else "")
