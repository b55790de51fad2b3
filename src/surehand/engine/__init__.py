"""Performing steps through the one path, and carrying rows and runs through crashes and questions."""
