"""What the table's buttons and forms offer: only what can work."""

from collections.abc import Mapping, Sequence
from typing import Any

from rulewright import Call

from ..options import LF2Options
from ..shared_rules import K, SharedRules
from ..sheets import STATS, AnyKid, Threat


class Forms(SharedRules[K]):
    def buttons(self, sheet: AnyKid | Threat) -> Sequence[str]:
        if isinstance(sheet, Threat):
            return ["strike", "hurt", "heal"]
        return ["fear-check", "belief", "test", "sleep", "hurt", "heal", *(["spend"] if sheet.points else [])]

    def call_buttons(self, sheet: AnyKid | Threat) -> Sequence[Call]:
        if not isinstance(sheet, Threat):
            return ()
        against = {"against": sheet.id}
        return (
            Call("Fear check", "fear-check", against),
            Call("Quiz", "quiz", against),
            Call("Belief", "belief", against),
            Call("Test", "test", {"opponent": sheet.id}),
        )

    def gm_buttons(self) -> Sequence[str]:
        return ["quiz", "fear-check", "belief", "test", "sleep"]

    def form_values(self, action: str, sheet: AnyKid | None) -> dict[str, Any]:
        if action == "create":
            age = (self.options.youngest + self.options.oldest) // 2
            return {"age": age, **dict.fromkeys(STATS, self.options.starting_stat)}
        if action == "spend" and sheet is not None:
            return {name: getattr(sheet, name) for name in (*STATS, "positive", "negative")}
        return {}

    def available(self, action: str, sheet: AnyKid | Threat | None) -> bool:
        if isinstance(sheet, Threat) and action == "hurt":
            return sheet.damage < (sheet.max_health or 0)
        if isinstance(sheet, AnyKid) and action == "belief":
            return sheet.innocence > 0
        if sheet is not None and action == "heal":
            return sheet.damage > 0
        return super().available(action, sheet)

    def offers(self, action: str, input: str, sheet: AnyKid | None) -> Mapping[Any, str] | None:
        options = self.options
        if input == "high_stakes" and isinstance(options, LF2Options):
            matters = options.cost_margin > 0 and (action != "test" or options.costly_tests)
        elif input == "opponent_stat":
            matters = not isinstance(sheet, Threat)
        elif input == "bed_wetter" and sheet is not None:
            matters = sheet.suffers("Bed Wetter")
        elif input == "keep_innocence" and sheet is not None:
            matters = sheet.innocence > 0
        else:
            matters = True
        return None if matters else {}
