"""The operations, by topic. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from importlib import import_module

from rulewright.protocol.operation import Operation

_QUERIES = "odds compare sweep seek"
# To add an operation, add its name to its module's line. A module is imported only when a request needs it.
_TOPICS = {
    "board": "board place measure",
    "history": "undo redo dependents amend",
    "log": "show log note",
    "odds": f"{_QUERIES} outlook",
    "pictures": "picture portrait",
    "players": "claim release offer seat assign remove-player",
    "playing": "play roll preview",
    "preparing": "prepare edit-set add-to-set edit-prepared deploy discard offstage onstage duplicate",
    "rules": "options preview-rules scene settings",
    "sheets": "add hide reveal",
    "telling": "handout share evening recap",
    "waiting": "ask answer correct approve cancel",
}
IN_A_CAMPAIGN = {name: topic for topic, names in _TOPICS.items() for name in names.split()}
WITH_NO_CAMPAIGN = dict.fromkeys(_QUERIES.split(), "odds") | {"play": "stateless", "roll": "stateless"}


def operation_named(name: str, in_campaign: bool = True) -> Operation:
    topic = (IN_A_CAMPAIGN if in_campaign else WITH_NO_CAMPAIGN)[name]
    found: Operation = getattr(import_module(f"{__name__}.{topic}"), name.replace("-", "_"))
    return found
