"""Standing watch: a run whose rows are the new items on a screen, and that outlasts its troubles."""
