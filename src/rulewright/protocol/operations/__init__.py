"""The operations, by topic. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from rulewright.protocol.operations import (
    board,
    handouts,
    history,
    log,
    odds,
    pictures,
    players,
    playing,
    preparing,
    rules,
    sheets,
    stateless,
    waiting,
)
from rulewright.protocol.registry import OPERATIONS

__all__ = [
    "OPERATIONS",
    "board",
    "handouts",
    "history",
    "log",
    "odds",
    "pictures",
    "players",
    "playing",
    "preparing",
    "rules",
    "sheets",
    "stateless",
    "waiting",
]
