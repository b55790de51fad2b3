"""`surehand serve`: pages for a person and a JSON API for programs, on this computer only."""
