"""A campaign in play: taking actions, taking them back, asking for rolls, and who sees what."""

from rulewright.table.campaign import Campaign
from rulewright.table.session import Session
from rulewright.table.state import GM, Actor
from rulewright.table.view import SeenEvent, SeenRequest, SeenSheet, View

__all__ = ["GM", "Actor", "Campaign", "SeenEvent", "SeenRequest", "SeenSheet", "Session", "View"]
