"""Entering a sheet into a form with no flow written: which column goes where, and what submits it."""
