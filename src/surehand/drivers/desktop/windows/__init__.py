"""Windows: UI Automation for the tree, classic Win32 controls where it gives none, and user32."""

import sys
from importlib import import_module
from types import ModuleType

if sys.platform == "win32":
    try:
        import_module("win32ui")
    except ImportError:
        # It needs Microsoft's MFC library, which neither Windows nor pywin32 brings. pywinauto imports it
        # for screenshots alone, which Surehand takes otherwise.
        sys.modules["win32ui"] = ModuleType("win32ui")
