"""Says in words how a text was read, since dice rollers disagree about what the same text means."""

from rulewright.common.words import counted
from rulewright.dice.notation import tree
from rulewright.dice.notation.tree import Match, Modifier, Node, Term

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_MATCHES = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}
_COMPARISONS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "exactly"}


def reading(node: Node, explode_limit: int) -> str:
    """A roll in words: "the sum of four 6-sided dice (keep the highest 3), plus 2"."""
    if isinstance(node, int):
        return str(node)
    if isinstance(node, Term):
        return _term(node, explode_limit)
    if isinstance(node, tree.Chain):
        return _chain(node, explode_limit)
    inner = reading(node.inner, explode_limit)
    if isinstance(node, tree.Labelled):
        return f"{inner} [{node.label}]"
    return f"minus {inner}" if isinstance(node, tree.Negated) else f"({inner})"


def _chain(chain: tree.Chain, explode_limit: int) -> str:
    words = reading(chain.first, explode_limit)
    for sign, operand in chain.rest:
        other = reading(operand, explode_limit)
        if sign in _COMPARISONS:
            return f"1 if {words} is {_COMPARISONS[sign]} {other}, otherwise 0"
        comma = "," if sign in "+-" else ""  # the pause shows the precedence
        words += f"{comma} {_OPERATORS[sign]} {other}{' rounding down' if sign == '/' else ''}"
    return words


def _term(term: Term, explode_limit: int) -> str:
    kind = "Fate" if term.faces.start < 0 else f"{len(term.faces):,}-sided"
    number = _SMALL[term.count] if term.count < len(_SMALL) else f"{term.count:,}"
    steps = [_modifier(modifier, explode_limit) for modifier in term.modifiers]
    if term.counting:
        steps.append(f"count those showing {_match(term.counting)}")
    dice = f"{number} {kind} {'die' if term.count == 1 else 'dice'}"
    if term.count > 1 and not term.counting:
        dice = f"the sum of {dice}"
    return f"{dice} ({', then '.join(steps)})" if steps else dice


def _modifier(modifier: Modifier, explode_limit: int) -> str:
    if isinstance(modifier, tree.Keep):
        end, count = "highest" if modifier.highest else "lowest", modifier.count
        return f"{'drop' if modifier.drop else 'keep'} the {end}{'' if count == 1 else f' {count:,}'}"
    if isinstance(modifier, tree.Clamp):
        return f"treat each as at {'least' if modifier.at_least else 'most'} {modifier.bound}"
    match = _match(modifier.match)
    if isinstance(modifier, tree.Reroll):
        return f"reroll any showing {match}, {'once' if modifier.once else 'until none does'}"
    adds = "roll again and add to that die" if modifier.compound else "add a die"
    return f"on {match} {adds}, up to {counted(modifier.most(explode_limit), 'time')} in a row"


def _match(match: Match) -> str:
    return _MATCHES[match.sign].format(match.number)
