"""A query, before anything is worked out: its parts, where it starts, and its checks."""
