"""Flow files: reading, checking and rendering them."""
