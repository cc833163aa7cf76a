"""Reaction Checks, and the hazards that call for them."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from rulewright import About, Invalid, Name, NotAllowed, action
from rulewright.common.words import id_from, is_id, plain, quoted, unknown

from ..outcomes import Reaction, ReactionRoll
from ..sheets import Bonus, Combatant, Difficulty, Figure, Hazard, Increment, Mob, SavedHazard, Stat, Wound
from .figures import Figures
from .inputs import GM, Involved, named
from .items import Items, UsedItem
from .mobs import Mobs

HazardName = Annotated[Name, About("A saved Reaction Check.", among=lambda rules, _: rules.hazards())]
SavedName = Annotated[Name, About(among=lambda rules, _: [each.name for each in rules.records.all(SavedHazard)])]
OnSuccess = Annotated[str, About("What success does.")]
OnFailure = Annotated[str, About("What failure does.")]
FailureWound = Annotated[Wound | None, About("The wound that failure leaves.")]
SplitName = Annotated[Name | None, About("If only some pass, the rest become a mob with this name.", high=190)]


class Reactions(Items, Mobs):
    def must_be_called_for(self, hazard: str | None, stat: Stat | None, difficulty: int | None) -> None:
        self.called_for(hazard, stat=stat, difficulty=difficulty)

    @action(label="Reaction Check", needs=(must_be_called_for, Figures.must_stand))
    def react(
        self,
        target: Combatant,
        stat: Stat | None = None,
        difficulty: Annotated[Difficulty | None, GM] = None,
        *,
        hazard: HazardName | None = None,
        item: UsedItem = None,
        increment: Annotated[Increment | None, GM] = None,
        wound: Annotated[FailureWound, GM] = None,
        on_success: Annotated[OnSuccess | None, GM] = None,
        on_failure: Annotated[OnFailure | None, GM] = None,
        bonus: Annotated[Bonus, GM] = 0,
        involved: Involved = None,
        split_failed: SplitName = None,
    ) -> Reaction:
        """Make a Reaction Check, by its stat and difficulty or by a hazard's name.

        A mob rolls all its dice at once. With no Damage Increment, each difficulty's worth of successes passes one
        figure. With one, the difficulty is multiplied by the figures, and each success lacking does that much damage.
        """
        effects = {"wound": wound, "on_success": on_success, "on_failure": on_failure}
        check = self.called_for(hazard, stat=stat, difficulty=difficulty, increment=increment, **effects)
        namesake = self.records.find(Combatant, split_failed) if split_failed and isinstance(target, Mob) else None
        if namesake is target or isinstance(namesake, Figure):
            raise NotAllowed(f"The name {quoted(split_failed)} is in use. Give those who fail another.")
        name = self._named_hazard(hazard)[0] if hazard else None
        return self.then(self.face_hazard, target, name, check, bonus, involved, split_failed, item)

    @action(gm=True, basis="base", secret=True)
    def save_hazard(
        self,
        name: Name,
        stat: Stat,
        difficulty: Difficulty,
        *,
        increment: Increment = 0,
        wound: FailureWound = None,
        on_success: OnSuccess = "",
        on_failure: OnFailure = "",
    ) -> None:
        """Save a Reaction Check under a name, in place of any that has it."""
        hazard = Hazard(stat, difficulty, increment, wound, on_success, on_failure)
        saved = {plain(each.name): each for each in self.records.all(SavedHazard)}
        if plain(name) in saved:
            saved[plain(name)].hazard = hazard
        else:
            id = id_from(name, {each.id for each in saved.values()})
            self.records.add(SavedHazard(id=id, name=name, hazard=hazard))
        self.tell(f"Saved {name}: {stat.title()}, difficulty {difficulty}, DI {increment}.")

    @action(gm=True, basis="base", secret=True)
    def forget_hazard(self, name: SavedName) -> None:
        """Forget a hazard that was saved in this campaign."""
        saved = named("saved hazard", name, self.records.all(SavedHazard))
        self.records.remove(saved)
        self.tell(f"Forgot {saved.name}.")

    def face(
        self,
        target: Combatant,
        check: Hazard,
        bonus: int = 0,
        involved: int | None = None,
        split: str | None = None,
        item: str | None = None,
    ) -> Reaction:
        """Roll a Reaction Check and suffer what it lists: damage for each success lacking, a wound, its effects."""
        self.must_stand(target)
        figures = self.size(target) if involved is None else min(involved, self.size(target))
        if item is None:
            roll, used = self.roll_reaction(target, check, bonus, figures), None
        else:
            dice, successes, used = self.roll_stat(target, check.stat, bonus, figures, item, "Reaction Check")
            roll = self.share_successes(check, dice, successes, figures)
        result = self.judge_reaction(check, roll, figures)
        effects = (check.on_success if result != "failure" else "", check.on_failure if result != "success" else "")
        outcome = Reaction(
            result=result,
            successes=roll.successes,
            difficulty=check.difficulty,
            effects=tuple(filter(None, effects)),
            who=target.name,
            dice=roll.dice,
            figures=figures,
            check=check,
            worn=used.worn if used else 0,
            item=used,
        )
        if check.increment:
            outcome.difficulty *= figures
            outcome.failed_by = roll.failed_by
            outcome.damage = roll.failed_by * check.increment
            outcome.figures_lost = self.take_damage(target, outcome.damage)
        else:
            outcome.passed, outcome.failed = roll.passed, figures - roll.passed
        if split and result == "both" and isinstance(target, Mob):
            outcome.split_into, name = self._unused(split)
            target = self.split_off(target, outcome.split_into, roll.passed, figures - roll.passed, name)
        if check.wound and result != "success":
            self.gain_wound(target, check.wound)
        return outcome

    def face_hazard(self, target: Combatant, name: str | None, check: Hazard, *how: Any) -> Reaction:
        """Face a check, under the name of the hazard that calls for it, if any."""
        outcome = self.face(target, check, *how)
        outcome.hazard = name
        return outcome

    def roll_reaction(self, target: Combatant, check: Hazard, bonus: int, figures: int) -> ReactionRoll:
        """A mob pools its dice for one roll, and its figures share the successes."""
        dice = self.pool(target, check.stat, bonus, figures)
        return self.share_successes(check, dice, self.roll_pool(target, dice, "Reaction Check"), figures)

    def share_successes(self, check: Hazard, dice: int, successes: int, figures: int) -> ReactionRoll:
        """Each difficulty's worth of successes passes one figure."""
        passed = min(figures, successes // check.difficulty)
        return ReactionRoll(dice, successes, passed, max(0, check.difficulty * figures - successes))

    def judge_reaction(self, check: Hazard, roll: ReactionRoll, figures: int) -> Literal["success", "failure", "both"]:
        """A check succeeds if every figure passes. One that does no damage can be passed by only some."""
        if roll.passed == figures:
            return "success"
        return "both" if roll.passed and not check.increment else "failure"

    def hazards(self) -> dict[str, Hazard]:
        """The hazards by name: the rules' own, then those saved in the campaign."""
        return self.options.hazards | {saved.name: saved.hazard for saved in self.records.all(SavedHazard)}

    def called_for(self, name: str | None, **given: Any) -> Hazard:
        """The check to make: a hazard, with anything that is given in place of what it lists."""
        given = {key: value for key, value in given.items() if value is not None}
        if name is None:
            if "stat" not in given or "difficulty" not in given:
                raise Invalid("A Reaction Check needs a hazard, or a stat and a difficulty from the GM.")
            return Hazard(**given)
        return replace(self._named_hazard(name)[1], **given)

    def _named_hazard(self, name: str) -> tuple[str, Hazard]:
        """A hazard, with its name as it was written down."""
        wanted = plain(name)
        for known, hazard in reversed(self.hazards().items()):
            if plain(known) == wanted:
                return known, hazard
        raise unknown("hazard", name, self.hazards())

    def _unused(self, name: str) -> tuple[str, str]:
        """An id and a name for a new mob, numbered if another mob has them."""
        stem = name if is_id(name) else id_from(name)
        id, numbered, number = stem, name, 1
        while self.records.find(Combatant, id):
            number += 1
            id, numbered = f"{stem[:56]}_{number}", f"{name} {number}"
        return id, numbered
