"""Rewrites a TOML document so that it holds other data.

tomlkit spells the new values. It can't do the rest: it gives a heading's comments to the table above, and can't rename.
"""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit
from msgspec import Struct

from rulewright.common.errors import Place
from rulewright.house_rules.rewriting.matching import Moves, places_after, same
from rulewright.house_rules.rewriting.pieces import Piece, comments_in, cut, key_and_value, names_in
from rulewright.house_rules.writing import spelled


class Section(Struct):
    """A heading and its statements. The top of the file is one, with no heading."""

    place: Place
    pieces: list[Piece]


def rewritten(text: str, new: dict[str, Any], known: Moves, afresh: str) -> str:
    """The text, changed no more than it must be. Failing that, its comments above `afresh`, which has the same data."""
    changed = _Rewriting(tomllib.loads(text), new, known).document(text)
    with suppress(tomllib.TOMLDecodeError):
        if same(tomllib.loads(changed), new):
            return changed
    return "\n".join([*comments_in(text), afresh])


class _Rewriting:
    def __init__(self, old: dict[str, Any], new: dict[str, Any], known: Moves) -> None:
        self.old, self.new, self.moved = old, new, places_after(old, new, known)
        self.written: set[Place] = set()
        """The new places that a statement gives whole."""

    def document(self, text: str) -> str:
        pieces, tail = cut("\n" + text, "\n")
        sections, spare = [], ""
        for section in _sections(pieces):
            if section.place not in self.moved:
                spare += section.pieces[0].before.rpartition("\n\n")[0]  # comments that aren't right above it stay
                continue
            place, kept = self.moved[section.place], []
            for piece in section.pieces:
                is_heading = piece.code.startswith("[")
                code = self._heading(piece.code, section.place) if is_heading else self._pair(piece.code, section.place)
                if code:
                    kept.append(Piece(spare + piece.before, code, piece.remark))
                spare = "" if code else spare + piece.before.rstrip()
            sections.append(Section(place, kept))
        self._add_the_rest(sections)
        lines = (piece.before + piece.code + piece.remark for section in sections for piece in section.pieces)
        return ("".join(lines) + spare + tail)[1:]

    def _heading(self, code: str, was: Place) -> str:
        return code if _key(was) == _key(self.moved[was]) else _heading(self.moved[was])

    def _pair(self, code: str, within: Place) -> str:
        """A key and its value as they are now, or nothing if they have gone."""
        key, sign, value = key_and_value(code)
        if (was := (*within, *names_in(key))) not in self.moved:
            return ""
        self.written.add(now := self.moved[was])
        key = key if now[len(within) :] == was[len(within) :] else _key(now[len(within) :])
        return key + sign + self._value(value, was)

    def _value(self, code: str, was: Place) -> str:
        place = self.moved[was]
        old, new = _at(self.old, was), _at(self.new, place)
        if same(old, new):
            return code
        if type(old) is not type(new) or not isinstance(new, dict | list) or not old or not new:
            return spelled(new)
        pieces, tail = cut(code[1:-1], ",")
        usual = "\n" + pieces[-1].before.rpartition("\n")[2] if "\n" in pieces[-1].before else " "
        if isinstance(new, list):
            items = [Piece(usual, spelled(item)) for item in new]
            for index, piece in enumerate(pieces):
                if (*was, index) in self.moved:
                    kept = Piece(piece.before, self._value(piece.code, (*was, index)), piece.remark)
                    items[int(self.moved[(*was, index)][-1])] = kept
        else:
            items = [Piece(it.before, pair, it.remark) for it in pieces if (pair := self._pair(it.code, was))]
            items += [Piece(usual, _statement(at[len(place) :], _at(self.new, at))) for at in self._missing(place, ())]
        if not any("\n" in piece.before for piece in pieces) and "\n" not in tail:
            return code[0] + pieces[0].before + ", ".join(item.code for item in items) + tail + code[-1]
        lines = [(it.before if "\n" in it.before else usual) + f"{it.code},{it.remark}" for it in items]
        return code[0] + "".join(lines) + tail + code[-1]

    def _missing(self, place: Place, headed: Any) -> Iterator[Place]:
        """The places under this one for which nothing is written yet. `headed` are those of the sections."""
        begun = {each[:end] for each in (*self.written, *headed) for end in range(len(place), len(each) + 1)}

        def under(outer: Place) -> Iterator[Place]:
            value = _at(self.new, outer)
            for key in value if isinstance(value, dict) else range(len(value)):
                if (inner := (*outer, key)) not in self.written:
                    yield from under(inner) if inner in begun else [inner]

        return under(place)

    def _add_the_rest(self, sections: list[Section]) -> None:
        for place in list(self._missing((), [section.place for section in sections])):
            value = _at(self.new, place)
            holder = max((it for it in sections if _is_within(place, it.place)), key=lambda it: len(it.place))
            if isinstance(place[-1], int) or (not holder.place and _has_headings(value)):
                kin = [index for index, it in enumerate(sections, 1) if place[1:] and _is_within(it.place, place[:-1])]
                after = max(kin, default=len(sections))
                sections[after:after] = _fresh_sections(place, value)
            else:
                holder.pieces.append(Piece("\n", _statement(place[len(holder.place) :], value)))
        lists = {it.place[:-1] for it in sections if it.place and isinstance(it.place[-1], int)}
        for place in sorted(lists, key=len):  # a list's sections go in its order, in the room that they had
            room = [index for index, it in enumerate(sections) if _is_within(it.place, place)]
            ordered = sorted((sections[index] for index in room), key=lambda it: it.place[len(place)])
            for index, section in zip(room, ordered, strict=True):
                sections[index] = section


def _sections(pieces: list[Piece]) -> list[Section]:
    sections = [Section((), [])]
    last: dict[Place, int] = {}  # the position of each list's latest table
    for piece in pieces:
        if piece.code.startswith("["):
            place: Place = ()
            for name in names_in(piece.code.strip("[]")):
                place = (*place, last[place], name) if place in last else (*place, name)
            if piece.code.startswith("[["):
                last[place] = last.get(place, -1) + 1
                place = (*place, last[place])
            sections.append(Section(place, []))
        sections[-1].pieces.append(piece)
    return sections


def _has_headings(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _fresh_sections(place: Place, value: Any) -> list[Section]:
    if isinstance(value, list):
        return [section for index, item in enumerate(value) for section in _fresh_sections((*place, index), item)]
    if not place[1:] and value and all(isinstance(item, dict) for item in value.values()):
        return [section for name, item in value.items() for section in _fresh_sections((*place, name), item)]
    statements = [Piece("\n", _statement((key,), item)) for key, item in value.items()]
    return [Section(place, [Piece("\n\n", _heading(place)), *statements])]


def _heading(place: Place) -> str:
    return f"[[{_key(place)}]]" if isinstance(place[-1], int) else f"[{_key(place)}]"


def _statement(place: Place, value: Any) -> str:
    return f"{_key(place)} = {spelled(value)}"


def _key(place: Place) -> str:
    return ".".join(tomlkit.key(name).as_string() for name in place if isinstance(name, str))


def _is_within(place: Place, outer: Place) -> bool:
    return place[: len(outer)] == outer


def _at(document: Any, place: Place) -> Any:
    return reduce(getitem, place, document)
