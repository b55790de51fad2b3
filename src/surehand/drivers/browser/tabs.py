"""The tabs of one surface, and what they announce: new tabs, native dialogs and downloads."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import BrowserContext, Dialog, Download, Error, Frame, Page, Request

from surehand.core.driver import Held, Permit
from surehand.drivers.browser.guard import Guard
from surehand.drivers.browser.tab import Tab
from surehand.drivers.browser.traffic import Traffic

_TO_CLOSE = 5.0


@dataclass
class News:
    """What the browser itself has announced since the last action began."""

    # The step's answer to a native confirmation, if it gave one.
    answer: str | None = None
    seen: str = ""
    # The texts of native alerts.
    alerts: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    dismissed: bool = False
    downloads: list[Download] = field(default_factory=list)
    opened: bool = False


class Tabs:
    def __init__(
        self, context: BrowserContext, guard: Guard, permit: Permit, read_endpoints: Sequence[str]
    ) -> None:
        self.context = context
        self.permit = permit
        self.holding = False
        self.all: list[Tab] = []
        self.current: Tab
        self.news = News()
        self.stirred = asyncio.Event()
        self.traffic = Traffic(read_endpoints, self._stir)
        self._guard = guard
        context.on("request", lambda request: self.traffic.started(request, self._frame_of(request)))
        context.on("response", lambda response: self.traffic.answered(response))
        context.on("requestfinished", lambda request: self.traffic.ended(request))
        context.on("requestfailed", lambda request: self.traffic.ended(request))

    async def open(self) -> Tab:
        if self not in self._guard.owners:
            self._guard.owners.append(self)
        tab = self._adopt(await self.context.new_page())
        await tab.session()
        return tab

    async def hold_writes(self, hold: bool) -> None:
        self.holding = hold
        with self.current.explained():
            await self._guard.update()

    def _frame_of(self, request: Request) -> Frame | None:
        """A new tab's first request has no frame yet."""
        with suppress(Error):
            return request.frame
        return None

    async def close(self, keep: Sequence[Tab] = ()) -> None:
        for tab in [one for one in self.all if one not in keep]:
            with suppress(Exception):
                await asyncio.wait_for(tab.page.close(), _TO_CLOSE)
        if not keep and self in self._guard.owners:
            self._guard.owners.remove(self)
            with suppress(Exception):
                await asyncio.wait_for(self.context.close(), _TO_CLOSE)

    def _stir(self) -> None:
        self.stirred.set()
        for tab in self.all:
            tab.notice()

    def _announce(self, seen: str) -> None:
        self.news.seen = self.news.seen or seen
        self._stir()

    def _adopt(self, page: Page) -> Tab:
        self.current = tab = Tab(page, self.traffic.navigating)
        self.all.append(tab)
        page.on("popup", self._follow)
        page.on("dialog", self._answer)
        page.on("download", self._note_download)
        page.on("filechooser", lambda _: self._announce("a file chooser opened"))
        page.on("framedetached", lambda frame: self.traffic.forget(lambda one: one.frame is frame))
        page.on("crash", lambda _: self._lose(tab, crashed=True))
        page.on("close", lambda _: self._lose(tab, crashed=False))
        return tab

    async def _follow(self, page: Page) -> None:
        tab = self._adopt(page)
        self.news.opened = True
        self._announce("a new tab opened")
        with suppress(Error):
            await tab.session()

    def _lose(self, tab: Tab, *, crashed: bool) -> None:
        self.traffic.forget(lambda one: one.frame is not None and one.frame.page is tab.page)
        if crashed or self.all == [tab]:
            tab.crashed = True
        elif tab in self.all:
            self.all.remove(tab)
            self.current = self.all[-1] if self.current is tab else self.current
        self._announce("the tab closed")

    def _note_download(self, download: Download) -> None:
        self.news.downloads.append(download)
        self._announce("a download began")

    async def _answer(self, dialog: Dialog) -> None:
        news, accept = self.news, False
        try:
            if dialog.type == "alert":
                news.alerts.append(dialog.message)
            elif dialog.type == "beforeunload":
                accept = True
            elif news.answer == "dismiss":
                news.dismissed = True
            elif dialog.type == "confirm" or news.answer == "accept":
                accept = await self.permit(Held("confirm", dialog.message))
            else:
                news.errors.append(
                    f'{dialog.message} (A native prompt: "dialog: accept" takes its default text.)'
                )
        finally:
            with suppress(Error):
                await (dialog.accept(dialog.default_value) if accept else dialog.dismiss())
            if dialog.type != "beforeunload":
                self._announce(f'the page said "{dialog.message}"')
