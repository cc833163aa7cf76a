"""Compiles a house-rule file into a subclass of its game, so that nothing else needs to know where a rule came from."""
