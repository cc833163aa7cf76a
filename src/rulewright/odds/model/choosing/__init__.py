"""Choices in a query: what its options are called, and answers that depend on the sheets."""
