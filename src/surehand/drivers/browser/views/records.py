"""Looking at a saved record: on the page as it is, and loaded anew in a tab that can only read."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from playwright.async_api import Error, Route

from surehand.core.errors import Failure
from surehand.core.shown_record import Line, Link, OnlyReads, Page, Value, Wanted
from surehand.drivers.browser import calls
from surehand.drivers.browser.base import BaseSurface
from surehand.drivers.browser.session.tab import PageChanging, Tab

_TO_CLOSE = 5.0
_BETWEEN_LOOKS = 0.05
# A page that loads in stages is at rest for a moment between them.
_LOOKS_AT_REST = 3


class RecordReader(BaseSurface):
    """The part of the browser's surface that implements `ShowsRecords`."""

    async def shown_record(self, wanted: Wanted) -> list[Page]:
        with suppress(PageChanging):
            return await _pages(self.tab, wanted)
        return []

    async def reopened_record(self, address: str, wanted: Wanted, only_reads: OnlyReads) -> list[Page]:
        own = self.tab
        # The row is saved whatever happens here, so a record that does not open is only not seen.
        with suppress(Failure, Error, TimeoutError):
            storage = await own.call(own.page.main_frame, calls.STORAGE)
            tab = Tab(await own.page.context.new_page(), lambda frame: False)
            try:
                async with asyncio.timeout(self.config.settings.timeout * 3):
                    site = "/".join(address.split("/")[:3])
                    await tab.session()
                    self.tabs.aside = (tab, site)
                    await _prepare(tab, site, storage, only_reads)
                    return await _open(tab, address, wanted)
            finally:
                await _close(self, tab)
        return []


async def _close(surface: BaseSurface, tab: Tab) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(tab.page.close(), _TO_CLOSE)
    surface.tabs.aside = None
    await surface.tab.page.bring_to_front()
    await surface.tabs.window.shrink(surface.tab)


async def _prepare(tab: Tab, site: str, storage: dict[str, str], only_reads: OnlyReads) -> None:
    async def screen(route: Route) -> None:
        request = route.request
        body, kind = request.post_data_buffer or b"", request.headers.get("content-type", "")
        stays = request.method == "GET" and request.url.startswith(f"{site}/")
        leaves = request.is_navigation_request() and not stays
        allowed = not leaves and only_reads(request.method, request.url, body, kind)
        with suppress(Error):
            await (route.continue_() if allowed else route.abort("aborted"))

    await tab.page.route("**/*", screen)
    if storage:
        # Some applications keep the sign-in where only its own tab can read it.
        copy = f"Object.assign(sessionStorage, {json.dumps(storage)})"
        await tab.page.add_init_script(f"if (location.origin === {json.dumps(site)}) {copy}")


async def _open(tab: Tab, address: str, wanted: Wanted) -> list[Page]:
    # A tab that is closed while its page is only just arriving stays open.
    response = await tab.page.goto(address, wait_until="domcontentloaded")
    if response is None or not response.ok:
        return []
    at_rest = 0
    while True:
        await asyncio.sleep(_BETWEEN_LOOKS)
        try:
            frames = [reply.value for reply in await tab.ask_all(calls.ACTIVITY)]
            at_rest = (
                0 if any(one["busy"] or one["timers"] or one["flying"] for one in frames) else at_rest + 1
            )
            if at_rest >= _LOOKS_AT_REST:
                return [replace(page, fetched=True) for page in await _pages(tab, wanted)]
        except PageChanging:
            at_rest = 0


async def _pages(tab: Tab, wanted: Wanted) -> list[Page]:
    replies = await tab.ask_all(calls.SHOWN_RECORD, lambda frame: [asdict(wanted)])
    return [_page(reply.value) for reply in replies if reply.value]


def _page(facts: dict[str, Any]) -> Page:
    parts: dict[str, Any] = {
        "values": [Value(**one) for one in facts.get("values", ())],
        "lines": [_line(one) for one in facts.get("lines", ())],
        "message_links": [Link(**one) for one in facts["message_links"]],
    }
    return Page(**facts | parts)


def _line(facts: dict[str, Any]) -> Line:
    cells, links = [Value(**one) for one in facts["cells"]], [Link(**one) for one in facts["links"]]
    return Line(cells, links, facts["new"], facts["likely_added"])
