"""Gives things the names that she has typed, and carries each change through the cards and the question."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from rulewright.common.errors import Invalid, Place
from rulewright.common.words import titled
from rulewright.core.described import actions_of, readable_fields, sheet_kinds
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import choose
from rulewright.house_rules.format.names import check_action_name, check_name
from rulewright.house_rules.format.shape import INPUT, Shape, one_or_more
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.drafts.at_hand import AtHand, Known
from rulewright.web.lab.drafts.draft import (
    COLUMN,
    REFUSED,
    SHEET,
    TYPING,
    Draft,
    Typed,
    items_of,
    label_of,
    spelled_for,
)
from rulewright.web.lab.drafts.renaming import WORDS, Change, Renaming, names_made
from rulewright.web.lab.drafts.typed_text import name_from, plain_from, shown

_ROW = Shape("Row", {})


def settle_names(cards: Sequence[RulesCard], ask: dict[str, Any]) -> None:
    """Another card that has the same thing follows, so that one question still suits them all."""
    for card in cards:
        for box, text in list(_being_typed(card)):
            twins = [twin for other in cards if other is not card for twin in box.twins(other)]
            try:
                box.settle(text, ask)
            except Invalid as error:
                box.typed.setdefault(REFUSED, {})[box.key] = [text, str(error)]
                continue
            for twin in twins:
                with suppress(Invalid):  # that card keeps the old name
                    twin.settle(text, {})


class NameBox:
    """A box that holds a name, some words, or a word in a table."""

    def __init__(self, card: RulesCard, at: int, place: Place, key: str) -> None:
        self.card, self.at, self.place, self.key = card, at, place, key
        self.draft = card.mechanics[at]
        self.shape = next((shape for where, shape, _ in _holders(self.draft) if where == place), _ROW)
        self.holds_words = key == "among" or self.shape is _ROW

    @property
    def typed(self) -> Typed:
        return next((typed for where, _, typed in _holders(self.draft) if where == self.place), {})

    def twins(self, other: RulesCard) -> Iterator["NameBox"]:
        """Words are part of what a rule does, which cards may differ in, so they have none."""
        for at, draft in enumerate(other.mechanics if self.draft.name and not self.holds_words else ()):
            twin = NameBox(other, at, self.place, self.key)
            is_alike = (draft.part, draft.name) == (self.draft.part, self.draft.name)
            if is_alike and twin.typed.get(self.key, "") == self.typed.get(self.key):
                yield twin

    def settle(self, text: Any, ask: dict[str, Any]) -> None:
        """Each way to carry the change through is tried on a copy. A name is refused if all of them break something."""
        if self.key == "name" and self.typed.get("name") and text == label_of(self.typed):
            self._stop_typing()  # its name needn't follow from its label, if a file gave both
            return
        *ways, last = self._ways_for_words(text) if self.holds_words else self._ways_for_a_name(text)
        changes = next((way for way in ways if not self._what_breaks(way, text)), last)
        if changes and not self.holds_words and (broken := self._what_breaks(changes, text)):
            raise Invalid(broken)
        self._make(changes, text, ask)
        if changes and not self.place and not self.holds_words and "was" in self.shape.keys:
            self._remember(changes[0])

    def _ways_for_a_name(self, text: str) -> list[list[Change]]:
        part, new = self.draft.part, self._name_from(text)
        old = shown(self.typed.get(self.key, "")) or self._unnamed_kind()
        if new == old or (not new and self.key == "as"):
            return [[]]
        if not new:
            raise Invalid("It needs a name.")
        if part == "actions" and not self.place:
            check_action_name(new)
        elif self.shape is not SHEET:
            check_name(new, of_input=self.shape is INPUT)
        if new in self._taken():
            raise Invalid("Another one has this name. Choose a different one.")
        replaced = AtHand(Known(self.card.game(), ()), self.draft).action if self.draft.typed.get("replace") else None
        if replaced and self.key == "as" and old in replaced.outcome:
            raise Invalid(f"The game's own rules know this as {old}, so it must keep that name.")
        if self.place:
            return [[Change("demo" if self.shape is SHEET else self.at, old, new)] if old else []]
        games = self._the_games_names()
        if old and old not in games and new in games:
            raise Invalid("The game already has this name. Choose a different one.")
        if not old or old in games:
            return [[]]
        change = Change(part.replace("values", "fields"), old, new)
        if part == "kinds":
            return [[change, Change(WORDS, old, new, "kind")]]
        words_name_fields = change.owner == "fields" and re.search(
            r"\w\[", str([it.typed for it in self.card.mechanics])
        )
        return [[change, Change(WORDS, old, new)], [change]] if words_name_fields else [[change]]

    def _ways_for_words(self, text: Any) -> list[list[Change]]:
        """One word in place of another is a new name for it. It changes everywhere, if nothing else has either word."""
        was, now = (
            one_or_more(plain_from(it, words=self.shape is not _ROW)) for it in (self.typed.get(self.key, []), text)
        )
        differing = [pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]]
        if len(was) != len(now) or len(differing) != 1 or not all(it and isinstance(it, str) for it in differing[0]):
            return [[]]
        (old, new), words = differing[0], list(_words(self.card))
        everywhere = [[Change(WORDS, old, new)]] if words.count(old) == 1 and new not in words else []
        subject = self.typed.get("name") or self.typed.get("as", "")
        is_its_own = subject and new not in was and self.shape is not _ROW
        return [*everywhere, [Change(WORDS, old, new, subject, self.at if self.place else None)] if is_its_own else []]

    def _name_from(self, text: str) -> str:
        return name_from(text) if self.place else spelled_for(self.draft.part, name_from(text))

    def _unnamed_kind(self) -> str:
        """A new game's first kind of sheet takes the place of the one that it had without saying so."""
        is_first = self.card.is_new_game and sum(it.part == "kinds" for it in self.card.mechanics) == 1
        return (
            next(iter(sheet_kinds(choose(self.card.rules).make()))) if is_first and self.draft.part == "kinds" else ""
        )

    def _taken(self) -> set[str]:
        if not self.place:
            parts = ("fields", "values") if self.draft.part in ("fields", "values") else (self.draft.part,)
            return {it.typed.get("name", "") for it in self.card.mechanics if it.part in parts}
        if self.shape in (SHEET, COLUMN):
            return {"upto", *(it.get("name", "") for it in items_of(self.draft.typed, str(self.place[0])))}
        others = Draft(self.draft.part, self.draft.typed | {"inputs": []})
        games = AtHand(Known(self.card.game(), self.card.mechanics), others).inputs
        made = names_made(self.draft).items()
        # Two steps may give the same name, and then the later one wins.
        return {
            *games,
            *(name for name, it in made if it is not self.typed and not (self.key == "as" and "kind" in it)),
        }

    def _the_games_names(self) -> set[str]:
        game = choose(self.card.rules, files=False).make()
        kinds = {} if self.card.is_new_game else sheet_kinds(game)
        fields = {name for kind in sheet_kinds(game).values() for name in readable_fields(game, kind)}
        own: dict[str, Collection[str]] = {
            "kinds": kinds,
            "new_options": fields_of(type(game.options)),
            "actions": actions_of(game),
        }
        return {*(own | {"fields": fields, "values": fields}).get(self.draft.part, ())}

    def _what_breaks(self, changes: list[Change], text: Any) -> str:
        trial = NameBox(deepcopy(self.card), self.at, self.place, self.key)
        trial._make(changes, text, {})
        pairs = zip(self.card.problems(), trial.card.problems(), strict=True)
        worse = sorted((now for was, now in pairs if now and not was), key=lambda it: it.waits)
        return worse[0].message if worse else ""

    def _make(self, changes: list[Change], text: Any, ask: dict[str, Any]) -> None:
        for change in changes:
            renaming = Renaming(self.card.mechanics, change)
            if change.owner != "demo" or change.new not in ask.get("sheets", ()):  # or two sheets would become one
                renaming.in_question(ask)
            if scratch := self.card.scratch:
                move: dict[str, Any] = {"action": scratch.action, "args": scratch.args}
                scratch.sheets = renaming.in_scene(scratch.sheets, move)
                scratch.action, scratch.args = move["action"], move["args"]
            renaming.in_drafts()
        typed = self.typed
        typed[self.key] = text if self.holds_words else self._name_from(text)
        if self.key == "name" and "label" in self.shape.keys:
            is_plain = self.shape is not SHEET and text.strip() in (typed["name"], titled(typed["name"]))
            typed["label"] = "" if is_plain else text.strip()
        self._stop_typing()

    def _stop_typing(self) -> None:
        typed = self.typed
        for pending in (TYPING, REFUSED):
            typed.get(pending, {}).pop(self.key, None)
        for key in [key for key in (TYPING, REFUSED, "label") if key in typed and not typed[key]]:
            del typed[key]

    def _remember(self, change: Change) -> None:
        """Sheets find their values by `was`, so it lists each old name that they may have."""
        draft = self.draft
        is_known = draft.kept or (change.old == self._unnamed_kind() and any(it.kept for it in self.card.mechanics))
        earlier = plain_from(one_or_more(draft.typed.get("was", [])), words=True)
        was = [*(it for it in earlier if it not in (change.old, change.new)), *[change.old] * is_known]
        draft.typed["was"], draft.kept = was[0] if len(was) == 1 else was, False


def _being_typed(card: RulesCard) -> Iterator[tuple[NameBox, Any]]:
    for at, draft in enumerate(card.mechanics):
        for place, _, typed in _holders(draft):
            yield from ((NameBox(card, at, place, key), text) for key, text in typed.get(TYPING, {}).items())


def _holders(draft: Draft) -> Iterator[tuple[Place, Shape, Typed]]:
    yield from draft.holders()
    yield from ((("rows", index), _ROW, row) for index, row in enumerate(items_of(draft.typed, "rows")))


def _words(card: RulesCard) -> Iterator[Any]:
    """Every word that a list or a table gives."""
    for _, shape, typed in (each for draft in card.mechanics for each in _holders(draft)):
        yield from plain_from([*typed.values()] if shape is _ROW else one_or_more(typed.get("among", [])))
