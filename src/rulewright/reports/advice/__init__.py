"""Best play for people: as sentences in the game's words, and as tables."""
