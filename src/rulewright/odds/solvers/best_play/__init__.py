"""Finds the best option at every choice in a graph of states."""
