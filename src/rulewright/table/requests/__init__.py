"""Actions that wait for someone's dice or choice, or for the GM's approval."""
