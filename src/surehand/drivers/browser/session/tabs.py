"""The tabs of one surface, and what they announce: new tabs, native dialogs and downloads."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import BrowserContext, Dialog, Download, Error, Frame, Page, Request

from surehand.core.driver import Cause, Held, Permit
from surehand.core.errors import Failure
from surehand.drivers.browser import calls
from surehand.drivers.browser.network.traffic import Traffic
from surehand.drivers.browser.session.tab import Tab
from surehand.drivers.browser.session.window import Window

_TO_CLOSE = 5.0
_FOR_A_CAUSE = 3.0


@dataclass
class BrowserEvents:
    """What the browser itself has announced since the last action began."""

    # The step's answer to a native confirmation, if it gave one.
    answer: str | None = None
    # What the step enters in a native prompt.
    text: str | None = None
    seen: str = ""
    # The texts of native alerts.
    alerts: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    dismissed: bool = False
    downloads: list[Download] = field(default_factory=list)
    opened: bool = False


class Tabs:
    def __init__(
        self, context: BrowserContext, guarded: list["Tabs"], permit: Permit, *, shared: bool, unseen: bool
    ) -> None:
        """`guarded` is the guard's list, which holds this while it has a tab.

        A `shared` context is the user's own, in which the other surfaces have their tabs too.
        """
        self.context = context
        self.shared = shared
        self.window = Window(unseen=unseen)
        self.permit = permit
        self.all: list[Tab] = []
        self.current: Tab
        self.events = BrowserEvents()
        self.activity = asyncio.Event()
        self.traffic = Traffic(self._note_activity)
        self._guarded = guarded
        # A tab in which a record is read back, and the site that it stays on. Its requests are no step's.
        self.aside: tuple[Tab, str] | None = None
        context.on("page", lambda page: page.on("close", self._end_requests))
        context.on("request", self._started)
        context.on("response", lambda response: self.traffic.answered(response))
        context.on("requestfinished", lambda request: self.traffic.ended(request))
        context.on("requestfailed", lambda request: self.traffic.ended(request))

    async def open(self) -> Tab:
        if self not in self._guarded:
            self._guarded.append(self)
        tab = self._adopt(await self.context.new_page())
        await tab.session()
        await self.window.shrink(tab)
        return tab

    def _started(self, request: Request) -> None:
        frame = self._frame_of(request)
        if self.shared and not self._may_own(frame):
            return
        if not (frame and self.aside and frame.page is self.aside[0].page):
            self.traffic.started(request, frame)

    def _may_own(self, frame: Frame | None) -> bool:
        others = [one for one in self._guarded if one is not self]
        theirs = [tab.page for one in others for tab in (*one.all, *(one.aside or ())[:1])]
        return self in self._guarded and not (frame and frame.page in theirs)

    def address_of(self, frame_id: str, referer: str) -> str:
        """The address of the page that sends a request. An inner frame's is known only by its referrer."""
        tab = next((one for one in self.all if one.id == frame_id), None)
        return tab.page.url if tab else referer

    async def cause_of(self, key: str) -> Cause:
        """Asks the page what set a request off. Where it cannot say, the last action did."""
        with suppress(Failure, TimeoutError):
            replies = await asyncio.wait_for(
                self.current.ask_all(calls.CAUSE_OF, lambda _: [key]), _FOR_A_CAUSE
            )
            if stated := next((one.value for one in replies if one.value), None):
                return self.cause_from(stated)
        return self.cause_by_time()

    def cause_from(self, stated: str) -> Cause:
        """For the page's word: "load", "route", "background", or the number of an action."""
        if stated.isdecimal():
            return Cause("action", (int(stated) + 1) / 1000)
        if stated == "route":
            return Cause("route")
        # An inner frame that no action has touched loads at any time.
        return Cause("load" if stated == "load" and self.traffic.arrived() else "background")

    def cause_by_time(self) -> Cause:
        """A page that has just come, and posts by itself, is still a part of its loading."""
        return Cause("load") if self.traffic.arrived() else Cause("action", (self.traffic.began + 1) / 1000)

    def _frame_of(self, request: Request) -> Frame | None:
        """A new tab's first request has no frame yet."""
        with suppress(Error):
            return request.frame
        return None

    async def close(self, keep: Sequence[Tab] = ()) -> None:
        for tab in [one for one in self.all if one not in keep]:
            if self.shared:
                # What a page sends as it goes can be held only while its tab is there.
                with suppress(Exception):
                    await asyncio.wait_for(tab.page.goto("about:blank"), _TO_CLOSE)
            with suppress(Exception):
                await asyncio.wait_for(tab.page.close(), _TO_CLOSE)
        if not keep and self in self._guarded:
            self._guarded.remove(self)
            if not self.shared:
                with suppress(Exception):
                    await asyncio.wait_for(self.context.close(), _TO_CLOSE)

    def _note_activity(self) -> None:
        self.activity.set()
        for tab in self.all:
            tab.notice()

    def _announce(self, seen: str) -> None:
        self.events.seen = self.events.seen or seen
        self._note_activity()

    def _adopt(self, page: Page) -> Tab:
        self.current = tab = Tab(page, self.traffic.navigating)
        self.all.append(tab)
        page.on("popup", self._follow)
        page.on("dialog", self._answer)
        page.on("download", self._note_download)
        page.on("filechooser", lambda _: self._announce("a file chooser opened"))
        page.on("frameattached", lambda _: self.window.restore(tab))
        page.on("framedetached", lambda frame: self.traffic.forget(lambda one: one.frame is frame))
        page.on("crash", lambda _: self._lose(tab, crashed=True))
        page.on("close", lambda _: self._lose(tab, crashed=False))
        if page.is_closed():
            self._lose(tab, crashed=False)
        return tab

    async def _follow(self, page: Page) -> None:
        tab = self._adopt(page)
        self.events.opened = True
        self._announce("a new tab opened")
        with suppress(Error):
            await tab.session()

    def _end_requests(self, page: Page) -> None:
        self.traffic.forget(lambda one: one.page is page)

    def _lose(self, tab: Tab, *, crashed: bool) -> None:
        self._end_requests(tab.page)
        if crashed or self.all == [tab]:
            tab.crashed = True
        elif tab in self.all:
            self.all.remove(tab)
            self.current = self.all[-1] if self.current is tab else self.current
        self._announce("the tab closed")

    def _note_download(self, download: Download) -> None:
        self.events.downloads.append(download)
        self._announce("a download began")

    async def _answer(self, dialog: Dialog) -> None:
        events, accept = self.events, False
        try:
            if dialog.type == "alert":
                events.alerts.append(dialog.message)
            elif dialog.type == "beforeunload":
                accept = True
            elif events.answer == "dismiss":
                events.dismissed = True
            elif dialog.type == "confirm" or events.answer == "accept":
                accept = bool(await self.permit(Held("confirm", dialog.message)))
            else:
                events.errors.append(f'{dialog.message} (A native prompt: give the click an "answer".)')
        finally:
            with suppress(Error):
                text = dialog.default_value if events.text is None else events.text
                await (dialog.accept(text) if accept else dialog.dismiss())
            if dialog.type != "beforeunload":
                self._announce(f'the page said "{dialog.message}"')
