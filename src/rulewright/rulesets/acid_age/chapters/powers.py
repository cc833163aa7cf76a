"""Powers: what they cost, whom they reach, and the Reaction Checks that they call for."""

from typing import Annotated

from rulewright import About, Circle, Name, NotAllowed, action
from rulewright.common.words import plain

from ..outcomes import PowerUsed
from ..sheets import Combatant, Difficulty, Increment, Power, PowerRange, PowerText, Radius, Stat, Wound
from .inputs import Distance, named
from .reactions import Reactions

PowerName = Annotated[Name, About("A power on its sheet.", among=lambda _, user: [each.name for each in user.powers])]


class Powers(Reactions):
    def power_of(self, user: Combatant, power: str) -> Power:
        return named(f"power of {user.name}'s called", power, user.powers)

    @action(basis="base", label="Use a power", needs=(power_of, Reactions.must_stand))
    def power(
        self,
        user: Combatant,
        power: PowerName,
        targets: Annotated[tuple[Combatant, ...], About(low=1, foe=True)] = (),
        *,
        distance: Distance = None,
    ) -> PowerUsed:
        """Use a power by name: pay its Willpower, and each target makes its Reaction Check, if it has one."""
        used = self.power_of(user, power)
        check, bursts = used.check, used.radius is not None and self.board.token(user) is not None
        if check and not (targets or bursts):
            targets = (self.choose_target(user, used),)
        for each in targets:
            self.must_stand(each)
            if used.range is not None and each is not user:
                self.must_reach(self.how_far(user, each, distance), used.range)
        caught = {each.id or each.name: each for each in (*targets, *self.burst(user, used, targets))}
        self.take_action(user)
        if used.cost:
            self.pay_willpower(user, used.cost)
        if check is None:
            return PowerUsed(user.name, used.name, {}, used.text, tuple(each.name for each in caught.values()))
        return PowerUsed(user.name, used.name, {id: self.face(each, check) for id, each in caught.items()}, used.text)

    def choose_target(self, user: Combatant, power: Power) -> Combatant:
        """A Reaction Check needs somebody to make it."""
        others = [each for each in self.still_standing(self.records.all(Combatant)) if each is not user]
        if not others:
            raise NotAllowed(f"Nobody else is standing for {power.name} to be used on.")
        names = [each.name for each in others]
        by_name = {it.name if names.count(it.name) == 1 else f"{it.name} ({it.id})": it for it in others}
        return by_name[self.choose(user, f"Whom is {power.name} used on?", list(by_name))]

    def burst(self, user: Combatant, power: Power, targets: tuple[Combatant, ...]) -> list[Combatant]:
        """On the board, a radius catches everyone else standing, round its first target's centre or its user's."""
        if power.radius is None or (centre := self.board.token(targets[0] if targets else user)) is None:
            return []
        within = self.board.within(Circle(centre.x, centre.y, power.radius))
        return [each for each in self.still_standing(within) if each is not user]

    @action(gm=True, basis="base")
    def add_power(
        self,
        target: Combatant,
        name: Name,
        stat: Annotated[Stat | None, About("Of its Reaction Check, if it has one.")] = None,
        difficulty: Difficulty = 1,
        *,
        cost: Annotated[int, About("Willpower to use it.", low=0, high=999)] = 0,
        range: PowerRange = None,
        radius: Radius = None,
        text: PowerText = "",
        increment: Increment = 0,
        wound: Wound | None = None,
        on_success: str = "",
        on_failure: str = "",
    ) -> None:
        """Put a named power on a sheet, in place of any with that name. Its targets make any Reaction Check given."""
        others = tuple(each for each in target.powers if plain(each.name) != plain(name))
        check = (stat, difficulty, increment, wound, on_success, on_failure)
        target.powers = (*others, Power(*check, name=name, cost=cost, range=range, radius=radius, text=text))
        self.validate(target)
