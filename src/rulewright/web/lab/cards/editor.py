"""What a card shows of its drafts: each one's form, problem and sentence, and what can be added to them."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import listed, titled
from rulewright.house_rules.format.checking import read_definition
from rulewright.house_rules.format.sentences import sentences, step_sentence
from rulewright.house_rules.format.shape import PARTS
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.cards.questions import Questions
from rulewright.web.lab.drafts.at_hand import AtHand, Known, Names
from rulewright.web.lab.drafts.boxes import Box, form_for
from rulewright.web.lab.drafts.checking import Problem
from rulewright.web.lab.drafts.converting import definition_of, entry_of
from rulewright.web.lab.drafts.draft import Draft
from rulewright.web.lab.drafts.starters import new_parts, replacements

_FEW_STEPS = 3
_HEADINGS = {
    "kinds": "Kinds of sheet",
    "new_options": "New options",
    "before": "Hooks",
    "after": "Hooks",
    "remove": "Taken out",
    "demo": "To try it with",
}


class DraftForm(Struct, kw_only=True):
    at: int
    """The draft's position on its card."""
    draft: Draft
    heading: str
    title: str
    problem: Problem | None
    body: Box
    names: Names
    replaces: str = ""
    """What the game's own rule says."""
    sentence: str = ""
    read_back: str = ""
    """As much of the sentence as goes under the open form."""
    question: dict[str, Any] | None = None
    """An odds question that shows what it does."""


class Editor:
    """The forms of one card, in the order of a file's parts."""

    def __init__(self, card: RulesCard) -> None:
        self.card, self.rules = card, card.game()
        self._known, self._questions = Known(self.rules, card.mechanics), Questions(self.rules, card.ready())
        forms = [self._form(at, *pair) for at, pair in enumerate(zip(card.mechanics, card.problems(), strict=True))]
        headings = [_HEADINGS.get(part, titled(part)) for part in PARTS]
        self.forms = sorted(forms, key=lambda form: headings.index(form.heading))
        self.new_parts, self.replacements = new_parts(self._known), list(replacements(self._known))

    def _form(self, at: int, draft: Draft, problem: Problem | None) -> DraftForm:
        at_hand = AtHand(self._known, draft)
        form = DraftForm(
            at=at,
            draft=draft,
            heading=_HEADINGS.get(draft.part, titled(draft.part)),
            title=draft.title,
            problem=problem,
            body=form_for(at_hand, problem),
            names=at_hand.names,
        )
        if draft.is_hook and draft.actions:
            labels = dict(at_hand.listed("action"))
            form.title = f"{draft.shape.title} {listed((labels.get(it, titled(it)) for it in draft.actions), 'or')}"
        elif at_hand.action:
            form.replaces = at_hand.action.summary
        if problem is None:
            form.sentence = " ".join(sentences(self.rules, definition_of([draft])).values())
            form.question = self._questions.about(draft)
        form.read_back = self._read_back(form)
        return form

    def _read_back(self, form: DraftForm) -> str:
        """Many steps would make a wall of words, so then each has its sentence under its own boxes."""
        entry = entry_of(form.draft)
        boxes = [box for box in form.body.all() if box.kind == "item" and box.place[:-1] == ("steps",)]
        if len(boxes) <= _FEW_STEPS:
            return form.sentence
        for box, step in zip(boxes, entry["steps"], strict=True):
            with suppress(Invalid, TooBig):  # the others keep theirs, so that nothing moves while she types
                read_definition({"rules": {"alone": {"steps": [step]}}})
                box.value = step_sentence(self.rules, entry, step)
        return "" if form.draft.is_hook else form.sentence.removesuffix(" ".join(it.value for it in boxes)).strip()

    def offered(self) -> Any:
        """What the card adds to the question's forms, which are drawn again whenever it changes."""
        actions = [(it.name, it.label, [*it.inputs], [*it.outcome]) for it in self._known.actions.values()]
        parts = ("kinds", "fields", "values", "new_options", "questions", "remove")
        return [actions, definition_of([draft for draft in self.card.ready() if draft.part in parts])]
