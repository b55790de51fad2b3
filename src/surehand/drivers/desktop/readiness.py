"""What this machine offers the desktop driver, for `surehand doctor`. Lacking it is no fault."""

from importlib.metadata import version

from surehand.core.errors import Failure
from surehand.drivers.extras import needing


async def describe_desktop() -> str:
    try:
        with needing("desktop", "Operating desktop programs"):
            from surehand.drivers.desktop.desk import Desk
            from surehand.drivers.desktop.systems import open_platform

            desk = Desk(await open_platform())
    except Failure as failure:
        return f"not available. {failure}"
    try:
        monitors = ", ".join(f"{box.width}x{box.height}" for box in desk.screen.monitors())
        windows = [window for window in desk.screen.windows(lambda pid: True) if not window.popup]
        limits = [desk.screen.obstacle(None), desk.tree.obstacle()]
        return " ".join([f"{len(windows)} windows on {monitors}.", *filter(None, limits)])
    finally:
        await desk.close()


async def describe_vision() -> str:
    try:
        with needing("vision", "Finding controls in pixels"):
            return f"templates, and OCR in Chinese and English by rapidocr {version('rapidocr')}"
    except Failure as failure:
        return f"not available. {failure}"
