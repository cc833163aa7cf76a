"""The operations, by topic. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from rulewright.protocol.operations import (
    board,
    history,
    log,
    odds,
    players,
    playing,
    rules,
    sheets,
    stateless,
    waiting,
)
from rulewright.protocol.registry import OPERATIONS

__all__ = [
    "OPERATIONS",
    "board",
    "history",
    "log",
    "odds",
    "players",
    "playing",
    "rules",
    "sheets",
    "stateless",
    "waiting",
]
