"""Builds a `Query` from a command line, a scenario file and the campaign."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from rulewright.catalog import games
from rulewright.cli.invocation import Invocation
from rulewright.cli.parse import query_words
from rulewright.cli.parse.assignments import read_options
from rulewright.cli.parse.names import game_or_file
from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.described import actions_of, record_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.odds.query.parts import (
    NOTATION,
    Method,
    Query,
    Rules,
    Side,
    Step,
    read_query,
    read_scenario,
)
from rulewright.odds.query.starting_state import made, starting_rules, stored, without_unknown
from rulewright.protocol.queries import look_up
from rulewright.reports.differences import same_game

if TYPE_CHECKING:
    from rulewright.table import Campaign

_PASSED_ON = ("repeat", "until", "method", "trials", "seed", "explode_limit", "given", "best", "effort")
_FOR_A_GAME = ("rules", "option", "sheet", "vary", "repeat", "until", "best", "against", "choose", "seek")


class QueryCommand:
    """One `odds` or `compare` command: its `query`, with the `notes` to print after the answer."""

    def __init__(
        self, invocation: Invocation, words: Sequence[str], flags: Mapping[str, Any], sides: Sequence[str] = ()
    ) -> None:
        given: dict[str, Any] = {}
        if query_words.is_toml(words[0]):
            given, words = read_scenario(words[0]), words[1:]
            if not given.keys() & {"steps", "notation"}:
                raise Invalid("That file has no steps, so it is not a scenario. Give house rules with --rules FILE.")
        elif query_words.is_notation(words[0]):
            if flag := next((word for word in words if word.startswith("--") and word[2:4].isalpha()), None):
                raise Invalid(f"There is no option {quoted(flag)}. See {invocation.command('odds --help')}.")
            given, words = {"notation": " ".join(words)}, ()
        self.invocation = invocation
        self.notes: list[str] = []
        self.as_it_stands = False
        """It asks about the campaign, and supposes nothing."""
        given.pop("op", None)
        given |= {name: flags[name] for name in _PASSED_ON if flags[name] is not None}
        method: Method = "auto" if flags["seed"] is None and flags["trials"] is None else "simulate"
        if flags["measure"]:
            given["measure"] = _one_or_list(flags["measure"])
        if flags["rules"]:
            given["rules"] = game_or_file(flags["rules"])
        if "notation" not in given:
            self.query = read_query(given, method=method)
            self._ask(words, flags, self._set_up(invocation, flags, sides))
        elif wrong := [name for name in _FOR_A_GAME if flags[name]]:
            raise Invalid(f"--{wrong[0]} is for a game's actions, so it can't go with dice notation.")
        else:
            self.query = read_query(given, NOTATION, method)

    def _set_up(self, invocation: Invocation, flags: Mapping[str, Any], sides: Sequence[str]) -> list[Ruleset]:
        """Settle the rules, sides, options and sheets. Gives each side's rules with the sheets at hand."""
        query, named = self.query, [query_words.split_settings(side) for side in sides]
        has_sheets = bool(flags["sheet"] or query.sheets or query.records)
        campaign = _campaign(invocation, query, named, has_sheets)
        supposes = has_sheets or query.rules or query.options or flags["option"]
        self.as_it_stands = campaign is not None and not supposes and not flags["snapshot"]
        if campaign:
            query = replace(query, rules=query.rules or campaign.view().choice)
        query = replace(query, sides=_sides(query, named))
        versions = [_ruleset(side.rules or query.rules) for side in query.sides or [Side()]]
        if not all(same_game(versions[0], rules) for rules in versions):
            raise Invalid(f"{listed(side.label for side in query.sides)} are not versions of one game.")
        if campaign and not (query.sheets or query.records):
            kinds = {"sheet", *(kind for rules in versions for kind in record_kinds(rules))}
            records = stored(campaign.rules.records).items()
            query = replace(query, records={key: data for key, data in records if key.partition("/")[0] in kinds})
        if flags["option"]:
            base = _ruleset(query.rules) if query.rules else versions[-1]
            query = replace(query, options=query.options | read_options(flags["option"], base))
        if not (campaign or has_sheets) and (demo := versions[0].demo()):
            query = replace(query, sheets=demo.sheets)
            self.notes.append("These are the demo's sheets. Give your own with --sheet.")
        self.query = query = replace(query, sheets=query_words.read_sheets(flags["sheet"], query, versions))
        sheets = Query(records=query.records, sheets=query.sheets)
        return [starting_rules(rules, without_unknown(rules, sheets)[0]) for rules in versions]

    def _ask(self, words: Sequence[str], flags: Mapping[str, Any], versions: Sequence[Ruleset]) -> None:
        """Settle the steps and all that follows them. Names in typed conditions match as loosely as any others."""
        typed = _steps(words, versions)
        full = partial(query_words.in_full, games=versions, steps=typed)

        def spelled_out(step: Step) -> Step:
            return replace(step, when=step.when and full(step.when), one_of=tuple(map(spelled_out, step.one_of)))

        steps = (*self.query.steps, *map(spelled_out, typed))
        if not steps:
            raise Invalid(f"Say what to ask about: dice, a scenario file, or {listed(actions_of(versions[0]), 'or')}.")
        self.query = query = replace(
            self.query,
            steps=steps,
            over=tuple(query_words.read_axis(text, versions) for text in flags["vary"]) or self.query.over,
            until=full(flags["until"]) if flags["until"] else self.query.until,
            given=full(flags["given"]) if flags["given"] else self.query.given,
            against=tuple(query_words.sheet_id(name, versions) for name in flags["against"]) or self.query.against,
            target=self.query.target if flags["seek"] is None else query_words.read_target(flags["seek"]),
            measure=_one_or_list([*map(full, flags["measure"])]) if flags["measure"] else self.query.measure,
        )
        if query.target is not None and not query.over:
            raise Invalid("--seek needs the values to search: --vary NAME=1..10.")
        if query.against and not query.best:
            raise Invalid("--against names who plays against the best play. Give --best max or --best min too.")
        several = query.steps[1:] or steps[-1].each[1:] or steps[-1].repeat > 1 or query.ceiling != 1
        if several and query.measure is None and not query.until:
            self.notes.append("That is for the last step alone. For anything else, give --measure.")


