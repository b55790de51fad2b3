"""Keeping a headless browser's window small, while its pages keep their size.

Nobody sees that window, yet the browser draws all of it for each frame, which is a sixth of a row's work.
A frame in another process takes clicks and is drawn only inside the window, so any frame ends this.
"""

import asyncio
from contextlib import suppress

from playwright.async_api import ViewportSize

from surehand.core.errors import Failure
from surehand.drivers.browser.session.tab import Tab

PAGE_SIZE: ViewportSize = {"width": 1280, "height": 800}
# Some pages lay themselves out by the window's size.
OUTER_SIZE_SCRIPT = """if (window === top) for (const side of ["Width", "Height"]) {
    const own = Object.getOwnPropertyDescriptor(window, `outer${side}`);
    Object.defineProperty(window, `outer${side}`, { ...own, get: () => window[`inner${side}`] });
}"""
_SMALL = {"width": 100, "height": 100}
# With room for the browser's own bars.
_WHOLE = {"width": PAGE_SIZE["width"] + 100, "height": PAGE_SIZE["height"] + 200}


class Window:
    """The window of one context. Playwright gives it its whole size again for each new tab."""

    def __init__(self, *, unseen: bool) -> None:
        self.unseen = self._may_shrink = unseen
        self._turn = asyncio.Lock()

    async def shrink(self, tab: Tab) -> None:
        async with self._turn:
            if self._may_shrink:
                await _resize(tab, _SMALL)

    async def restore(self, tab: Tab) -> None:
        """For good. Returns once the window has its whole size."""
        async with self._turn:
            if self._may_shrink:
                self._may_shrink = False
                await _resize(tab, _WHOLE)


async def _resize(tab: Tab, size: dict[str, int]) -> None:
    with suppress(Failure):
        window = await tab.send("Browser.getWindowForTarget")
        await tab.send("Browser.setWindowBounds", windowId=window["windowId"], bounds=size)
