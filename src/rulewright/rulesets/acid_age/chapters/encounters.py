"""Initiative, turns and defending."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from rulewright import About, Invalid, NotAllowed, action
from rulewright.common.words import hint, quoted

from ..outcomes import Turn
from ..sheets import CURRENT, Carrier, Combatant, Encounter, Figure, Mob, Place, Stash
from .figures import Figures
from .inputs import Distance, SkipBleed
from .turns import Turns
from .wounds import Wounds


def places(rules: Figures, target: Combatant) -> list[str]:
    """Where in the order it could move to, from the top."""
    encounter = rules.encounter()
    return [*(f"before {it.id}" for it in (encounter.order if encounter else ()) if it.id != target.id), "last"]


Position = Annotated[int | str, About("A place in the order: from 1, `before ID` or `last`.", positions=places)]


class Encounters(Wounds, Turns):
    def must_be_at_peace(self) -> None:
        if self.encounter():
            raise NotAllowed("An encounter is under way. End it first, or have newcomers enter it.")

    def must_fight(self) -> Encounter:
        encounter = self.encounter()
        if encounter is None:
            raise NotAllowed("There is no encounter. Start an encounter first.")
        return encounter

    def must_be_fighting(self, target: Combatant) -> None:
        self.position(self.must_fight(), target)

    def must_be_acting(self, target: Combatant | None) -> None:
        acting = self.records.get(Combatant, self.must_fight().turn)
        if target is not None and target.id != acting.id:
            raise NotAllowed(f"It is {acting.name}'s turn, not {target.name}'s.")

    def must_be_another(self, target: Combatant, controller: Combatant | None) -> None:
        if controller is target:
            raise Invalid(f"{target.name} can't control itself.")

    @action(gm=True, basis="base", label="Start an encounter", needs=must_be_at_peace)
    def start_encounter(
        self, combatants: Annotated[tuple[Combatant, ...], About("The default is everyone standing.")] = ()
    ) -> Turn:
        """Roll initiative, and start the first round."""
        everyone = self.records.all(Combatant)
        chosen = {self.records.add(each).id: each for each in combatants or everyone}
        standing = [each for each in chosen.values() if not self.down(each)]
        if not standing:
            raise NotAllowed("Nobody is standing to fight. Add a figure or a mob first.")
        minions = self.minions_among(everyone, standing)
        order = self.initiative([each for each in standing if each.id not in minions])
        encounter = self.records.add(Encounter(id=CURRENT, order=order, turn=order[0].id))
        if minions:
            self.bring_minions(encounter, [chosen[place.id] for place in order])
        encounter.bystanders = tuple([each.id for each in everyone if each.defended_by and not encounter.has(each)])
        for each in standing:
            each.treatments = 0
        self.start_turn(chosen[order[0].id])
        names = tuple([(chosen.get(place.id) or minions[place.id]).name for place in encounter.order])
        return Turn(1, order[0].id, names[0], order=names)

    @action(basis="base", label="End the turn", needs=(must_fight, must_be_acting))
    def next(
        self,
        target: Annotated[Combatant | None, About("Whose turn is ending, to be sure.")] = None,
        *,
        skip_bleed: SkipBleed = False,
    ) -> Turn:
        """End this turn, with its bleeding, and start that of the next one standing."""
        encounter = self.must_fight()
        acting = self.records.get(Combatant, encounter.turn)
        ended = self.end_turn(acting, skip_bleed=skip_bleed or encounter.bled)
        encounter.bled = False
        following = self.pass_turn(encounter)
        if following is None:
            return Turn(encounter.round, None, "", ended)
        return Turn(encounter.round, following.id, following.name, ended)

    @action(basis="base", needs=Figures.must_stand)
    def defend(
        self,
        defender: Combatant,
        ally: Annotated[Combatant | None, About("An ally within Reach. The default is oneself.")] = None,
        *,
        distance: Distance = None,
    ) -> None:
        """Lower one's own Defense, or an ally's, until the defender's next turn. Lower is better."""
        protected = self.records.add(ally or defender)
        self.records.add(defender)
        if protected is not defender:
            self.must_reach(self.how_far(defender, protected, distance), None)
        self.take_action(defender)
        self.stop_defending(defender)
        protected.defended_by += (defender.id,)
        self._keep_track_of(protected)
        self.tell(f"{defender.name} defends{'' if protected is defender else ' ' + protected.name}.")

    @action(gm=True, basis="base")
    def stop_defending(self, defender: Combatant) -> None:
        """Stop defending. In an encounter this happens by itself, when the defender's next turn comes."""
        for each in self._on_the_scene():
            if defender.id in each.defended_by:
                each.defended_by = tuple(id for id in each.defended_by if id != defender.id)

    @action(gm=True, basis="base", label="Enter the encounter", needs=(must_be_another, must_fight))
    def enter(
        self,
        target: Combatant,
        *,
        controller: Annotated[Combatant | None, About("A minion acts right after its controller.")] = None,
    ) -> None:
        """Join the encounter, rolling for a place in the order. Anyone may be made a minion, even if already in it."""
        encounter, id = self.must_fight(), self.records.add(target).id
        order = list(encounter.order)
        if controller is not None:
            if order[self.position(encounter, controller)].controller:
                raise NotAllowed(f"{controller.name} is a minion, so it can't control one.")
            self.follow(encounter, target, controller)
        elif encounter.has(target):
            raise NotAllowed(f"{target.name} is already in the encounter. To make it a minion, give a controller.")
        elif above := [it for it in self.controllers(target) if it in {place.id for place in order}]:
            self.must_stand(target)
            self.follow(encounter, target, self.records.get(Combatant, above[0]))
        else:
            self.must_stand(target)
            successes, target.treatments = self.roll_initiative(target), 0
            slower = (at for at, it in enumerate(order) if it.successes is not None and it.successes < successes)
            order.insert(next(slower, len(order)), Place(id, successes))
            _set_order(encounter, order)
        if isinstance(target, Figure):
            self.bring_minions(encounter, [target])
        self.tell(f"{target.name} enters the order at {self.position(encounter, target) + 1}.")

    @action(gm=True, basis="base", label="Leave the encounter", needs=(must_fight, must_be_fighting))
    def leave(self, target: Combatant) -> None:
        """Leave the encounter. Its minions stay, and act by themselves."""
        encounter = self.must_fight()
        self.stop_defending(target)
        if encounter.turn == target.id:
            encounter.bled = False
            self.pass_turn(encounter)
        staying = [place for place in encounter.order if place.id != target.id]
        _set_order(encounter, [replace(it, controller="") if it.controller == target.id else it for it in staying])
        self._keep_track_of(target)
        self.tell(f"{target.name} leaves the encounter.")
        if encounter.turn == target.id:
            self.end_encounter()

    @action(gm=True, basis="base", label="Move in the order", needs=(must_fight, must_be_fighting))
    def reorder(self, target: Combatant, position: Position) -> None:
        """Move to another place in the order, with any minions. A minion that is moved acts by itself."""
        encounter = self.must_fight()
        order = list(encounter.order)
        place = order.pop(self.position(encounter, target))
        if isinstance(position, str):
            if position not in (known := places(self, target)):
                raise NotAllowed(f"The order has no place {quoted(position)}. {hint(position, known)}")
            position = known.index(position) + 1
        order.insert(position - 1, replace(place, controller=""))
        _set_order(encounter, order)
        self.tell(f"{target.name} moves to {self.position(encounter, target) + 1} in the order.")

    @action(gm=True, basis="base", label="End the encounter", needs=must_fight)
    def end_encounter(self) -> None:
        """End the encounter. Nobody is defending any more, but wounds stay."""
        encounter = self.must_fight()
        for each in self._on_the_scene():
            each.defended_by, each.treatments = (), 0
            self.clear_turn(each)
        self.records.remove(encounter)
        self.tell("The encounter is over.")

    def roll_initiative(self, target: Combatant) -> int:
        """Initiative is a roll of Presence."""
        return self.roll_pool(target, self.pool(target, "presence", 0, None), "Initiative")

    def initiative(self, combatants: Sequence[Combatant]) -> tuple[Place, ...]:
        """Most successes go first. Ties go to the higher Presence, and then to a die."""
        rank = {each.id: (self.roll_initiative(each), self.best_presence(each)) for each in combatants}
        order: list[Combatant] = []
        for place in sorted(set(rank.values()), reverse=True):
            tied = [each for each in combatants if rank[each.id] == place]
            if len(tied) > 1:
                tied.sort(key=lambda each: -self.dice.die(self.options.die, each, "Initiative tie"))
            order += tied
        return tuple(Place(each.id, rank[each.id][0]) for each in order)

    def best_presence(self, target: Combatant) -> int:
        """For a tie, a mob has the Presence of its best standing figure."""
        return max(figure.presence for figure, _ in self.standing(target))

    def start_turn(self, target: Combatant) -> None:
        """Defending lasts until the defender's turn comes round again."""
        self.stop_defending(target)
        self.clear_turn(target)

    def pass_turn(self, encounter: Encounter) -> Combatant | None:
        """The turn goes to the first one standing who hasn't had one. When all have, a new round begins."""
        self.clear_turn(self.records.get(Combatant, encounter.turn))
        for new_round, acted in ((False, [*encounter.acted, encounter.turn]), (True, [])):
            for id in [place.id for place in encounter.order if place.id not in acted]:
                following = self.records.get(Combatant, id)
                self.start_turn(following)
                if not self.down(following):
                    encounter.turn, encounter.acted = id, tuple(acted)
                    if new_round:
                        encounter.round += 1
                    return following
                acted.append(id)
        return None

    def follow(self, encounter: Encounter, minion: Combatant, controller: Combatant) -> None:
        """A minion acts right after its controller, and takes any minions of its own along."""
        leader = encounter.order[self.position(encounter, controller)].controller
        leader = controller.id if leader in ("", minion.id) else leader
        if not encounter.has(minion):
            minion.treatments = 0
        order = [replace(it, controller="") if it.id == leader else it for it in encounter.order if it.id != minion.id]
        theirs = [replace(it, controller=leader) for it in order if it.controller == minion.id]
        others = [it for it in order if it.controller != minion.id]
        _set_order(encounter, [*others, *theirs, Place(minion.id, controller=leader)])

    def minions_among(self, sheets: Sequence[Combatant], leaders: Sequence[Combatant]) -> dict[str, Combatant]:
        """Those who are standing and under the control of one of the leaders, by id."""
        controlled = [
            each for each in sheets if isinstance(each, Figure) and each.controlled_by and not self.down(each)
        ]
        return {it.id: it for it in controlled if any(leader.id in self.controllers(it) for leader in leaders)}

    def bring_minions(self, encounter: Encounter, leaders: Sequence[Combatant]) -> None:
        """A controlled figure acts with its controller in every encounter."""
        by_id = {leader.id: leader for leader in leaders}
        for id, minion in self.minions_among(self.records.all(Figure), leaders).items():
            if id not in by_id:
                self.follow(encounter, minion, next(by_id[it] for it in self.controllers(minion) if it in by_id))

    def act_alone(self, encounter: Encounter, target: Combatant) -> None:
        _set_order(encounter, [replace(it, controller="") if it.id == target.id else it for it in encounter.order])

    def position(self, encounter: Encounter, target: Combatant) -> int:
        for index, place in enumerate(encounter.order):
            if place.id == target.id:
                return index
        raise NotAllowed(f"{target.name} is not in the encounter.")

    def after_splitting(self, old: Mob, new: Mob) -> None:
        """A new mob acts right after the one that it left."""
        encounter = self.encounter()
        if encounter and encounter.has(old):
            order, index = list(encounter.order), self.position(encounter, old)
            order.insert(index + 1, replace(order[index], id=new.id))
            _set_order(encounter, order)
            if old.id in encounter.acted:
                encounter.acted = (*encounter.acted, new.id)

    def before_removing(self, sheet: Carrier) -> None:
        if isinstance(sheet, Stash):
            return
        encounter = self.encounter()
        if encounter and encounter.has(sheet):
            self.leave(sheet)
        self.stop_defending(sheet)
        if encounter and sheet.id in encounter.acted:  # a newcomer may be given the same id
            encounter.acted = tuple(id for id in encounter.acted if id != sheet.id)

    def _on_the_scene(self) -> list[Combatant]:
        """Whoever might be defended. An encounter knows, which spares each turn a look at every sheet."""
        encounter = self.encounter()
        if encounter is None:
            return self.records.all(Combatant)
        ids = [*(place.id for place in encounter.order), *encounter.bystanders]
        return [each for id in ids if (each := self.records.find(Combatant, id))]

    def _keep_track_of(self, target: Combatant) -> None:
        encounter = self.encounter()
        if encounter and target.defended_by and not encounter.has(target):
            encounter.bystanders = tuple(dict.fromkeys([*encounter.bystanders, target.id]))


def _set_order(encounter: Encounter, order: Sequence[Place]) -> None:
    """Each minion goes right after its controller. Nobody gains or loses a turn in this round."""
    groups = {place.id: [place] for place in order if not place.controller}
    for place in order:
        if place.controller in groups:
            groups[place.controller].append(place)
    encounter.order = tuple(place for group in groups.values() for place in group)
