"""A gridless board, measured in inches, that any game can use."""
