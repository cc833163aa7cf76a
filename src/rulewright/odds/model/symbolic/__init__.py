"""Runs a rule once for a whole range of a number, where it only adds to that number and compares it."""
