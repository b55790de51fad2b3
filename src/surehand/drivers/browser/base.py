"""What every part of the browser's surface uses: its tabs, refs and fills, and waiting for the page."""

import asyncio

from surehand.core.driver import DriverConfig, Surface
from surehand.core.errors import Failure
from surehand.core.timers import TimerHistory, TimerWait
from surehand.drivers.browser import calls
from surehand.drivers.browser.fills import Fills
from surehand.drivers.browser.session.refs import Refs
from surehand.drivers.browser.session.tab import PageChanging, Tab
from surehand.drivers.browser.session.tabs import Tabs
from surehand.proof.operations import is_long_poll, is_noise

# Styles and inner frames change without an event in the page that is being waited on.
LONGEST_WAIT = 0.1


class BaseSurface(Surface):
    def __init__(self, tabs: Tabs, config: DriverConfig) -> None:
        self.tabs = tabs
        # `workplace` is the name that plugins know it by.
        self.config = self.workplace = config
        self.refs = Refs()
        self.fills = Fills()
        # The page holds what a failed row has left, so going to a "#" address of it loads it anew.
        self.stale = False
        # By "#" address, without its numbers.
        self.route_timers: dict[str, TimerHistory] = {}
        self._pierced = ""

    @property
    def tab(self) -> Tab:
        return self.tabs.current

    @property
    def place(self) -> str:
        return self.tab.page.url

    @property
    def loading(self) -> list[str]:
        return self.tabs.traffic.loading(self.tab.page)

    async def idle(self, wait: TimerWait | None = None) -> bool:
        """Whether the page is at rest. With a `wait`, timers that have proved harmless do not count."""
        try:
            pages = [reply.value for reply in await self.tab.ask_all(calls.ACTIVITY)]
        except PageChanging:
            return False
        self.tabs.traffic.forget_workers(pages)
        urls = [key.partition(" ")[2] for page in pages for key in page["flying"]]
        waiting = any(not is_noise(url) and not is_long_poll(url) for url in urls)
        busy = waiting or any(page["busy"] for page in pages) or self.loading
        timers = [one for page in pages for one in page["timers"]]
        progress = sum(page["progress"] for page in pages)
        return (wait.look(timers, progress) if wait else not timers) and not busy

    async def next_change(self, at_most: float) -> None:
        wait, tab = min(at_most, LONGEST_WAIT), self.tab

        async def page_changes() -> None:
            try:
                await tab.call(tab.page.main_frame, calls.NEXT_ACTIVITY, wait * 1000)
            except Failure:
                await asyncio.sleep(wait if tab.leaving or tab.crashed else 0.005)

        if not self.tabs.activity.is_set():
            waits = [asyncio.ensure_future(page_changes()), asyncio.ensure_future(self.tabs.activity.wait())]
            try:
                await asyncio.wait(waits, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for one in waits:
                    one.cancel()
        self.tabs.activity.clear()
        await asyncio.sleep(0)

    async def pierce(self) -> bool:
        """Opens the closed shadow roots of the document, once. Says whether there were any."""
        reply = await self.tab.ask(self.tab.page.main_frame, calls.LOADED, 0)
        if reply.doc == self._pierced or not reply.value:
            return False
        self._pierced = reply.doc
        return await self.tab.open_closed_roots()
