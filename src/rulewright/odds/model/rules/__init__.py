"""Learns what a rule does by running it: which fields it reads, and where each fall of the dice leads."""
