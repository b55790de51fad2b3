"""Verbs for spreadsheets and documents."""
