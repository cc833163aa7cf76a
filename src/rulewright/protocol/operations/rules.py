"""Changing the rules, the scene and the table's settings."""

from typing import Annotated, Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.core.run.outcomes import narrate
from rulewright.core.schema.fields import About
from rulewright.house_rules import RulesChoice
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.parameters import (
    Json,
    Rules,
    chosen,
)
from rulewright.protocol.replies import result
from rulewright.table import Session, rule_changes

RulesName = Annotated[str | None, About("What to call these house rules.", high=200)]


@writing
def options(
    session: Session, *, options: Json | None = None, rules: Rules | None = None, name: RulesName = None
) -> Reply:
    """Change the campaign's rules. With `rules`, start again from those."""
    entry = rule_changes.change_rules(session, _chosen(session, options, rules, name))
    return result(session, entry) if entry else result(session) | {"outcome": {}, "narration": rule_changes.NO_CHANGE}


@reading
def preview_rules(
    session: Session, *, options: Json | None = None, rules: Rules | None = None, name: RulesName = None
) -> Reply:
    """What `options` would change, without changing it."""
    told = rule_changes.rewrite(session.state.copy(), _chosen(session, options, rules, name))
    effects = [*told.effects.values(), *told.for_gm]
    return {"narration": narrate(told.story, effects, ()), "effects": effects}


def _chosen(session: Session, options: Json | None, rules: Any, name: str | None) -> RulesChoice:
    session.gm_only("change the rules")
    if options is None and rules is None:
        raise Invalid("Give the options to change, or other rules.")
    choice = (session.state.choice if rules is None else chosen(rules, files=session.files)).with_options(options or {})
    return choice if name is None else replace(choice, name=name)


@writing
def scene(session: Session, *, values: Json) -> Reply:
    """Set the inputs that apply to the rolls that players start."""
    return result(session, session.set_scene(values))


@writing
def settings(session: Session, *, values: Json) -> Reply:
    """Change the table's settings: odds, physical_dice, gm_rolls."""
    return result(session, session.change_settings(values))
