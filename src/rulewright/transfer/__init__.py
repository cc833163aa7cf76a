"""In and out: sheets as spreadsheets, TOML and JSON, whole campaigns as JSON, and the log as Markdown."""

from rulewright.transfer.campaigns import MAX_EXPORT_BYTES, export_campaign, restore_campaign
from rulewright.transfer.markdown import export_log
from rulewright.transfer.sheets import ENCODINGS, FORMATS, MAX_BYTES, format_of, read_sheets, write_sheets

__all__ = [
    "ENCODINGS",
    "FORMATS",
    "MAX_BYTES",
    "MAX_EXPORT_BYTES",
    "export_campaign",
    "export_log",
    "format_of",
    "read_sheets",
    "restore_campaign",
    "write_sheets",
]
