"""Verbs that only a desktop has."""
