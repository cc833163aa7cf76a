"""A campaign in play: taking actions, taking them back, asking for rolls, and who sees what."""

from rulewright.table.campaign import Campaign
from rulewright.table.records import GM, Actor
from rulewright.table.session import Session
from rulewright.table.visibility.seen_events import SeenEvent
from rulewright.table.visibility.seen_requests import SeenRequest
from rulewright.table.visibility.seen_sheets import SeenSheet
from rulewright.table.visibility.view import View

__all__ = ["GM", "Actor", "Campaign", "SeenEvent", "SeenRequest", "SeenSheet", "Session", "View"]
