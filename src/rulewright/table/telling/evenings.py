"""Starting an evening, and ending it with a recap."""

from rulewright.common.errors import NotAllowed
from rulewright.core.records import Change
from rulewright.core.run.effects import tell_change
from rulewright.store import Entry, backups
from rulewright.table.records import EVENING
from rulewright.table.rule_changes import fitted
from rulewright.table.state import decoded
from rulewright.table.transaction import Transaction, now
from rulewright.table.visibility import secrets


def start_evening(tx: Transaction) -> Entry:
    """Remember how the sheets stand, for the recap."""
    tx.gm_only("start the evening")
    state = tx.state
    last = state.get(EVENING) or {"number": 0}
    if "since" in last:
        raise NotAllowed(f"Evening {last['number']} is under way. End it first.")
    records = {key: record.to_json() for key, record in state.held(seen=True).items()}
    records = {key: body | {"notes": ""} if "notes" in body else body for key, body in records.items()}
    state.put(EVENING, {"number": last["number"] + 1, "since": now(), "records": records})
    backups.back_up_after_commit(tx.store)
    return tx.log("evening", story=f"Evening {last['number'] + 1} begins.")


def end_evening(tx: Transaction) -> Entry:
    """End the evening with a recap of what changed. It is for everyone, so secret changes stay out of it."""
    tx.gm_only("end the evening")
    state, evening = tx.state, tx.state.get(EVENING) or {}
    if "since" not in evening:
        raise NotAllowed("No evening is under way. Start one first.")
    backups.back_up_after_commit(tx.store)
    rules, after = state.game, state.held(seen=True)
    before = {key: decoded(rules, key, fitted(rules, body)) for key, body in evening["records"].items()}
    told = {key: tell_change(rules, Change(key, before.get(key), after.get(key))) for key in before | after}
    effects = {key.partition("/")[2]: text for key, text in told.items() if text}
    state.put(EVENING, {"number": evening["number"]})
    story = f"Evening {evening['number']} ends." + ("\nRecap:" if effects else " No sheet has changed.")
    hidden = secrets.hidden_among(state, (key for key, text in told.items() if text))
    return tx.log("evening", story=story, gist=story, effects=effects, hidden=hidden)
