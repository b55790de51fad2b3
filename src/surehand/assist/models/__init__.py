"""Talking to a model: providers, patience, limits and the account of what it cost."""
