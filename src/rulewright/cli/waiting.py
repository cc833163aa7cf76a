"""Choices in the middle of a rule: answered by `--choose` or at a prompt, or else left waiting with their dice."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click
from msgspec import convert, to_builtins

from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.names import expand
from rulewright.cli.real_dice import CommandDice
from rulewright.cli.render.events import NEEDS, options_in_words, print_dice
from rulewright.cli.render.output import read_line, say
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.run.choices import Choice, NeedChoice, Option
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Flag
from rulewright.core.schema.from_text import from_text, read_number
from rulewright.dice.source import NeedDice

Json = dict[str, Any]


choose_option = click.option(
    "--choose", multiple=True, metavar="ANSWER", help="Answer a choice that the rule asks. Give it again for the next."
)
secret_option = click.option("--secret", is_flag=True, help="Keep it from the players.")
reveal_option = click.option(
    "--reveal", is_flag=True, help="If a secret makes a difference, let it out without asking."
)


def play_through(dice: CommandDice, reply: Json, answers: Sequence[str] = (), *, reveal: bool = False) -> None:
    """Answer each choice that an action stops at, for as long as there are answers, and print how it ends."""
    invocation, as_json, answers = dice.invocation, dice.invocation.as_json, list(answers)
    for made in convert(reply.get("waiting", {}).get("choices", []), list[Choice]):
        if answers[1:] and _option(answers[0], made.options) == made.answer:  # the same command, typed again
            del answers[0]
    while (waiting := reply.get("waiting")) and waiting["needs"] != "dice":
        if waiting["needs"] == "approval":
            if as_json or not waiting["reveals"] or not sys.stdin.isatty():
                break
            if (approved := _ask_to_reveal(invocation, dice, waiting)) is None:
                say(f"Cancelled: {waiting['title']}.")
                return
            reply = approved
            continue
        dice.skip(waiting["pools"])
        choice = _choice(invocation, waiting)
        if waiting["notices"] and not as_json and not answers:
            say(" ".join(waiting["notices"]), "italic", err=True)
        try:
            answer = _chosen(answers.pop(0), choice) if answers else _ask(choice, waiting["pools"], dice.asking)
            if answer is None:
                break
            reply = dice.send({"op": "answer", "request": waiting["id"], "choice": answer, "reveal": reveal})
        except (Invalid, NeedDice, KeyboardInterrupt):
            if not as_json:
                say(f"The dice so far are kept. Go on with {answer_hint(invocation, waiting)}.", "dim", err=True)
            raise
        if (again := reply.get("waiting")) and again["needs"] == "choice" and again["choices"] == waiting["choices"]:
            say("That question has changed since it was first asked, so it is asked again on the same dice.", err=True)
            answers = []
    if as_json or not waiting:
        invocation.print(reply)
        return
    say(f"{waiting['title']} is waiting for {NEEDS[waiting['needs']]}.", "yellow")
    print_dice(waiting["pools"], "  ")
    if waiting["needs"] == "choice":
        say(_question(_choice(invocation, waiting)), "bold")
    if waiting["reveals"]:
        say(_difference(waiting))
    say(f"Go on with {answer_hint(invocation, waiting)}.", "dim")
    if waiting["may_keep_secret"]:
        say("Answer secret, in place of yes, to keep it from the players.", "dim")


def _difference(request: Mapping[str, Any]) -> str:
    return "\n  ".join(["A secret makes a difference to it, and would come out:", *request["reveals"]])


def _ask_to_reveal(invocation: Invocation, dice: CommandDice, waiting: Json) -> Json | None:
    """The reply once the GM has let it go on, or None if she has refused it."""
    say(_difference(waiting), "yellow", err=True)
    options = ("reveal", "secret", "cancel") if waiting["may_keep_secret"] else ("reveal", "cancel")
    answer = _ask(Choice("", "", "Go on?", options), (), False, default="cancel")
    if answer in (None, "cancel"):
        invocation.ask({"op": "cancel", "request": waiting["id"]})
        return None
    reply = invocation.ask({"op": "approve", "request": waiting["id"], "secret": answer == "secret"})
    if dice.asking and (waiting := reply.get("waiting") or {}).get("needs") == "dice":
        dice.skip(waiting["pools"])
        return dice.send({"op": "answer", "request": waiting["id"]})
    return reply


def amend_through(dice: CommandDice, request: Json, answers: Sequence[str], agree: Callable[[Json], str]) -> Json:
    """An amendment can't wait, so it is sent again with each answer and agreement, on the same dice."""
    dice.make_repeatable()
    chosen: list[Option] = []
    while True:
        try:
            if "plan" not in (reply := dice.send(request | {"choices": chosen})):
                return reply
            request = request | {"plan": agree(reply["plan"])}
        except NeedChoice as need:
            if len(chosen) < len(answers):
                chosen.append(_chosen(answers[len(chosen)], need.choice))
            elif (answer := _ask(need.choice, to_builtins(need.pools), dice.asking)) is not None:
                chosen.append(answer)
            else:
                raise


def answer_hint(invocation: Invocation, request: Mapping[str, Any]) -> str:
    """The command that answers a waiting request."""
    words = {"choice": "answer CHOICE", "dice": "answer", "approval": "answer yes"}[request["needs"]]
    alone = sum(each.needs != "nothing" for each in invocation.campaign.view().requests) == 1
    return invocation.command(words if alone else f"{words} --request {request['id']}")


def _choice(invocation: Invocation, request: Mapping[str, Any]) -> Choice:
    seen = invocation.campaign.view().sheets.get(request["sheet"])
    return Choice(request["sheet"], seen.label if seen else "", request["question"], tuple(request["options"]))


def _ask(choice: Choice, pools: Sequence[Any], asking_for_dice: bool, default: Option | None = None) -> Option | None:
    """None if there is nobody to ask. Whoever is typing dice into a pipe can type a choice too."""
    if not (sys.stdin.isatty() or asking_for_dice):
        return None
    print_dice(pools, "", err=True)
    say(_question(choice), "bold", err=True)
    default = choice.options[0] if default is None else default
    while True:
        try:
            typed = read_line(f"  Choice [{in_words(default)}]: ")
        except Invalid:
            return None
        try:
            return _chosen(typed, choice) if typed else default
        except Invalid as error:
            say(str(error), "red", err=True, lead="  ")


def _question(choice: Choice) -> str:
    return f"{choice.label} ({options_in_words(choice.options)})"


def _chosen(typed: str, choice: Choice) -> Option:
    option = _option(typed, choice.options)
    if option is None:
        raise Invalid(f"{quoted(typed.strip())} is not on offer. Choose {options_in_words(choice.options)}.")
    return option


def _option(typed: str, options: Sequence[Option]) -> Option | None:
    """A word may be cut short, but a number may not: 1 is not 10."""
    by_word = {in_words(each): each for each in options}
    word = typed.strip()
    if isinstance(number := read_number(word), int) and str(number) in by_word:
        return by_word[str(number)]
    words = {name: each for name, each in by_word.items() if type(each) is not int}
    if (full := expand(word, words)) in words:
        return words[full]
    flag = from_text(Flag(), word)
    return next((each for each in options if each is flag), None)
