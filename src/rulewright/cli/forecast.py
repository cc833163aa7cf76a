"""Builds a whole question of odds from a command line, a scenario file and the campaign."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulewright.catalog import RulesChoice, choose, games
from rulewright.cli import questions
from rulewright.cli.assignments import read_options
from rulewright.cli.invocation import Invocation
from rulewright.cli.names import game_or_file
from rulewright.cli.questions import Json, is_notation, is_toml, sheet_fields
from rulewright.common.budget import Progress
from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.fields import Field, ListOf, TableOf, Text, read_at
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record, Sheet
from rulewright.odds import read_scenario
from rulewright.odds.asking import main_measure
from rulewright.protocol import answer
from rulewright.protocol import odds as operations
from rulewright.reports.differences import same_game

if TYPE_CHECKING:
    from rulewright.table import Campaign

_PASSED_ON = ("repeat", "until", "method", "trials", "seed", "explode_limit")
_TABLE = TableOf(item=Field())


class Forecast:
    """`request` is all of a question but its `op`. It is for `campaign`, if that is not None."""

    def __init__(
        self, invocation: Invocation, words: Sequence[str], flags: Mapping[str, Any], sides: Sequence[str] = ()
    ):
        self.request: Json = {}
        self.campaign: Campaign | None = None
        self.beside: list[Record] = []
        """When the request is about a copy of a campaign's sheets: its other records, such as a fight under way."""
        self.games: list[Ruleset] = []
        """The rules of each side, or the one set of rules."""
        self.notes: list[str] = []
        if words and is_toml(words[0]):
            self.request, words = read_scenario(words[0]), words[1:]
            if not self.request.keys() & {"steps", "notation"}:
                raise Invalid("That file has no steps, so it is not a scenario. Give house rules with --rules FILE.")
        elif words and is_notation(words[0]):
            text = " ".join(words)
            if flag := next((word for word in words if word.startswith("--") and word[2:4].isalpha()), None):
                raise Invalid(f"There is no option {quoted(flag)}. See {invocation.command('odds --help')}.")
            self.request, words = {"notation": text}, ()
        self.title: str = read_at("title", Text(), self.request.pop("title", ""))
        self.request.pop("op", None)
        self.request |= {name: flags[name] for name in _PASSED_ON if flags[name] is not None}
        if flags["seed"] is not None or flags["trials"] is not None:
            self.request.setdefault("method", "simulate")
        if measures := flags["measure"]:
            self.request["measure"] = list(measures) if measures[1:] else measures[0]
        if "notation" not in self.request:
            self._of_a_game(invocation, words, flags, sides)
        elif given := [name for name in ("rules", "option", "sheet", "vary", "repeat", "until") if flags[name]]:
            raise Invalid(f"--{given[0]} is for a game's actions, so it can't go with dice notation.")

    def _of_a_game(
        self, invocation: Invocation, words: Sequence[str], flags: Mapping[str, Any], sides: Sequence[str]
    ) -> None:
        request = self.request
        if flags["rules"]:
            request["rules"] = game_or_file(flags["rules"])
        named = [questions.split_settings(side) for side in sides]
        on_its_own = "rules" in request or (len(named) > 1 and all(name for name, _ in named)) or "sides" in request
        campaign = None if on_its_own and (flags["sheet"] or "sheets" in request) else invocation.find_campaign()
        base = self._make(request.get("rules"))
        first = base or (self._make(game_or_file(named[0][0])) if on_its_own and named and named[0][0] else None)
        if campaign and first and not same_game(campaign.rules, first):
            campaign = None
        # The campaign answers for itself unless something is supposed to be different.
        supposing = request.keys() & {"rules", "options", "sheets"} or flags["option"] or flags["sheet"]
        if campaign and not supposing:
            self.campaign = campaign

        base = base or (campaign.rules if campaign else None)
        self._read_sides(named, base)
        self.games = self.games or [base or _no_rules()]
        if flags["option"]:
            request["options"] = self._table("options") | read_options(flags["option"], base or self.games[-1])
        if campaign and not self.campaign and "rules" not in request:
            self._inherit(campaign.view().choice)
        at_hand, steps = self._seat(campaign, flags["sheet"]), []
        if words:
            steps = _steps(words, at_hand)
            request["steps"] = [*read_at("steps", ListOf(item=Field()), request.get("steps", [])), *steps]
        if "steps" not in request:
            raise Invalid(f"Say what to ask about: dice, a scenario file, or {listed(at_hand[0].actions(), 'or')}.")
        if flags["vary"]:
            request["over"] = [questions.read_axis(text, at_hand) for text in flags["vary"]]
        self._spell_out(at_hand, steps, flags)
        if "measure" not in request:
            request["measure"] = request.get("until") or self._usual_measure(at_hand[-1])

    def _inherit(self, choice: RulesChoice) -> None:
        """The campaign's options go under any that are supposed. A side that names its own rules has none of them."""
        supposed = self._table("options")
        self.request["rules"] = choice.game
        if "sides" not in self.request:
            self.request["options"] = choice.options | supposed
        for side in self.request.get("sides", ()):
            if "rules" not in side:
                kept = {name: value for name, value in choice.options.items() if name not in supposed}
                side["options"] = kept | side.get("options", {})

    def _spell_out(self, games: Sequence[Ruleset], steps: Sequence[Json], flags: Mapping[str, Any]) -> None:
        """Names in typed measures and conditions match as loosely as any others."""
        full = partial(questions.in_full, games=games, steps=steps)
        for step in steps:
            if "when" in step:
                step["when"] = full(step["when"])
        if measures := [*map(full, flags["measure"])]:
            self.request["measure"] = measures if measures[1:] else measures[0]
        if flags["until"]:
            self.request["until"] = full(flags["until"])

    def _table(self, name: str) -> Json:
        table: Json = read_at(name, _TABLE, self.request.get(name, {}))
        return table

    def _make(self, name: Any) -> Ruleset | None:
        return None if name is None else choose(read_at("rules", Text(), name)).make()

    def _read_sides(self, named: Sequence[tuple[str, list[str]]], base: Ruleset | None) -> None:
        """Each side gets its label and rules. One side alone is compared with the rules in force."""
        typed = [("", []), *named] if len(named) == 1 else named
        listed_sides = [{"rules": game_or_file(name)} if name else {} for name, _ in typed]
        sides = listed_sides or read_at("sides", ListOf(item=Field()), self.request.get("sides", []))
        found: list[Json] = []
        for index, given in enumerate(sides):
            side = read_at("sides", _TABLE, {"rules": given} if isinstance(given, str) else given)
            rules = self._make(side.get("rules")) or base or _no_rules()
            settings = typed[index][1] if typed else [f"{name}={it}" for name, it in side.get("options", {}).items()]
            if typed and settings:
                side["options"] = read_options(settings, rules)
            name = Path(side["rules"]).stem if "rules" in side else "" if settings else "as it is"
            label = side.get("label") or " ".join(filter(None, [name, *settings]))
            side["label"] = f"{label} ({index + 1})" if label in [each["label"] for each in found] else label
            found.append(side)
            self.games.append(rules)
        if found:
            if not all(same_game(self.games[0], rules) for rules in self.games):
                raise Invalid(f"{listed(side['label'] for side in found)} are not versions of one game.")
            self.request["sides"] = found

    def _seat(self, campaign: "Campaign | None", texts: Sequence[str]) -> list[Ruleset]:
        """Settle the sheets, and give each side's rules with them at hand."""
        known = self._table("sheets")
        others = [*self.games, *([campaign.rules] if campaign else [])]
        if campaign and not known:
            held = {sheet.id: sheet.to_json() for sheet in campaign.rules.records.all(Sheet)}
            if self.campaign is None:
                self.beside = [each for each in campaign.rules.records.held.values() if not isinstance(each, Sheet)]
            by_side = [questions.fitted(held, rules, others) for rules in self.games]
            known = {id: {k: v for each in by_side for k, v in each[id].items()} for id in held}
        elif not (known or texts) and (demo := self.games[0].demo()):
            known = demo.sheets
            self.notes.append("These are the demo's sheets. Give your own with --sheet.")
        sheets = questions.read_sheets(texts, known, self.games)
        if self.campaign is None:
            self.request["sheets"] = sheets
        return [questions.seated(rules, questions.fitted(sheets, rules, others)) for rules in self.games]

    def _usual_measure(self, rules: Ruleset) -> str:
        steps = self.request["steps"]
        last = steps[-1] if isinstance(steps, list) and steps and isinstance(steps[-1], dict) else {}
        once = self.request.get("repeat", 1) == 1 == last.get("repeat", 1)
        usual = main_measure(rules, str(last.get("action")), read_at("args", _TABLE, last.get("args", {})))
        if usual and once:
            if steps[1:]:
                self.notes.append("That is for the last step alone. For anything else, give --measure.")
            return usual
        counts = f", count({usual} == VALUE)" if usual else ""
        raise Invalid(f"Say what to read at the end, with --measure: SHEET.FIELD{counts} or a condition.")

    def answer(self, request: Json, progress: Progress) -> Json:
        """The reply to this question, or to one made from it."""
        if not self.beside:
            return answer(request, self.campaign, progress=progress)
        # No request can carry such records, so the copy is put to the protocol as if it were the campaign.
        request = dict(request)
        op, name, options, sheets = (request.pop(key, {}) for key in ("op", "rules", "options", "sheets"))
        if sides := request.get("sides"):
            request["sides"] = [{"rules": name, **it, "options": options | it.get("options", {})} for it in sides]
            rules = max(self.games, key=lambda rules: sum(len(sheet_fields(it, rules)) for it in sheets.values()))
        else:
            rules = choose(name, options).make()
        copy = questions.seated(rules, questions.fitted(sheets, rules, self.games), self.beside)
        reply: Json = getattr(operations, op)(request, copy, progress=progress)
        return reply

    def as_toml(self, file: Path) -> bytes:
        """A scenario file. House-rule files are named as seen from its folder."""
        import tomli_w

        def from_there(part: Json) -> Json:
            with suppress(ValueError):  # there is no way from one drive to another
                if "rules" in part and part["rules"] not in games():
                    return part | {"rules": Path(os.path.relpath(part["rules"], file.parent)).as_posix()}
            return part

        request = from_there({"title": self.title} | self.request)
        if "sides" in request:
            request["sides"] = [from_there(side) for side in request["sides"]]
        if _null_in([request.get(name) for name in ("options", "sides", "over") if name in request]):
            raise Invalid("A scenario file can't hold none as a value. Put that option in a house-rule file.")
        return tomli_w.dumps(_without_nulls({name: it for name, it in request.items() if it not in ("", {})})).encode()


def _steps(words: Sequence[str], games: Sequence[Ruleset]) -> list[Json]:
    """Read by the first side that knows every input. The protocol drops an input from the sides that lack it."""
    for rules in games[:-1]:
        with suppress(Invalid):
            return questions.read_steps(words, rules)
    return questions.read_steps(words, games[-1])


def _no_rules() -> Ruleset:
    raise Invalid(
        f"There is no campaign here. Choose the rules with --rules: {listed([*games(), 'a house-rule file'], 'or')}. "
        "Or ask about dice, such as 4d6kh3."
    )


def _null_in(value: Any) -> bool:
    """Whether a null stands where leaving it out would change the question."""
    if isinstance(value, list):
        return any(map(_null_in, value))
    return value is None or (isinstance(value, dict) and any(map(_null_in, value.values())))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value
