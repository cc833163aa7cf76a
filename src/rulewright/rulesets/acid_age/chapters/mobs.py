"""Splitting and joining mobs, with their damage kept."""

from itertools import groupby
from typing import Annotated

from msgspec.structs import replace

from rulewright import About, Invalid, NewId, NotAllowed, action
from rulewright.common.words import counted

from ..sheets import Member, Mob
from .encounters import Encounters

Members = tuple[Member, ...]


class Mobs(Encounters):
    @action(basis="base")
    def split(
        self, mob: Mob, new: NewId, count: Annotated[int, About("How many figures leave.", low=1)], *, name: str = ""
    ) -> Mob:
        """Make a new mob of a mob's last standing figures. Damage, wounds and items stay with the old one."""
        standing = self.size(mob)
        if count >= standing:
            raise NotAllowed(f"{mob.name} has {counted(standing, 'figure')} standing, and at least one must stay.")
        return self.split_off(mob, new, standing - count, count, name)

    @action(basis="base")
    def join(self, mob: Mob, other: Mob) -> None:
        """Merge another mob into this one. Their damage adds up, and so do their wounds and items."""
        if mob is other:
            raise Invalid(f"{mob.name} can't join itself.")
        ours, theirs = self.fallen(mob), self.fallen(other)
        standing = self.size(mob) + self.size(other)
        mob.damage = sum(min(each.damage, self.max_health(each)) for each in (mob, other))
        mob.members = _merged(
            _slice(mob.members, 0, ours)
            + _slice(other.members, 0, theirs)
            + _slice(mob.members, ours)
            + _slice(other.members, theirs)
        )
        mob.wounds += other.wounds
        mob.attacks += tuple(each for each in other.attacks if each.name not in {own.name for own in mob.attacks})
        mob.powers += tuple(each for each in other.powers if each.name not in {own.name for own in mob.powers})
        mob.items += other.items
        self.remove(other)
        if self.size(mob) < standing:
            self.tell("The damage of two hurt figures adds up, and it is enough to fell one.")

    def split_off(self, mob: Mob, id: str, skip: int, count: int, name: str = "") -> Mob:
        """Move `count` standing figures to a new mob. The first `skip` stay, since only the first can be hurt."""
        start = self.fallen(mob) + skip
        leaving = _slice(mob.members, start, start + count)
        new = self.records.add(Mob(id=id, name=name, members=leaving, attacks=mob.attacks, powers=mob.powers))
        mob.members = _merged(_slice(mob.members, 0, start) + _slice(mob.members, start + count))
        self.came_from(new, mob)
        self.after_splitting(mob, new)
        self.place_beside(mob, new)
        self.tell(f"{counted(count, 'figure leaves', 'figures leave')} {mob.name}.")
        return new

    def place_beside(self, old: Mob, new: Mob) -> None:
        """On the board, those who leave stand next to the rest, on the side with more room."""
        if (token := self.board.token(old)) and (surface := self.board.surface):
            base = self.token_base(new)
            step = (token.base + base) / 2 * (1 if token.x <= surface.width / 2 else -1)
            self.board.place(new, min(max(0, token.x + step), surface.width), token.y, base)


def resized(mob: Mob, count: int) -> Mob:
    """A copy with this many figures in all: it loses its last ones, or gains more like them."""
    *first, last = mob.members
    return replace(mob, members=_slice((*first, replace(last, count=last.count + count)), 0, count))


def _slice(members: Members, start: int, stop: int | None = None) -> Members:
    """The figures from one position up to another, in their groups."""
    found, first = [], 0
    for member in members:
        last = first + member.count
        count = min(last, last if stop is None else stop) - max(first, start)
        if count > 0:
            found.append(replace(member, count=count))
        first = last
    return tuple(found)


def _merged(members: Members) -> Members:
    """Neighbouring groups of the same figure as one."""
    alike = groupby(members, key=lambda member: replace(member, count=1))
    return tuple(replace(one, count=sum(member.count for member in group)) for one, group in alike)
