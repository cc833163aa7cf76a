"""Makes a command from an action's description: its words, flags, help and completion."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import click
from click import Context, HelpFormatter, Option, Parameter

from rulewright.cli.completions import starting_with
from rulewright.cli.into_sets import add_to_set
from rulewright.cli.invocation import Invocation, json_option, pass_invocation
from rulewright.cli.parse.action_inputs import (
    Typed,
    concerned,
    flag_for,
    full_usage,
    in_order,
    input_words,
    place,
    read_move,
    usage,
)
from rulewright.cli.parse.areas import area_in, area_options
from rulewright.cli.parse.assignments import as_typed, choices
from rulewright.cli.real_dice import CommandDice, dice_options
from rulewright.cli.render.help import FittedContext
from rulewright.cli.waiting import choose_option, play_through, reveal_option, secret_option
from rulewright.common.errors import Invalid, NotAllowed, RulewrightError
from rulewright.common.plain_data import as_json
from rulewright.common.text import harmless
from rulewright.common.words import listed
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, Id, ListOf, Number, SheetInput, TableOf, Text, Word
from rulewright.core.schema.hints import fields_of

_INPUT = "input_"  # keeps a game's inputs apart from the command's own parameters
_PRACTICALLY_ANY = 999  # a bound this far out is not worth a reader's time
_MOST_LISTED = 12


class ActionCommand(click.Command):
    """One action as a command. Every input has a flag, and those before the rule's `*` may also go in order."""

    context_class = FittedContext

    def __init__(self, action: Action, rules: Ruleset) -> None:
        self.action, self.rules = action, rules
        words = click.Argument(["words"], nargs=-1, metavar=usage(action), shell_complete=self._complete_word)
        params = [words, *input_options(action, self._complete_flag)]
        if action.subject and action.inputs[action.subject].required:
            params.append(Option(["--all", "everyone"], is_flag=True, help="Every sheet that can, as one event."))
            params += [option for option in area_options() if option.name not in action.inputs]
        if any(field.about.new for field in action.inputs.values()):
            params.append(Option(["--hidden"], is_flag=True, help="Players see the new sheet's name, not its numbers."))
            if not action.sheet_inputs and "to" not in action.inputs:
                params.append(Option(["--to"], metavar="SET", help="Add it to a prepared set, out of play."))
        super().__init__(action.name, callback=pass_invocation(self._play), params=params, help=action.doc)
        json_option(choose_option(reveal_option(dice_options(secret_option(self)))))

    def request(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """The `action`, `args` and `each` that a parsed command line asks for."""
        everyone = bool(params.get("everyone") or area_in(params))
        typed = place(self.action, params["words"], self.rules, flagged(self.action, params), everyone=everyone)
        return read_move(self.action, typed, self.rules, everyone=everyone)

    def _play(self, invocation: Invocation, /, **params: Any) -> None:
        try:
            move = self.request(params)
        except Invalid as error:
            spilled = params["dice"] and params["words"] and params["words"][-1].isdecimal()
            raise Invalid(f"{error}\nFaces have commas between them: --dice 2,3" if spilled else str(error)) from None
        self._must_be_whole(move)
        if params.get("to") is not None:
            for_play = any(params[name] for name in ("hidden", "secret", "dice", "ask", "seed"))
            given = move | {"choices": list(params["choose"])}
            add_to_set(invocation, params["to"], given, for_play=for_play)
            return
        if area := area_in(params):
            move |= {"each": None, "area": area}
        elif params.get("everyone"):
            move["each"] = self._everyone(invocation, move)
        request = {**move, "secret": params["secret"], "reveal": params["reveal"]}
        dice = CommandDice(invocation, params["dice"], params["ask"], params["seed"])
        reply = dice.send({"op": "play", **request, "hidden": params.get("hidden"), "brief": not invocation.as_json})
        play_through(dice, reply, params["choose"], reveal=params["reveal"])

    def _everyone(self, invocation: Invocation, move: Mapping[str, Any]) -> list[str]:
        if able := invocation.campaign.view().everyone(self.action.name, move["args"]):
            return able
        raise NotAllowed(f"Nobody that the players know of can take {self.action.label} now. Name a sheet to see why.")

    def _must_be_whole(self, move: Mapping[str, Any]) -> None:
        """The rules would refuse it too, but without the campaign's own choices or the way to type them."""
        given = {*move["args"], self.action.subject} if "each" in move else move["args"]
        for field in self.action.inputs.values():
            if field.required and field.name not in given:
                sheet = concerned(self.action, field.name, move["args"], self.rules)
                known = input_words(self.action, field.name, self.rules, sheet)
                wanted = listed(known, "or") if 0 < len(known) <= _MOST_LISTED else field.expects
                raise Invalid(f"{field.name} is missing: give {wanted}. Type: {self.name} {full_usage(self.action)}")

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        # Completing a flag's value, Click would stop at the bare flag and forget the words before it.
        awaiting = (flag for each in self.params if isinstance(each, Option) and not each.is_flag for flag in each.opts)
        return super().parse_args(ctx, args[:-1] if ctx.resilient_parsing and args and args[-1] in awaiting else args)

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return [*full_usage(self.action).split(), "[OPTIONS]"]

    def format_options(self, ctx: Context, formatter: HelpFormatter) -> None:
        inputs = [(field.name.upper(), explain(field, self.rules)) for field in in_order(self.action)]
        common: list[tuple[str, str]] = []
        for param in self.get_params(ctx):
            record = param.get_help_record(ctx) if isinstance(param, Option) else None
            if record and str(param.name).startswith(_INPUT):
                field = self.action.inputs[str(param.name).removeprefix(_INPUT)]
                flags = record[0].partition(" / ")[0] if field.default is False else record[0]  # --no-… goes unsaid
                inputs.append((flags, explain(field, self.rules)))
            elif record:
                common.append(record)
        for title, rows in (("Inputs", inputs), ("Options", common)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _complete_word(self, ctx: Context, _: Parameter, start: str) -> list[str]:
        try:
            words = [*(ctx.params.get("words") or ()), "\0"]  # see where the next word would go
            everyone = bool(ctx.params.get("everyone"))
            typed = place(self.action, words, self.rules, flagged(self.action, ctx.params), everyone=everyone)
        except RulewrightError:
            return []
        return self._offer(next(name for name in typed if "\0" in typed[name]), ctx, start)

    def _complete_flag(self, ctx: Context, param: Parameter, start: str) -> list[str]:
        return self._offer(str(param.name).removeprefix(_INPUT), ctx, start)

    def _offer(self, name: str, ctx: Context, start: str) -> list[str]:
        try:
            args = self.request({**ctx.params, "words": ctx.params.get("words") or ()})["args"]
        except RulewrightError:
            args = {}
        field, sheet = self.action.inputs[name], concerned(self.action, name, args, self.rules)
        if isinstance(field, TableOf) and sheet is not None:
            return starting_with(start, (f"{each}=" for each in fields_of(type(sheet))))
        # Not every shell quotes what it completes, and names match with hyphens for spaces.
        space = " " if ctx.ensure_object(Invocation).at_prompt else "-"
        known = input_words(self.action, name, self.rules, sheet)
        return starting_with(start, (word.replace(" ", space) for word in known))


def input_options(action: Action, complete: Any = None) -> list[Parameter]:
    """A flag for each input."""
    options: list[Parameter] = []
    shorts = {"", "h"}
    for name, field in action.inputs.items():
        flag = flag_for(name)
        names = [_INPUT + name, f"--{flag}/--no-{flag}" if isinstance(field, Flag) else f"--{flag}"]
        if field.about.short not in shorts:
            names.append(f"-{field.about.short}")
            shorts.add(field.about.short)
        option = partial(Option, names, hidden=name in action.positional)
        if isinstance(field, Flag):
            options.append(option(default=None))
        else:
            several = isinstance(field, ListOf | TableOf)
            options.append(option(multiple=several, metavar=_metavar(field), shell_complete=complete))
    return options


def flagged(action: Action, params: Mapping[str, Any]) -> Typed:
    """The words that were given by flag."""
    given = {name: params.get(_INPUT + name) for name in action.inputs}
    return {
        name: list(value) if isinstance(value, tuple) else [str(value)]
        for name, value in given.items()
        if isinstance(value, str | bool | tuple) and value != ()
    }


def explain(field: Field, rules: Ruleset) -> str:
    """What an input or option is for, what it takes, and its default."""
    item = field.item if isinstance(field, ListOf) else field
    known = choices(field, rules)
    takes = ""
    if isinstance(item, SheetInput):
        takes = "A " + listed((name for name, kind in sheet_kinds(rules).items() if issubclass(kind, item.kinds)), "or")
    elif isinstance(item, Word):
        takes = item.expects
    elif isinstance(item, Number):
        takes = _range(item)
    elif known:
        takes = f"Such as {listed(known[:6], 'or')}"
    parts = [field.about.text, takes and f"{takes}."]
    if field.required:
        parts.append("Required.")
    elif field.default not in (None, "", (), False) and "default" not in field.about.text:
        parts.append(f"Default: {as_typed(as_json(field.default))}.")
    return harmless(" ".join(filter(None, parts)))


def _range(number: Number) -> str:
    if number.high < _PRACTICALLY_ANY:
        return f"{number.low:,} to {number.high:,}"
    return f"{number.low:,} or more" if number.low > -_PRACTICALLY_ANY else ""


def _metavar(field: Field) -> str:
    if isinstance(field, ListOf):
        return f"{_metavar(field.item)},..."
    kinds = {Number: "N", SheetInput: "SHEET", Word: "WORD", Text: "TEXT", Id: "ID", TableOf: "NAME=VALUE"}
    return next((word for kind, word in kinds.items() if isinstance(field, kind)), "VALUE")
