"""Finding a target again when the application has changed. A wrong repair is far worse than a stop."""
