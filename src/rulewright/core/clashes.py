"""Refuses a game whose names would break the table, or would replace a rule or a hook by accident."""

import inspect
from typing import Any


def later_names(game: type) -> frozenset[str]:
    """The names that Rulewright and its games gained in 2.0, which an earlier file or class may use for its own."""
    return frozenset(name for owner in game.__mro__ for name in vars(owner).get("_later_names", "").split())


def refuse_clashes(game: type, ruleset: type) -> None:
    """A name that every ruleset has may be replaced only by something of the same sort."""
    if _is_ours(game):
        return
    for name in (name for name in ("dice", "chooser", "records", *dir(ruleset)) if name[0] != "_"):
        base, own = getattr(ruleset, name, None), getattr(game, name, None)
        if own is base or name == "board":  # the table doesn't use this one
            continue
        alike = hasattr(ruleset, name) and callable(own) == callable(base) and _sorts(own) <= _sorts(base)
        if not (alike and _takes_the_same(own, base)):
            raise TypeError(f"{game.__name__}.{name} clashes with the {name} that every ruleset has. Rename it.")
    for name in sorted(later_names(game)):
        _refuse_unless_meant(game, name)
        for struct in (*game.kinds, type(game.options)):  # type: ignore[attr-defined]
            owners = [each for each in struct.__mro__ if name in inspect.get_annotations(each)]
            if owners and not _is_ours(owners[0]) and _is_ours(owners[-1]):
                raise TypeError(f"{owners[0].__name__}.{name} clashes with {owners[-1].__name__}.{name}. Rename it.")


def _refuse_unless_meant(game: type, name: str) -> None:
    """An action or a derived value may stand in for one of its game's. Any other method has to say that it means to."""
    owners = [each for each in game.__mro__ if name in vars(each)]
    ours = next(filter(_is_ours, owners), None)
    if ours is None or ours is owners[0]:
        return
    own, base = vars(owners[0])[name], vars(ours)[name]
    alike = name != "pass_round" and _sorts(own) & _sorts(base)
    if callable(own) and not alike and not hasattr(own, "__override__"):
        raise TypeError(
            f"{owners[0].__name__}.{name} would replace {ours.__name__}.{name}, which is new in Rulewright 2.0. "
            "If you mean it to, mark it @rulewright.override. If not, rename it."
        )


def _sorts(method: Any) -> set[str]:
    return {sort for sort in ("action", "derived") if hasattr(method, sort)}


def _is_ours(owner: type) -> bool:
    return owner.__module__.startswith("rulewright.")


def _takes_the_same(own: Any, base: Any) -> bool:
    if not inspect.isfunction(own):
        return True
    parameters = inspect.signature(base).parameters.values()
    try:
        inspect.signature(own).bind(*(it for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD))
    except TypeError:
        return False
    return True
