"""Sheets as the rows of a CSV or a workbook."""
