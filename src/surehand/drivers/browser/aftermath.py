"""What has come of the last action: the page's account, the browser's, and the network's, put together."""

import asyncio
from typing import Any

from playwright.async_api import Frame

from surehand.core.driver import Effects
from surehand.drivers.browser.fills import Fills
from surehand.drivers.browser.requests import Kind, is_long_poll, is_noise
from surehand.drivers.browser.tab import Reply, Unsteady
from surehand.drivers.browser.tabs import News, Tabs
from surehand.drivers.browser.traffic import Exchange


class Aftermath:
    def __init__(self, tabs: Tabs, fills: Fills) -> None:
        self._tabs = tabs
        self._fills = fills
        self._trigger = False
        self._frames: list[Frame] = []
        # Errors that were showing when the action began, and those that have been held against an action.
        self._standing: set[str] = set()
        self._reported: set[str] = set()
        # What the old page said, before a new one took its place.
        self._submitted = self._socket = False

    def begin(self, *, trigger: bool, answer: str | None = None) -> int:
        """Puts what happens from now on down to a new action, and gives that action's number."""
        tabs = self._tabs
        self._trigger, self._frames = trigger, tabs.current.frames()
        self._standing, self._submitted, self._socket = set(), False, False
        tabs.news = News(answer)
        return tabs.traffic.begin()

    async def begin_elsewhere(self, number: int, frame: Frame | None) -> None:
        """Has the frames other than the one that is acted on note how they stand."""
        tab = self._tabs.current
        asking = (
            asyncio.wait_for(tab.call(one, "begin", number), 2) for one in self._frames if one is not frame
        )
        for page in await asyncio.gather(*asking, return_exceptions=True):
            if isinstance(page, dict):
                self.note_standing(page)

    def note_standing(self, page: dict[str, Any]) -> None:
        self._standing.update(page.get("standing", ()))

    async def effects(self, *, thorough: bool) -> Effects:
        tabs, traffic = self._tabs, self._tabs.traffic
        tabs.stirred.clear()
        tab = tabs.current
        try:
            replies = await tab.ask_all("effects", lambda frame: [traffic.began, self._fills.listed(frame)])
        except Unsteady:
            replies = []
        pages = [reply.value for reply in replies]
        traffic.attribute(_joined(pages, "caused"), _joined(pages, "background"))
        self._end_what_was_left(replies)
        if thorough:
            await traffic.read_answers()
        exchanges, writes, news = traffic.caused(), traffic.writes(), tabs.news
        self._submitted |= any(page.get("submitted") for page in pages)
        self._socket |= any(page.get("socket") for page in pages)
        arrived = [
            one.value for one in replies if one.value["fresh"] and self._was_there(one.frame, exchanges)
        ]
        pending = self._pending(pages, exchanges, arrived)
        if self._trigger:
            self._fills.take_audit(replies)
            self._fills.forget_changed()
            if writes or arrived:
                self._fills.clear()
        # A page that a link leads to may show errors of its own, which are no answer to the click.
        answering = [
            page for page in pages if not page["fresh"] or (page in arrived and (writes or self._submitted))
        ]
        banner = self._standing - self._reported
        errors = [
            text
            for page in answering
            for text in page.get("errors", ())
            if not (page["fresh"] and text in banner)
        ]
        remarks = _joined(answering, "remarks")
        for text in news.alerts if replies else ():
            tone = await tab.call(tab.page.main_frame, "tone", text)
            (errors if tone == "error" else remarks if tone == "unknown" else []).append(text)
        self._reported = {*list(self._reported)[-50:], *errors}
        asked = next((one.endpoint for one in exchanges if one.request.resource_type != "script"), "")
        changed = next((page["changed"] for page in pages if page.get("changed")), "")
        return Effects(
            seen="a new page loaded"
            if arrived
            else news.seen
            or changed
            or (asked and f"it sent {asked}")
            or ("it sent a message" * self._socket),
            writes=writes,
            errors=list(dict.fromkeys([*errors, *news.errors, *([] if writes else traffic.failures())])),
            remarks=remarks,
            complaints=_joined(pages, "complaints"),
            pending=pending,
            scheduled=max((page.get("scheduled", 0) for page in pages), default=0) / 1000,
            loaded=bool(arrived) and not pending,
            opened_dialog=any(page.get("dialog") for page in pages),
            signed_out=any(page.get("signIn") for page in pages) or traffic.led_to_sign_in(),
            contained=traffic.contained()
            and not self._socket
            and not any(one.kind is Kind.READ for one in exchanges),
        )

    def _was_there(self, frame: Frame, exchanges: list[Exchange]) -> bool:
        """Whether a new document is the action's doing, and not a frame that came with another page."""
        return frame.parent_frame is None or (
            frame in self._frames and any(one.frame is frame and one.document for one in exchanges)
        )

    def _end_what_was_left(self, replies: list[Reply]) -> None:
        """A request of a document that has been replaced gets no answer, and no word of that either."""
        for reply in replies:
            if reply.value["fresh"]:
                own = set(reply.value["background"])
                self._tabs.traffic.forget(
                    lambda one, frame=reply.frame, own=own: (
                        one.frame is frame  # type: ignore[misc]
                        and one.request.resource_type in ("xhr", "fetch")
                        and one.caused is True
                        and one.key not in own
                    )
                )

    def _pending(
        self, pages: list[dict[str, Any]], exchanges: list[Exchange], arrived: list[dict[str, Any]]
    ) -> str:
        news = self._tabs.news
        if not pages or any(not page["ready"] for page in arrived):
            return "a new page"
        if unfinished := next(
            (one for one in exchanges if not one.over and not (one.document and news.downloads)), None
        ):
            return unfinished.endpoint
        urls = [key.partition(" ")[2] for key in _joined(pages, "flying")]
        known = {one.request.url for one in exchanges}
        if any(url not in known and not is_noise(url) and not is_long_poll(url) for url in urls):
            return "a request"
        announced = news.opened or news.downloads or any(one.document for one in exchanges)
        leaving = any(page.get("leaving") for page in pages)
        # A new tab is announced only after its first page has begun to arrive.
        unborn = any(
            one.document and one.frame is None and one.response and one.response.ok for one in exchanges
        )
        return (
            "a new page"
            if (leaving and not announced) or (leaving and unborn and not news.opened and not news.downloads)
            else ""
        )


def _joined(pages: list[dict[str, Any]], key: str) -> list[str]:
    return [item for page in pages for item in page.get(key, ())]
