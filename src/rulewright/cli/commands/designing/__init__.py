"""Odds and house rules."""
