"""Many states at once, as NumPy columns: looking up their moves, making them, and building a large graph."""
