"""Windows: UI Automation for the tree, classic Win32 controls where it gives none, and user32."""
