"""The browser as the engine sees it. The verbs' handlers are in the modules beside this one."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from playwright.async_api import Error

from surehand.core.actions import Params
from surehand.core.driver import DriverConfig, Effects, ResolvedAction, Sighting, Surface
from surehand.core.errors import Code, Failure
from surehand.core.outline import ListPage, Traits
from surehand.core.snapshot import Snapshot
from surehand.drivers.browser import calls
from surehand.drivers.browser.base import LONGEST_WAIT
from surehand.drivers.browser.effects import EffectTracker
from surehand.drivers.browser.page_load import open_address
from surehand.drivers.browser.quiet_fields import QuietFields
from surehand.drivers.browser.session.renewal import SavedSignIn
from surehand.drivers.browser.session.tab import PageChanging
from surehand.drivers.browser.session.tabs import Tabs
from surehand.drivers.browser.targets.finder import TargetFinder
from surehand.drivers.browser.views.conditions import sight
from surehand.drivers.browser.views.outline import list_page, traits
from surehand.drivers.browser.views.pictures import Box, boxes, picture
from surehand.drivers.browser.views.records import RecordReader
from surehand.drivers.browser.views.snapshot import observe

# Playwright and the browser keep something of every page that a tab has loaded, until it closes.
_ROWS_IN_A_TAB = 100
_TO_ANSWER = 15.0


class BrowserSurface(TargetFinder, RecordReader):
    holds_requests = True

    def __init__(self, tabs: Tabs, config: DriverConfig, sign_in: SavedSignIn | None = None) -> None:
        super().__init__(tabs, config)
        self._saved_sign_in = sign_in
        self.effect_tracker = EffectTracker(tabs, self.fills)
        self.quiet_fields = QuietFields()
        # The fields that last took their text as it was typed, with no mask and no suggestion.
        self.verbatim_fields: set[str] = set()
        # Requests that have outlasted a fill's wait, as a poll does, and are not waited for again.
        self.endless_requests: set[str] = set()
        self._sightings: dict[str, Sighting] = {}
        self._start: tuple[str, dict[str, str]] = ("about:blank", {})
        self._start_screen: list[Any] | None = None
        self._own_tabs = list(tabs.all)
        self._start_tab = tabs.current
        self._rows_in_tab = self._actions_in_row = 0

    async def resolve(self, action: Params) -> ResolvedAction:
        self._sightings.clear()
        self._actions_in_row += 1
        return await super().resolve(action)

    async def renew_tab(self, url: str) -> None:
        """Only where nothing is lost with the old one: a row begins by leaving it, and it stores nothing."""
        old = self.tab
        due = self._rows_in_tab >= _ROWS_IN_A_TAB and self._actions_in_row == 1
        if not due or "#" in url or self.tabs.all != [old]:
            return
        # An error page has no storage to ask about.
        with suppress(Failure), old.explained():
            if not self.loading and not await old.call(old.page.main_frame, calls.STORAGE):
                self._start_tab = await self.tabs.open()
                self._own_tabs, self._rows_in_tab = [self._start_tab], 0
                await self.tabs.close(keep=self._own_tabs)

    async def effects(self, *, thorough: bool = False) -> Effects:
        return await self.effect_tracker.effects(thorough=thorough)

    def wrote(self) -> bool:
        return self.tabs.traffic.wrote()

    async def sight(self, key: str, argument: Any) -> Sighting:
        if key == "idle":
            return Sighting(await self.idle() == argument)
        asked, give_up = f"{key} {argument!r}", time.monotonic() + self.config.settings.timeout
        while True:
            try:
                found = self._sightings[asked] = await sight(self, key, argument)
                return found
            except PageChanging:
                # Between two pages nothing is known, and "not there" would be a guess: the last look stands.
                if asked in self._sightings:
                    return self._sightings[asked]
                if time.monotonic() > give_up:
                    raise Failure(Code.TIMEOUT, "The page did not finish loading.") from None
                await self.next_change(LONGEST_WAIT)

    async def changed(self, seconds: float, ignore: list[str]) -> bool:
        tab = self.tab
        # The answer of a frame that has nothing to say must not be waited for, nor its later news lost.
        asked = [
            asyncio.ensure_future(tab.call(one, calls.CHANGED, seconds * 1000, ignore))
            for one in tab.frames()
        ]
        try:
            for answer in asyncio.as_completed(asked, timeout=seconds + self.config.settings.timeout * 3):
                if await answer:
                    await tab.ask_all(calls.RESET_CHANGED)
                    return True
        except PageChanging:
            await self.next_change(LONGEST_WAIT)
            return True
        except TimeoutError:
            raise Failure(Code.CRASHED, "The page stopped responding.") from None
        finally:
            for one in asked:
                one.cancel()
                one.add_done_callback(lambda done: done.cancelled() or done.exception())
        return False

    async def observe(self) -> Snapshot:
        while True:
            with suppress(PageChanging):
                return await observe(self)
            await self.next_change(LONGEST_WAIT)

    async def picture(self, *, whole: bool = False) -> bytes | None:
        return await picture(self.tab, self.config.redactor, whole=whole)

    async def boxes(self, refs: Sequence[str]) -> dict[str, Box]:
        return await boxes(self.tab, {ref: self.refs.recall(ref, self.place) for ref in refs})

    async def traits(self, refs: Sequence[str], fields: Sequence[str]) -> dict[str, Traits]:
        return await traits(self, refs, fields)

    async def list_page(self) -> ListPage:
        return await list_page(self)

    async def is_settled(self) -> bool:
        return await super().is_settled() and not self.tabs.traffic.failures(all=True)

    async def asks_for_sign_in(self) -> bool:
        with suppress(PageChanging):
            return any(reply.value for reply in await self.tab.ask_all(calls.SIGN_IN))
        return False

    async def mark_start(self) -> None:
        self._own_tabs, self._start_tab = list(self.tabs.all), self.tab
        with suppress(PageChanging):
            self._start = (self.place, await self.tab.call(self.tab.page.main_frame, calls.STORAGE))
            self._start_screen = await self._screen()

    async def back_to_start(self, *, reopens: bool) -> bool:
        self.stale = reopens
        if reopens or self._start_screen is None:
            return True
        await self.begin_row()
        if await self._screen() == self._start_screen:
            return True
        self.stale = True
        await self.go(self._start[0])
        give_up = time.monotonic() + self.config.settings.timeout
        while not await self.idle() and time.monotonic() < give_up:
            await self.next_change(LONGEST_WAIT)
        return await self._screen() == self._start_screen

    async def _screen(self) -> list[Any]:
        """Each frame's open dialogs, and its fields with what they hold."""
        return [reply.value for reply in await self.tab.ask_all(calls.SCREEN_STATE)]

    async def take_over(self, other: Surface) -> None:
        assert isinstance(other, BrowserSurface)
        self._start = url, storage = other._start
        self._start_screen = other._start_screen
        try:
            if not self.tabs.shared:
                state = await other.tabs.context.storage_state(indexed_db=True)
                await self.tabs.context.set_storage_state(state)
        except Error:
            raise Failure(Code.CRASHED, "The page that had signed in is gone.") from None
        await self.go(url)
        if storage:
            # Some applications keep the sign-in where only its own tab can read it.
            await self.tab.call(self.tab.page.main_frame, calls.STORE, storage)
            await self.go("about:blank")
            await self.go(url)

    async def go(self, url: str) -> None:
        self.leave_page()
        await open_address(self, url, self.config.settings.timeout * 3)

    def leave_page(self) -> None:
        self.effect_tracker.begin(trigger=False)
        self.fills.clear()
        self.tabs.traffic.blocked_frames.clear()

    async def begin_row(self) -> None:
        self._rows_in_tab, self._actions_in_row = self._rows_in_tab + 1, 0
        self.fills.clear()
        self.tabs.traffic.values.clear()
        if self._start_tab in self.tabs.all and len(self.tabs.all) > 1:
            await self.tabs.close(keep=self._own_tabs)
            self.tabs.current = self._start_tab
        if self._saved_sign_in and self._saved_sign_in.is_due:
            await self._renew_sign_in()

    async def _renew_sign_in(self) -> None:
        """A page that has been signed out has nothing to keep."""
        with suppress(Failure, TimeoutError):
            if self._saved_sign_in and not await asyncio.wait_for(self.asks_for_sign_in(), _TO_ANSWER):
                await self._saved_sign_in.renew(self.tabs.context)

    async def close(self) -> None:
        try:
            await self._renew_sign_in()
        finally:
            await self.tabs.close()
