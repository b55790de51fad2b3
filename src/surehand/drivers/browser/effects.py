"""What has come of the last action: the page's account, the browser's, and the network's, put together."""

import asyncio
from functools import partial
from typing import Any, Literal

from playwright.async_api import Frame

from surehand.core.driver import Cause, Effects, Held, Outgoing, Signs, Write
from surehand.drivers.browser import calls
from surehand.drivers.browser.fills import Fills
from surehand.drivers.browser.network.exchange import Exchange, carries
from surehand.drivers.browser.replies import PageEffects, Started
from surehand.drivers.browser.session.tab import PageChanging, Reply
from surehand.drivers.browser.session.tabs import BrowserEvents, Tabs
from surehand.proof.operations import is_long_poll, is_noise

_Listed = Literal["caused", "background", "flying", "remarks", "complaints", "successes", "marked", "text"]


class EffectTracker:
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
        self._socket_writes: list[Write] = []
        # The fills and the page as the action found them, and the control that it was done to.
        self._before = Fills()
        self._address = ""
        self._text: dict[Frame, str] = {}
        self._control: tuple[Frame, dict[str, str]] | None = None

    def begin(self, *, trigger: bool, answer: str | None = None) -> int:
        """Puts what happens from now on down to a new action, and gives that action's number."""
        tabs = self._tabs
        self._trigger, self._frames = trigger, tabs.current.frames()
        self._standing, self._submitted, self._socket = set(), False, False
        self._before, self._address = self._fills.copy(), tabs.current.page.url
        self._text, self._control, self._socket_writes = {}, None, []
        tabs.events = BrowserEvents(answer)
        return tabs.traffic.begin()

    async def begin_elsewhere(self, number: int, frame: Frame | None) -> None:
        """Has the frames other than the one that is acted on note how they stand."""
        tab = self._tabs.current
        others = [one for one in self._frames if one is not frame]
        asking = (asyncio.wait_for(tab.call(one, calls.BEGIN, number), 2) for one in others)
        for one, page in zip(others, await asyncio.gather(*asking, return_exceptions=True), strict=True):
            if isinstance(page, dict):
                self.note_standing(one, page)

    def note_standing(self, frame: Frame, page: Started) -> None:
        standing = page.get("standing") or {}
        self._standing.update(standing.get("errors", ()))
        self._text[frame] = standing.get("text", "")
        if standing.get("control"):
            self._control = frame, standing["control"]

    async def effects(self, *, thorough: bool) -> Effects:
        tabs, traffic = self._tabs, self._tabs.traffic
        tabs.activity.clear()
        tab = tabs.current
        try:
            replies = await tab.ask_all(calls.EFFECTS, partial(self._question, thorough=thorough))
            await self._pass_messages(replies)
        except PageChanging:
            replies = []
        pages = [reply.value for reply in replies]
        traffic.attribute(_joined(pages, "caused"), _joined(pages, "background"))
        self._end_what_was_left(replies)
        traffic.forget_workers(pages)
        if thorough:
            await traffic.read_answers()
        exchanges, writes, events = traffic.caused(), [*traffic.writes(), *self._socket_writes], tabs.events
        self._submitted |= any(page.get("submitted") for page in pages)
        self._socket |= any(page.get("socket") for page in pages)
        arrived = [
            one.value for one in replies if one.value["fresh"] and self._was_there(one.frame, exchanges)
        ]
        pending = self._pending(pages, exchanges, arrived)
        if self._trigger:
            self._fills.take_audit(replies)
            self._fills.forget_changed()
            if writes:
                self._fills.clear()
            elif arrived:
                self._fills.leave_page()
        # A page that a link leads to may show errors of its own, which are no answer to the click.
        answering = [
            page
            for page in pages
            if not page["fresh"] or (page in arrived and (traffic.wrote() or self._submitted))
        ]
        banner = self._standing - self._reported
        errors = [
            text
            for page in answering
            for text in page.get("errors", ())
            if not (page["fresh"] and text in banner)
        ]
        remarks, successes = _joined(answering, "remarks"), _joined(answering, "successes")
        marked = any(text in errors for text in _joined(answering, "marked"))
        for text in events.alerts if replies else ():
            tone = await tab.call(tab.page.main_frame, calls.TONE, text)
            (errors if tone == "error" else successes if tone == "success" else remarks).append(text)
            marked |= tone == "error"
        failures = [] if writes else traffic.failures()
        self._reported = {*list(self._reported)[-50:], *errors}
        asked = next((one.endpoint for one in exchanges if one.request.resource_type != "script"), "")
        changed = next((page["changed"] for page in pages if page.get("changed")), "")
        return Effects(
            seen="a new page loaded"
            if arrived
            else events.seen
            or changed
            or (asked and f"it sent {asked}")
            or ("it sent a message" * self._socket),
            writes=writes,
            errors=list(dict.fromkeys([*errors, *events.errors, *failures])),
            remarks=remarks,
            complaints=_joined(pages, "complaints"),
            pending=pending,
            scheduled=max((page.get("scheduled", 0) for page in pages), default=0) / 1000,
            timers=[one for page in pages for one in page.get("timers", ())],
            progress=sum(page.get("progress", 0) for page in pages),
            listening=any(page.get("listening") for page in pages),
            loaded=bool(arrived) and not pending,
            opened_dialog=any(page.get("dialog") for page in pages),
            signed_out=any(page.get("signIn") for page in pages) or traffic.led_to_sign_in(),
            contained=traffic.contained() and not self._socket,
            sign_in_refused="" if any(page.get("asksMore") for page in pages) else traffic.sign_in_refusal(),
            signs=self._signs(replies, successes, marked=marked or bool(failures)) if thorough else None,
        )

    def _question(self, frame: Frame, *, thorough: bool) -> list[Any]:
        """What a frame is asked. Only for a commit is it given what it needs to look for signs."""
        asked: list[Any] = [self._tabs.traffic.began, self._fills.listed(frame)]
        if not thorough:
            return asked
        control = self._control[1] if self._control and self._control[0] is frame else None
        values = sorted(self._tabs.traffic.values, key=len, reverse=True)
        before = {"fills": self._before.typed(frame), "control": control, "text": self._text.get(frame, "")}
        return [*asked, before | {"values": values}]

    def _signs(self, replies: list[Reply[PageEffects]], successes: list[str], *, marked: bool) -> Signs:
        tabs, pages = self._tabs, [reply.value for reply in replies]
        landing, place = tabs.traffic.landing(), tabs.current.page.url
        if (
            not replies
            or place.startswith("chrome-error:")
            or (landing and landing.response and not landing.response.ok)
        ):
            return Signs(marked_error=marked)
        # The frame or the window that held the form may itself have closed.
        holder = self._control[0] if self._control else None
        closed = holder is not None and (holder.is_detached() or holder.page.is_closed())
        form = "closed" if closed else next((page["form"] for page in pages if page.get("form")), "")
        fetched = landing is None or landing.request.method == "GET"
        elsewhere = _page_of(place) != _page_of(self._address)
        return Signs(
            form,  # type: ignore[arg-type]
            # A form that is sent back to be corrected stands at the address that it was posted to.
            moved_to=place if elsewhere and (fetched or form != "kept") else "",
            reloaded=bool(landing and landing.request.redirected_from) and not elsewhere,
            successes=successes,
            marked_error=marked,
            text=_joined(pages, "text"),
        )

    async def _pass_messages(self, replies: list[Reply[PageEffects]]) -> None:
        """The browser cannot hold what goes over a WebSocket, so the page does, until it is told."""
        tabs = self._tabs

        async def cause() -> Cause:
            return Cause("action", (tabs.traffic.began + 1) / 1000)

        for reply in replies:
            if not (message := reply.value.get("message")):
                continue
            url, body = message["url"], message["text"].encode()
            ours = carries(body, tabs.traffic.values)
            outgoing = Outgoing("socket", reply.frame.url, cause, carries=ours)
            permission = await tabs.permit(Held("write", url, "WebSocket", outgoing))
            await tabs.current.call(reply.frame, calls.PASS_MESSAGES, bool(permission))
            if permission is True:
                self._socket_writes = [Write(f"a message to {url}", "accepted", "no answer of its own", ours)]
            reply.value["flying"] = [*reply.value["flying"], "WebSocket message"]

    def _was_there(self, frame: Frame, exchanges: list[Exchange]) -> bool:
        """Whether a new document is the action's doing, and not a frame that came with another page."""
        return frame.parent_frame is None or (
            frame in self._frames and any(one.frame is frame and one.document for one in exchanges)
        )

    def _end_what_was_left(self, replies: list[Reply[PageEffects]]) -> None:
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
        self, pages: list[PageEffects], exchanges: list[Exchange], arrived: list[PageEffects]
    ) -> str:
        events = self._tabs.events
        if not pages or any(not page["ready"] for page in arrived):
            return "a new page"
        if unfinished := next(
            (one for one in exchanges if not one.over and not (one.document and events.downloads)), None
        ):
            return unfinished.endpoint
        urls = [key.partition(" ")[2] for key in _joined(pages, "flying")]
        known = {one.request.url for one in exchanges}
        if any(url not in known and not is_noise(url) and not is_long_poll(url) for url in urls):
            return "a request"
        announced = events.opened or events.downloads or any(one.document for one in exchanges)
        leaving = any(page.get("leaving") for page in pages)
        # A new tab is announced only after its first page has begun to arrive.
        unborn = any(
            one.document and one.frame is None and one.response and one.response.ok for one in exchanges
        )
        return (
            "a new page"
            if (leaving and not announced)
            or (leaving and unborn and not events.opened and not events.downloads)
            else ""
        )


def _joined(pages: list[PageEffects], key: _Listed) -> list[str]:
    return [item for page in pages for item in page.get(key, ())]


def _page_of(address: str) -> str:
    """Without a fragment that only scrolls."""
    page, _, fragment = address.partition("#")
    return f"{page}#{fragment}" if "/" in fragment or "=" in fragment else page
