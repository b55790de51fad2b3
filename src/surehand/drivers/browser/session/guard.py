"""Holding requests until they are permitted.

It works on the whole browser, because a page's own interception sees no redirects and no new tabs. Pausing
every request would cost several times a row's time, so pictures, styles and scripts do not pause.
"""

import asyncio
import base64
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any, Literal
from weakref import WeakKeyDictionary

from playwright.async_api import CDPSession, Error

from surehand.core.driven_marker import mark_for_page
from surehand.core.driver import Cause, Held, Outgoing
from surehand.drivers.browser.network.connections import Connections
from surehand.drivers.browser.session.tabs import Tabs
from surehand.proof.operations import READ_METHODS

_PAUSED = ("Document", "XHR", "Fetch", "Ping", "Other")
_TRANSPORTS: dict[str, Literal["document", "beacon"]] = {"Document": "document", "Ping": "beacon"}
# A page that waits for a synchronous request cannot be asked about it, so it says its cause in this header.
_CAUSE_HEADER = "surehand-cause"
_FOR_THE_OWNER = 1.0
_MOST_COMMITS = 200


class Guard:
    def __init__(self, session: CDPSession) -> None:
        self.session = session
        self.owners: list[Tabs] = []
        self._connections: WeakKeyDictionary[Tabs, Connections] = WeakKeyDictionary()
        # The ids of the latest commits that left, and of the forwarded ones that were sent round once more.
        self._commits: deque[str] = deque(maxlen=_MOST_COMMITS)
        self._restarted: deque[str] = deque(maxlen=_MOST_COMMITS)

    async def start(self) -> None:
        self.session.on("Fetch.requestPaused", self._paused)
        await self.session.send("Fetch.enable", {"patterns": [{"resourceType": one} for one in _PAUSED]})

    async def prepare(self, owner: Tabs) -> None:
        self._connections[owner] = Connections(self.session)
        await self._connections[owner].prepare(owner.current.id)

    async def _paused(self, event: dict[str, Any]) -> None:
        if (
            event.get("redirectedRequestId") in self._commits
            and event["request"]["method"] not in READ_METHODS
        ):
            await self._restart(event)
            return
        allowed = False
        try:
            allowed = await self._permits(event)
        finally:
            # An aborted navigation leaves the page where it was, with no error page in its place.
            reason: dict[str, Any] = _changes(event) if allowed else {"errorReason": "Aborted"}
            with suppress(Error):
                answer = "Fetch.continueRequest" if allowed else "Fetch.failRequest"
                await self.session.send(answer, {"requestId": event["requestId"], **reason})
                if event["resourceType"] == "Document" and not allowed:
                    await self._close_if_blank(event["frameId"])

    async def _restart(self, event: dict[str, Any]) -> None:
        """Redirects a commit that a 307 or 308 forwards once more, to the same address, with nothing sent.

        The browser keeps the connection that brought a redirect until it follows it, and would use it again.
        This frees that connection, so that it can be closed when the commit is next paused.
        """
        request = event["request"]
        headers = {
            "Location": request["url"],
            "Cache-Control": "no-store",
            # Without these, a script could not follow it in another origin.
            "Access-Control-Allow-Origin": request["headers"].get("Origin", "null"),
            "Access-Control-Allow-Credentials": "true",
        }
        self._restarted.append(event["requestId"])
        answer = {
            "responseCode": 307,
            "responseHeaders": [{"name": k, "value": v} for k, v in headers.items()],
        }
        with suppress(Error):
            await self.session.send("Fetch.fulfillRequest", {"requestId": event["requestId"], **answer})

    async def _close_if_blank(self, frame: str) -> None:
        """A new tab whose first page was refused would stay in front, and slow the one that is in use."""
        if all(tab.id != frame for owner in self.owners for tab in owner.all):
            target = (await self.session.send("Target.getTargetInfo", {"targetId": frame}))["targetInfo"]
            if target["type"] == "page":
                await self.session.send("Target.closeTarget", {"targetId": frame})

    async def _permits(self, event: dict[str, Any]) -> bool:
        request = event["request"]
        url, method, document = request["url"], request["method"], event["resourceType"] == "Document"
        # A request that is redirected was permitted, or refused, as a whole.
        reads = method in READ_METHODS or "redirectedRequestId" in event
        if not url.startswith(("http:", "https:")):
            return True
        forwarded = event.get("redirectedRequestId") in self._restarted
        if reads and not (document or forwarded):
            reader = self._owners_by_tab().get(event["frameId"])
            if reader and method == "GET" and event["resourceType"] in ("XHR", "Fetch"):
                reader.traffic.read_left(url)
            return not (reader and reader.window.unseen and _is_tab_icon(event))
        for tab, site in filter(None, (one.aside for one in self.owners)):
            # That tab screens its own requests, but does not see where they are redirected.
            if tab.id == event["frameId"]:
                return not document or url.startswith(f"{site}/")
        owner, is_page = await self._source(event["frameId"], f"{method} {url}", exact=not reads)
        if owner is None:
            return False
        if document and not await owner.permit(Held("page" if is_page else "frame", url)):
            owner.traffic.blocked(method, url, frame=not is_page)
            return False
        if forwarded:
            await self._clear_connections(owner, event)
        if reads:
            return True
        body = b"".join(base64.b64decode(one.get("bytes", "")) for one in request.get("postDataEntries", ()))
        headers = {name.lower(): value for name, value in request["headers"].items()}
        hold = owner.traffic.hold(method, url, body)
        try:
            outgoing = Outgoing(
                _TRANSPORTS.get(event["resourceType"], "script"),
                owner.address_of(event["frameId"], headers.get("referer", "")),
                partial(_cause, owner, event, headers.get(_CAUSE_HEADER)),
                body,
                headers,
                hold.carries,
            )
            permission = not hold.repeats and await owner.permit(Held("write", url, method, outgoing))
        except BaseException:
            owner.traffic.decide(hold, permission=False)
            raise
        owner.traffic.decide(hold, permission=permission)
        if permission is True:
            await self._clear_connections(owner, event)
        hold.released = True
        return bool(permission)

    async def _clear_connections(self, owner: Tabs, commit: dict[str, Any]) -> None:
        self._commits.append(commit["requestId"])
        if connections := self._connections.get(owner):
            # A tab that has only just opened has no id yet.
            tab_id = next((one.id for one in owner.all if one.id), "")
            await connections.clear_for(commit["request"]["url"], owner.traffic, tab_id)

    def _owners_by_tab(self) -> dict[str, Tabs]:
        return {tab.id: owner for owner in self.owners for tab in owner.all}

    async def _source(self, frame: str, key: str, *, exact: bool) -> tuple[Tabs | None, bool]:
        """Whose request it is, and whether it is for a whole tab. A tab's id is that of its main frame."""
        known = self._owners_by_tab()
        if frame in known:
            return known[frame], True
        target: dict[str, str] = {}
        with suppress(Error):
            target = (await self.session.send("Target.getTargetInfo", {"targetId": frame}))["targetInfo"]
        owner = known.get(target.get("openerId", ""))
        if owner is None and exact and len(self.owners) > 1:
            owner = await self._reporting(key)
        likeliest = max(self.owners, key=lambda one: one.traffic.began, default=None)
        return owner or likeliest, target.get("type") == "page"

    async def _reporting(self, key: str) -> Tabs | None:
        """Of parallel pages, the one that reports the request of an inner frame."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_FOR_THE_OWNER):
                while not (found := [one for one in self.owners if one.traffic.awaits_hold(key)]):
                    await asyncio.sleep(0.005)
                return found[0]
        return None


def _is_tab_icon(event: dict[str, Any]) -> bool:
    """The browser asks for it with every page. A page's own pictures have a type of their own."""
    accepts: str = event["request"]["headers"].get("Accept", "")
    return event["resourceType"] == "Other" and accepts.startswith("image/")


async def _cause(owner: Tabs, event: dict[str, Any], stated: str | None) -> Cause:
    if stated:
        return owner.cause_from(stated)
    request = event["request"]
    if event["resourceType"] in _TRANSPORTS:
        return owner.cause_by_time()
    return await owner.cause_of(f"{request['method']} {request['url']}")


def _changes(event: dict[str, Any]) -> dict[str, Any]:
    """The headers that a request leaves with, where they are not the page's own."""
    request = event["request"]
    if event["resourceType"] == "Document":
        marked = mark_for_page(request["url"], request["headers"])
        return {"headers": marked} if marked else {}
    kept = [{"name": k, "value": v} for k, v in request["headers"].items() if k.lower() != _CAUSE_HEADER]
    return {"headers": kept} if len(kept) < len(request["headers"]) else {}
