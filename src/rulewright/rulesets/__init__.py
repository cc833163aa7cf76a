"""The games that ship with Rulewright. Each is an ordinary plugin, found through its entry point."""

SHIPPED = {
    "lf1": "rulewright.rulesets.little_fears:LF1",
    "lf2": "rulewright.rulesets.little_fears:LF2",
    "acid-age": "rulewright.rulesets.acid_age:AcidAge",
}
"""The same as those entry points. Reading every installed package's would add a fifth to each command's time."""
