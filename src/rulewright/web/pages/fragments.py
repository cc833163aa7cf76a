"""A live page as fragments, so that a redraw renders and sends only those that changed.

A fragment is one element with an id. Where it holds another fragment it has only a stub, `<div id="x" data-stub>`,
so a change to one sheet changes that sheet's fragment and nothing around it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec import json

from rulewright.web.pages.rendering import in_reading_order

_OPENING = re.compile(r'<(\w+) id="([^"]+)"')
_STUB = re.compile(r'<\w+ id="([^"]+)" data-stub></\w+>')


class Fragment(NamedTuple):
    id: str
    html: str
    stub: str


@dataclass(frozen=True)
class _Arguments:
    """A macro's arguments, compared by their JSON, since they may hold lists."""

    encoded: bytes
    values: tuple[Any, ...] = field(compare=False)


class Page:
    """The fragments of one person's page. Each method that adds one gives its stub, for the template to print."""

    def __init__(self) -> None:
        self.fragments: dict[str, str] = {}
        """Each fragment's HTML by its id, inner ones before those that hold them."""

    def add(self, html: str) -> Markup:
        return self.place_all([_fragment(html)])

    def fragment(self, caller: Callable[[], str]) -> Markup:
        """`add`, for `{% call page.fragment() %}`."""
        return self.add(caller())

    def draw(self, macro: Callable[..., str], *values: Any) -> Markup:
        return self.place_all([drawn(macro, *values)])

    def place_all(self, fragments: Sequence[Fragment]) -> Markup:
        self.fragments.update([(each.id, each.html) for each in fragments])
        return Markup("".join([each.stub for each in fragments]))

    def whole(self, html: str) -> Markup:
        """HTML with its stubs filled in. Users' text is escaped by now, so it can't pass for a stub."""
        return Markup(_STUB.sub(lambda stub: self.whole(self.fragments[stub[1]]), html))

    def since(self, earlier: "Page") -> list[str]:
        """The fragments that differ from an earlier drawing, outer ones first."""
        return [html for id, html in reversed(self.fragments.items()) if earlier.fragments.get(id) != html]


def drawn(macro: Callable[..., str], *values: Any) -> Fragment:
    """A macro's fragment, rendered once for the same plain data. It depends on nothing else, so anyone may share it."""
    return _drawn(macro, _Arguments(json.encode(values), values))


@lru_cache(maxsize=4096)
def _drawn(macro: Callable[..., str], arguments: _Arguments) -> Fragment:
    return _fragment(macro(*arguments.values))


def _fragment(text: str) -> Fragment:
    html = in_reading_order(str(text)).strip()
    opening = _OPENING.match(html)
    assert opening, "a fragment is one element, with its id first"
    tag, id = opening.groups()
    return Fragment(id, html, f'<{tag} id="{id}" data-stub></{tag}>')
