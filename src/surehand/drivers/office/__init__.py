"""Spreadsheets and documents, with no Office installed."""
