"""What steps add to the narration. The odds leave all of this out."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import MAX_TEXT, Group, TableOf
from rulewright.house_rules.format.terms import BRACES, pieces
from rulewright.house_rules.steps.running import RULES, STORY, Frame, Read, Step, spend
from rulewright.house_rules.steps.scope import Scope


class Story:
    """One action's story so far. It is put into words only if someone reads it."""

    def __init__(self) -> None:
        self.parts: list[Callable[[], str]] = []
        self.remarks = True
        """Each roll and value is remarked on, unless the steps tell what happened in their own words."""

    def told(self) -> str:
        return " ".join(filter(None, (part() for part in self.parts)))


def remark(frame: Frame, words: Callable[[], str]) -> None:
    if (story := frame[STORY]) is not None and story.remarks:
        story.parts.append(words)


def remarked(step: Step, words: Callable[[Any], str]) -> Step:
    """A step, and then a remark on its result. That is a step apart, so that the odds can drop it."""

    def say(frame: Frame) -> None:
        if (value := frame[step.slot]) is not None:
            remark(frame, lambda: words(value)[:MAX_TEXT])

    return replace(step, do=None, slot="", uses=frozenset(), steps=(step, Step(do=say)))


def template(text: str, scope: Scope) -> Read:
    """The function that fills in the braces. What it puts there is never read as braces in turn."""
    parts = [piece if isinstance(piece, str) else _shown(piece, scope) for piece in pieces(text)]
    return lambda frame: "".join([it if isinstance(it, str) else it(frame) for it in parts])[:MAX_TEXT]


def reason(text: str, scope: Scope) -> Read:
    """A refusal may have braces as a `tell` does. Unless they hold some name, they are just text."""
    try:
        return template(text, scope)
    except Invalid:
        if any(word in scope.names() for found in BRACES.finditer(text) for word in re.findall(r"\w+", found[1] or "")):
            raise
        return lambda _: text


def tell(frame: Frame, words: Read) -> None:
    """Unlike `say`, it can say the same thing twice, as it may well do in a `repeat`."""
    if frame[STORY] is not None:
        spend(frame, len(text := words(frame)) // 20)
        frame[RULES]._running.notices.append(text)


def _shown(node: Any, scope: Scope) -> Read:
    if str(node) in scope.sheets:
        sheet = scope.sheet(str(node))
        return lambda frame: in_words((found := sheet(frame)) and found.name)
    found = scope.reader(node)
    if isinstance(found.field, Group | TableOf):
        raise Invalid(
            f"{node} has several parts. Name one, as in {{{node}.{next(iter(scope.fields(str(node))), 'PART')}}}."
        )
    return lambda frame: in_words(found.read(frame))[:MAX_TEXT]
