"""Best play in the game's own words: "Treat the D3 first", or "Reroll on 1 to 3; with 2 Luck, on 4 too"."""

from collections.abc import Mapping, Sequence
from typing import Any

from rulewright.common.words import listed, titled
from rulewright.core.run.outcomes import in_words
from rulewright.dice.distribution import in_order
from rulewright.odds.results.odds import FieldWords, Odds, Words
from rulewright.reports.advice.boxes import MOST_CLAUSES, Box, all_numbers, cover
from rulewright.reports.numbers import value_text

DICE, ROUNDS = "dice", "rounds"
MOST_FIELDS = 5

Rows = Sequence[Sequence[Any]]
Entry = Mapping[str, Any]
"""One item of the advice's `first` or `policy`."""


class Advice:
    """The advice on one question that one chooser is asked. Each of `rows` has its `fields`, and then the option."""

    def __init__(self, words: Words, first: Sequence[Entry], policy: Entry) -> None:
        self.words, self.first, self.policy, self.who = words, first, policy, policy["who"]
        self.fields, self.rows = _with_dice_added(policy["fields"], policy["rows"])
        self.table = policy
        """Its `fields` and `rows` in full. They are as she finds the sheets when asked, if that is as short."""
        if (asked := policy.get("as_asked")) and len(asked["fields"]) <= len(self.fields):
            self.table, self.fields, self.rows = asked, asked["fields"], asked["rows"]

    @classmethod
    def all_in(cls, odds: Odds) -> list["Advice"]:
        """Whatever is asked at the opening comes first."""
        advice = odds.advice or {}
        found = [
            cls(odds.words, [it for it in advice["first"] if _asked(it) == _asked(policy)], policy)
            for policy in advice.get("policy", ())
        ]
        return sorted(found, key=lambda each: not each.first)

    @property
    def chooser(self) -> str:
        return str(self.words.sheets.get(self.who, self.who)) if self.who else "The GM"

    def best(self, situation: Entry) -> Any:
        """The option to take in one of `first`. Of equals, it is the one that the rule names."""
        offered = [it["option"] for it in situation["options"]]
        return next((each for each in self.policy.get("order", ()) if each in offered), situation["best"])

    def opening(self) -> str:
        """The first move, if it comes in only one situation and the rule for the rest doesn't begin with it."""
        if len(self.first) != 1:
            return ""
        best = self.best(self.first[0])
        return "" if best in self.policy.get("order", ())[:1] else _sentence(f"{self._doing(best)} first")

    def rule(self) -> str:
        """The whole policy, or nothing if that would take more than a few clauses."""
        if order := self.policy.get("order"):
            return self._in_order(order)
        best = {tuple(row[:-1]): row[-1] for row in sorted(self.rows, key=in_order)}
        options = [it for it in dict.fromkeys([*self.policy["options"], *best.values()]) if it in best.values()]
        if self.policy["more"] or len(self.fields) > MOST_FIELDS or not 1 < len(options) <= MOST_CLAUSES + 1:
            return self._in_order(options) if len(options) == 1 and not self.policy["more"] else ""
        values = [sorted({situation[at] for situation in best}, key=in_order) for at in range(len(self.fields))]
        covers = {option: cover(option, best, values) for option in options}
        otherwise = max(options, key=lambda option: len(covers[option]))  # of equals, the first on offer
        del covers[otherwise]
        if sum(map(len, covers.values())) > MOST_CLAUSES:
            return ""
        sentences = []
        for option, boxes in covers.items():
            first, *more = (self._conditions(box, values, option in self.words.options) for box in boxes)
            clauses = [" ".join(filter(None, [self._doing(option), *first]))]
            clauses += [f"{state}, {dice} too" if dice and state else f"or {dice or state}" for dice, state in more]
            sentences.append("; ".join(clauses))
        return " ".join(map(_sentence, [*sentences, f"otherwise {self._doing(otherwise)}"]))

    def in_brief(self, rule: str) -> str:
        """The opening move, and then the rule."""
        opening = self.opening()
        return f"{opening} After that, {rule[0].lower()}{rule[1:]}" if opening and rule else opening or rule

    def option(self, option: Any) -> str:
        if not isinstance(option, str):
            return value_text(option)
        label, bracket, number = option.rpartition(" (")  # the second of two with one label
        words = self.words.options
        return words.get(option) or (words[label] + bracket + number if label in words else option)

    def heading(self, field: str) -> str:
        """The chooser's own fields go by their names on her sheet, and anyone else's with their owner's."""
        if field in (DICE, ROUNDS):
            return "Dice" if field == DICE else "Round"
        if field.endswith(f" + {DICE}"):
            return f"{self.heading(field.removesuffix(f' + {DICE}'))} + {DICE}"
        about = self._about(field)
        return about.label if about.owner in ("", self.who) else f"{self.words.sheets[about.owner]}'s {about.label}"

    def value(self, field: str, value: Any) -> str:
        """People count rounds from 1."""
        if field == ROUNDS:
            return str(value + 1)
        prefix = self._about(field).prefix
        return ", ".join(in_words(it, prefix) for it in value) if value and type(value) is tuple else in_words(value)

    def _about(self, field: str) -> FieldWords:
        return self.words.fields.get(field) or FieldWords("", titled(field) if field.isidentifier() else field)

    def _doing(self, option: Any) -> str:
        if isinstance(option, str):
            return self.option(option)
        return f"{'say' if isinstance(option, bool) else 'choose'} {value_text(option)}"

    def _in_order(self, order: Sequence[Any]) -> str:
        first, *others = map(self._doing, order)
        verb = first.partition(" ")[0] + " "
        if not others:
            # With several targets, this one may fall. The last one left is no choice, so the order doesn't have it.
            alike = [it for it in self.policy["options"] if self.words.options.get(it, "").startswith(verb)]
            return _sentence(f"{first} whenever possible") if alike[1:] else f"Always {first}."
        if not all(isinstance(option, str) for option in order):
            return f"Of {listed(map(value_text, order))}, take the first that is offered."
        same = all(each.startswith(verb) for each in others)
        return _sentence(", then ".join([f"{first} first", *(it.removeprefix(verb) if same else it for it in others)]))

    def _conditions(self, box: Box, values: Sequence[Sequence[Any]], acts: bool) -> tuple[str, str]:
        """What a box asks of the dice, and of all else. After an action, "with 2 Damage" would seem a part of it."""
        dice, when, having = "", list[str](), list[str]()
        for at in sorted(box):
            field, chosen = self.fields[at], sorted(box[at], key=in_order)
            about, span = self._about(field), self._span(field, chosen, values[at])
            if field == DICE:
                dice = f"on {span}"
            elif field == ROUNDS:
                when.append("in round " + span.replace("or less", "or earlier").replace("or more", "or later"))
            elif about.owner and chosen in ([True], [False]) and isinstance(chosen[0], bool):
                name, label = self.words.sheets[about.owner], about.label
                if " " in label:  # which is seldom an adjective
                    when.append(f"while {name} {'has' if chosen[0] else 'lacks'} “{label}”")
                else:
                    when.append(f"while {name} is{' not' * (not chosen[0])} {label.lower()}")
            elif acts:
                owner = f"{self.words.sheets[about.owner]}'s " if about.owner else ""
                having.append(f"{owner}{about.label} {'is' if all_numbers(values[at]) else 'shows'} {span}")
            elif about.owner == self.who and all_numbers(values[at]):
                having.insert(0, f"{span} {about.label}")
            else:
                having.append(f"{self.heading(field)} {'at ' * all_numbers(values[at])}{span}")
        return dice, " ".join([*([f"{'when' if acts else 'with'} {listed(having)}"] if having else []), *when])

    def _span(self, field: str, chosen: Sequence[Any], values: Sequence[Any]) -> str:
        said = [
            f"({self.value(field, it)})" if type(it) is tuple and it[1:] else self.value(field, it) for it in chosen
        ]
        if len(chosen) == 1 or not all_numbers(values):
            return listed(said, "or")
        if field not in (DICE, ROUNDS) and chosen[0] == values[0]:
            return f"{said[-1]} or less"
        if field != DICE and chosen[-1] == values[-1] and (field != ROUNDS or chosen[2:]):
            return f"{said[0]} or more"
        return f"{said[0]} {'or' if chosen[-1] - chosen[0] == 1 else 'to'} {said[-1]}"


