"""A card from a house-rule file, and back to one. What she wrote there by hand stays as she wrote it."""

import tomllib
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Place
from rulewright.common.text import decode, parse_toml
from rulewright.common.words import id_from
from rulewright.house_rules import RulesChoice
from rulewright.house_rules.format.shape import PARTS, entries
from rulewright.house_rules.reading import read_document, read_upload
from rulewright.house_rules.rewriting.document import rewritten
from rulewright.house_rules.writing import write_house_rules
from rulewright.web.lab.cards.card import RulesCard


def from_file(data: bytes, filename: str) -> RulesCard:
    choice = read_upload(data, filename)
    return replace(RulesCard.of(choice, choice.name[:200]), file=decode(data, filename)[0], filename=filename[:200])


def as_file(card: RulesCard) -> tuple[str, str]:
    """The file's name and text."""
    choice = card.choice()
    afresh = write_house_rules(choice)
    if not card.file:
        return f"{id_from(card.label or 'house rules')}.toml", afresh
    old, new = parse_toml(card.file, card.filename), tomllib.loads(afresh)
    loaded = read_document(old, stem := PurePath(card.filename).stem)
    parts = {part: new[part] for part in PARTS if part in new}
    text = rewritten(card.file, _settings(old, new, loaded, choice) | parts, _moves(card, old), afresh)
    return f"{stem}.toml", text


def _settings(old: dict[str, Any], new: dict[str, Any], loaded: RulesChoice, now: RulesChoice) -> dict[str, Any]:
    """The name, the game and the options. Each stays as the file spelled it, unless it has changed."""
    changed = {name for name in loaded.options | now.options if loaded.options.get(name) != now.options.get(name)}
    changed |= {"name"} if loaded.name != now.name else set()
    changed |= {"extends", *old.get("options", ()), *old.keys() - {"name"}} if loaded.game != now.game else set()

    def merged(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
        kept = {name: it for name, it in ours.items() if name not in (*changed, *PARTS, "options")}
        return kept | {name: it for name, it in theirs.items() if name in changed and name not in PARTS}

    options = merged(old.get("options", {}), new.get("options", {}))
    return merged(old, new) | ({"options": options} if options or "options" in old else {})


def _moves(card: RulesCard, old: dict[str, Any]) -> dict[Place, str | int | None]:
    """What has become of each of the file's entries."""
    moves: dict[Place, str | int | None] = {(part, name): None for part, name, _ in entries(old) if name != ""}
    for part, shape in PARTS.items():
        for position, draft in enumerate(each for each in card.mechanics if each.part == part):
            if draft.origin is not None and (part, draft.origin) in moves:
                moves[part, draft.origin] = position if shape.form == "list" else draft.name
    return moves
