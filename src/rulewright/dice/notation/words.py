"""Says in words how a text was read, since dice rollers disagree about what the same text means."""

from collections.abc import Sequence

from rulewright.common.words import counted, listed
from rulewright.dice.notation import tree
from rulewright.dice.notation.tree import Match, Modifier, Node, Number, Term

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_MATCHES = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}
_MATCHES["<>"] = "anything but {}"
_COMPARISONS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "exactly", "<>": "not"}
_FUNCTIONS = {"max": "the highest of", "min": "the lowest of", "abs": "the absolute value of"}
_DIGIT_DICE = {66: "tens and units, write 10*d6+d6", 666: "hundreds, tens and units, write 100*d6+10*d6+d6"}
_DIGIT_DICE[88] = "tens and units, write 10*d8+d8"
_FACES_LISTED = 20


def reading(node: Node, explode_limit: int) -> str:
    """A roll in words: "the sum of four 6-sided dice (keep the highest 3), plus 2"."""
    return _Words(explode_limit).of(node)


class _Words:
    def __init__(self, explode_limit: int) -> None:
        self.explode_limit = explode_limit

    def of(self, node: Node) -> str:
        match node:
            case int():
                return str(node)
            case tree.Name():
                return node.name
            case Term():
                return self.term(node)
            case tree.RollGroup():
                return self.group(node)
            case tree.Chain():
                return self.chain(node)
            case tree.FunctionCall():
                return f"{_FUNCTIONS[node.function]} ({'; '.join(map(self.of, node.parts))})"
            case tree.If():
                return f"(if {self.test(node.test)}, then {self.of(node.then)}; otherwise {self.of(node.otherwise)})"
            case tree.Let():
                return f"{node.name} is {self.of(node.value)}, rolled once; then {self.of(node.body)}"
            case tree.Labelled():
                return f"{self.of(node.inner)} [{node.label}]"
        return f"minus {self.of(node.inner)}" if isinstance(node, tree.Negated) else f"({self.of(node.inner)})"

    def test(self, node: Node) -> str:
        if isinstance(node, tree.Chain) and node.rest[0][0] in _COMPARISONS:
            return f"{self.of(node.first)} is {_COMPARISONS[node.rest[0][0]]} {self.of(node.rest[0][1])}"
        return f"{self.of(node)} is not 0"

    def chain(self, chain: tree.Chain) -> str:
        if chain.rest[0][0] in _COMPARISONS:
            return f"1 if {self.test(chain)}, otherwise 0"
        words = self.of(chain.first)
        for sign, operand in chain.rest:
            comma = "," if sign in "+-" else ""  # the pause shows the precedence
            words += f"{comma} {_OPERATORS[sign]} {self.of(operand)}{' rounding down' if sign == '/' else ''}"
        return words

    def term(self, term: Term) -> str:
        faces, noun = term.faces, "die" if term.count == 1 else "dice"
        if term.sides is not None:
            dice = f"{noun} with {self.number(term.sides)} sides"
        elif isinstance(faces, range):
            dice = f"{'Fate' if faces.start < 0 else f'{len(faces):,}-sided'} {noun}"
        else:
            more = f" and {len(faces) - _FACES_LISTED:,} more" if len(faces) > _FACES_LISTED else ""
            dice = f"{noun} with the faces {', '.join(map(str, faces[:_FACES_LISTED]))}{more}"
        if isinstance(term.count, int):
            dice = f"{_how_many(term.count)} {dice}"
        else:
            dice = f"as many {dice} as {self.number(term.count)}"
        if term.count not in (0, 1) and not term.counting:
            dice = f"the sum of {dice}"
        note = _DIGIT_DICE.get(len(faces)) if isinstance(faces, range) else None
        return dice + self.steps(term, faces) + (f" (for {note})" if note else "")

    def group(self, group: tree.RollGroup) -> str:
        if group.of_dice:
            rolls = f"the dice of ({'; '.join(self.of(each).removeprefix('the sum of ') for each in group.items)})"
        elif group.times is None:
            rolls = f"the totals of ({'; '.join(map(self.of, group.items))})"
        else:
            times = _how_many(group.times) if isinstance(group.times, int) else self.number(group.times)
            rolls = f"{times} {'roll' if group.times == 1 else 'rolls'} of ({self.of(group.items[0])})"
        return ("" if group.counting else "the sum of ") + rolls + self.steps(group, ())

    def steps(self, node: Term | tree.RollGroup, faces: Sequence[int]) -> str:
        steps = [self.modifier(modifier, faces) for modifier in node.modifiers]
        if counting := node.counting:
            failures = f", less one for each showing {self.match(counting.failure, faces)}" if counting.failure else ""
            steps.append(f"count those showing {self.match(counting.success, faces)}{failures}")
        return f" ({', then '.join(steps)})" if steps else ""

    def modifier(self, modifier: Modifier, faces: Sequence[int]) -> str:
        if isinstance(modifier, tree.Keep):
            end, count = "highest" if modifier.highest else "lowest", modifier.count
            how_many = "" if count == 1 else f" {count:,}" if isinstance(count, int) else f" {self.number(count)}"
            return f"{'drop' if modifier.drop else 'keep'} the {end}{how_many}"
        if isinstance(modifier, tree.Clamp):
            return f"treat each as at {'least' if modifier.at_least else 'most'} {self.number(modifier.bound)}"
        match = self.match(modifier.match, faces)
        if isinstance(modifier, tree.Reroll):
            return f"reroll any showing {match}, {'once' if modifier.once else 'until none does'}"
        adds = "roll again and add to that die" if modifier.compound else "add a die"
        return f"on {match} {adds}, up to {counted(modifier.most(self.explode_limit), 'time')} in a row"

    def match(self, match: Match, faces: Sequence[int]) -> str:
        words = listed((_MATCHES[test.sign].format(self.number(test.number)) for test in match.tests), "or")
        # Some rollers take < and > to include the number, and their users write tests that no face can pass here.
        strict = match.sign in ("<", ">") and not match.otherwise and isinstance(match.number, int)
        if strict and match.number in faces and not match.among(faces):
            return f"{words} [no face is: write {match.sign}={match.number} to include {match.number}]"
        return words

    def number(self, number: Number) -> str:
        if number is None:
            return "the highest face"
        named = isinstance(number, tree.Bracketed) and isinstance(number.inner, tree.Name)
        words = self.of(number.inner if named else number)
        return words if named or isinstance(number, int | tree.Name | tree.Bracketed) else f"({words})"


def _how_many(count: int) -> str:
    return _SMALL[count] if count < len(_SMALL) else f"{count:,}"
