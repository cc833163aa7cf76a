"""Answers a query: each side and cell, then each query's method, then its solver."""
