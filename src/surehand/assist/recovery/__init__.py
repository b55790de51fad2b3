"""Clearing away what makes a step fail: by rules first, and then by a model and a person."""
