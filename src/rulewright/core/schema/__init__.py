"""Descriptions of values: read from type hints, and used to check values and to read typed text."""
