"""The operations that need no campaign, and store nothing."""

from functools import partial
from typing import Annotated

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.plain_data import as_json
from rulewright.core.described import record_kinds
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.performing import perform
from rulewright.core.schema.fields import About
from rulewright.core.sheet_data import read_record, read_sheet, with_derived
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import dice_from
from rulewright.protocol.operation import Reply, stateless
from rulewright.protocol.parameters import (
    Area,
    Args,
    Choices,
    Each,
    ExplodeLimit,
    Faces,
    Json,
    Notation,
    Rules,
    Seed,
    Sheets,
    chosen,
    one_of,
)
from rulewright.table.actions.areas import caught
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import WatchedRecords
from rulewright.table.requests.rolls import roll_notation


@stateless
def play(
    files: bool,
    *,
    rules: Rules,
    action: str,
    options: Json | None = None,
    sheets: Sheets | None = None,
    records: Annotated[Json | None, About("Any other records, as an earlier reply gave them.")] = None,
    args: Args = None,
    each: Each = None,
    area: Area = None,
    dice: Faces = None,
    seed: Seed = None,
    choices: Choices = (),
) -> Reply:
    """Take an action on the sheets given."""
    game = chosen(rules, options, files=files).make()
    held = Records(read_sheet(game, id, data) for id, data in (sheets or {}).items())
    kinds = record_kinds(game)
    for key, data in (records or {}).items():
        kind, _, id = key.partition("/")
        if kind not in kinds:
            raise Invalid(f"records: {game.name} keeps no record like {key!r}. Pass them on as a reply gave them.")
        held.add(read_record(game, id, data, {kind: kinds[kind]}))
    game = game.using(dice_from(dice, seed), held, choices)
    if one_of(each, area) is not None:
        each = tuple(caught(game, Play(action, args or {}, area=area), partial(_refusal, game)))
    outcome, report = perform(game, action, args or {}, each)
    return {
        "outcome": outcome.to_json(),
        "sheets": {sheet.id: with_derived(game, sheet) for sheet in held.all(Sheet)},
        "records": {key: record.to_json() for key, record in held.held.items() if not isinstance(record, Sheet)},
        "narration": outcome.narration,
        "pools": as_json(report.pools),
        "choices": as_json(report.choices),
    }


def _refusal(game: Ruleset, play: Play) -> RulewrightError | None:
    """What stops a play before any dice. It is tried on copies of the records."""
    try:
        perform(game.using(dice_from([]), WatchedRecords(game.records.held, None, set()), ()), play.action, play.args)
    except RulewrightError as error:
        return error
    return None


@stateless
def roll(
    files: bool, *, notation: Notation, dice: Faces = None, seed: Seed = None, explode_limit: ExplodeLimit = 20
) -> Reply:
    """Roll dice notation."""
    outcome = roll_notation(notation, dice_from(dice, seed), explode_limit)
    return {"outcome": outcome.to_json(), "narration": outcome.story()}
