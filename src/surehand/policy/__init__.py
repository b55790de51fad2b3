"""What may be done, what needs a person, and what never happens: pure rules over plain data."""
