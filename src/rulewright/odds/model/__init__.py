"""Turns a query into a graph of states, by running the rules. Start at `plan.py`."""
