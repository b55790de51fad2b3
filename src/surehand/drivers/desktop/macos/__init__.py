"""macOS: AX for the tree, and Quartz and AppKit for the rest."""
