"""What helps to make and mend flows: models, authoring, the recorder and repairs."""
