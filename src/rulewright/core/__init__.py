"""Sheets, actions and rulesets: what every game is written in."""