def in_sentences(odds: Odds) -> list[str]:
    """A line for each chooser and question. Where no short rule is true, it has only the opening move, if that."""
    lines, every = [], Advice.all_in(odds)
    for each in every:
        rule = each.rule()
        # "Say yes" means nothing without its question, and nor do two lines for one chooser.
        plain = all(isinstance(it, str) for it in each.policy["options"])
        alone = sum(it.who == each.who for it in every) == 1
        asked = "" if plain and alone else f", asked “{each.policy['question']}”"
        rest = "" if rule else f"{' After that it' if each.opening() else 'It'} depends on how things stand."
        lines.append(f"{each.chooser}{asked}: {each.in_brief(rule)}{rest}")
    return lines


def _asked(entry: Entry) -> tuple[Any, Any]:
    return entry["who"], entry["question"]


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _with_dice_added(fields: Sequence[str], rows: Rows) -> tuple[Sequence[str], Rows]:
    """Where only the sum of the dice and one field matters, as with a running total, that sum replaces both."""
    if DICE not in fields:
        return fields, rows
    die = fields.index(DICE)
    for at, name in enumerate(fields):
        if name in (DICE, ROUNDS) or not all(type(row[at]) is type(row[die]) is int for row in rows):
            continue
        others = [each for each in range(len(fields)) if each not in (at, die)]
        merged = {(*(row[each] for each in others), row[at] + row[die], row[-1]) for row in rows}
        # A few rows may agree with a sum by chance.
        if len({row[:-1] for row in merged}) == len(merged) < len(rows) / 2:
            return [*(fields[each] for each in others), f"{name} + {DICE}"], sorted(merged, key=in_order)
    return fields, rows
