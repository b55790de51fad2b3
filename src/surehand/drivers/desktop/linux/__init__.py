"""Linux under X11: AT-SPI for the tree, and X for windows, input and the clipboard."""
