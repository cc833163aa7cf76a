"""What the GM is shown before the browser changes her campaign's rules, from the lab or from a file."""

from hashlib import sha256

from msgspec import Struct, json

from rulewright.common.errors import NotAllowed
from rulewright.core.described import sheet_kinds
from rulewright.core.sheets import Sheet
from rulewright.house_rules import RulesChoice
from rulewright.house_rules.converting import convert_sheet
from rulewright.reports.differences import differences, same_game
from rulewright.table import Campaign


class Preview(Struct):
    title: str
    changes: list[tuple[str, str]]
    """What changes in the rules and on each sheet, each under a heading."""
    seen: str
    """The rules that it was worked out against. She agrees by sending this back."""


def fingerprint(choice: RulesChoice) -> str:
    """A short text that is the same for rules that play the same, whatever they are called."""
    return sha256(json.encode([choice.game, choice.options, choice.mechanics], order="sorted")).hexdigest()[:12]


def preview(campaign: Campaign, choice: RulesChoice) -> Preview:
    now, old, new = campaign.view().choice, campaign.rules, choice.make()
    was, becomes = old.title or old.name, new.title or new.name
    if not same_game(old, new) and {*sheet_kinds(old)} != {*sheet_kinds(new)}:
        raise NotAllowed(f"These rules are for {becomes}, and {campaign.title} plays {was}. Start a new campaign.")
    if old.name != new.name and not all(request.ended for request in campaign.view().requests):
        raise NotAllowed(f"Requests made under {was} are still waiting. Finish or cancel them first.")
    found = [] if old.name == new.name else [("The game", f"{was} → {becomes}.")]
    for each in differences(old, new):
        if each.kind == "mechanic":
            found.append((each.title, each.now or f"This goes: {each.before}"))
        elif each.kind == "option" and each.name in now.options | choice.options:
            found.append((each.title, f"{each.before or '—'} → {each.now or '—'}"))
    alike: dict[str, list[str]] = {}
    for sheet in old.records.all(Sheet):
        alike.setdefault(" ".join(convert_sheet(old, new, sheet).notes), []).append(sheet.name)
    on_sheets = [(", ".join(names), notes) for notes, names in alike.items() if notes]
    return Preview(campaign.title, [*found, *on_sheets], fingerprint(now))
