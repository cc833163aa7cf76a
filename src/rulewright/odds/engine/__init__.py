"""Answers a query: each side and cell, then each question's method, then its solver."""
