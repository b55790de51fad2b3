"""The handler of each verb. Importing a module here registers its handlers."""

from surehand.drivers.desktop.surface import DesktopSurface
from surehand.drivers.desktop.verbs import filling, keyboard, pointing, programs, reading

__all__ = ["DesktopSurface", "filling", "keyboard", "pointing", "programs", "reading"]
