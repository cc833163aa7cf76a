"""Describes a best play that the solvers have already found. `reports/advice/` puts this into words."""
