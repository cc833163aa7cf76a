"""Dice: what a rule may ask of them, the sources that answer, and their odds."""
