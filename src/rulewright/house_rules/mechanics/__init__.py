"""Mechanics as data: the counters, actions and hooks of a house-rule file, compiled into a subclass of the game."""
