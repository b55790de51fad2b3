"""Finding and comparing things in a picture alone: a window with no control tree, or a canvas."""
