"""Odds for people: a `Result` as sentences, tables and charts, and the Before/Now page."""
