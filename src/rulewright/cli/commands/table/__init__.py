"""The commands of play, and of going back on it."""
