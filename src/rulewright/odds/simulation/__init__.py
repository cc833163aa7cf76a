"""Estimates by playing a query out many times."""