def _campaign(
    invocation: Invocation, query: Query, named: Sequence[tuple[str, list[str]]], has_sheets: bool
) -> "Campaign | None":
    """The campaign, unless the question has both rules and sheets of its own, or is about another game."""
    all_named = len(named) > 1 and all(name for name, _ in named)
    if has_sheets and (query.rules or query.sides or all_named):
        return None
    campaign = invocation.find_campaign()
    own = query.rules or (game_or_file(named[0][0]) if all_named else None)
    return None if campaign and own and not same_game(campaign.rules, _ruleset(own)) else campaign


def _sides(query: Query, named: Sequence[tuple[str, list[str]]]) -> tuple[Side, ...]:
    """The sides that were typed, or else the file's, with labels. One alone is compared with the rules in force."""
    if not named:
        return tuple(_labelled(side, [f"{name}={it}" for name, it in side.options.items()]) for side in query.sides)
    sides = []
    for name, settings in [("", []), *named] if len(named) == 1 else named:
        rules = game_or_file(name) if name else None
        options = read_options(settings, _ruleset(rules or query.rules))
        sides.append(_labelled(Side(rules=rules, options=options), settings))
    return tuple(sides)


def _labelled(side: Side, settings: Sequence[str]) -> Side:
    words = [Path(side.rules).stem, *settings] if isinstance(side.rules, str) else settings
    return replace(side, label=side.label or " ".join(words) or "as it is")


def _ruleset(rules: Rules) -> Ruleset:
    if rules is None:
        known = listed([*games(), "a house-rule file"], "or")
        raise Invalid(
            f"There is no campaign here. Choose the rules with --rules: {known}. Or ask about dice, such as 4d6kh3."
        )
    return made(look_up(Query(rules=rules)).rules)


def _steps(words: Sequence[str], versions: Sequence[Ruleset]) -> list[Step]:
    """Read by the first side that knows every input. An input is later dropped from the sides that lack it."""
    for rules in versions[:-1]:
        with suppress(Invalid):
            return query_words.read_steps(words, rules)
    return query_words.read_steps(words, versions[-1])


def _one_or_list(measures: Sequence[str]) -> str | list[str]:
    return list(measures) if measures[1:] else measures[0]
