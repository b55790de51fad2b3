"""Holding requests until they are permitted.

It works on the whole browser, because a page's own interception sees no redirects and no new tabs. Pausing
every request would cost several times a row's time, so only documents pause, and writes while they are held.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import CDPSession, Error

from surehand.core.driven import mark_for_page
from surehand.core.driver import Held
from surehand.drivers.browser.requests import Kind, kind_of

if TYPE_CHECKING:
    from surehand.drivers.browser.tabs import Tabs

_CAN_WRITE = ("XHR", "Fetch", "Ping", "Other")


class Guard:
    def __init__(self, session: CDPSession) -> None:
        self.session = session
        self.owners: list[Tabs] = []
        self._holding: bool | None = None

    async def start(self) -> None:
        self.session.on("Fetch.requestPaused", self._paused)
        await self.update()

    async def update(self) -> None:
        holding = any(owner.holding for owner in self.owners)
        if holding != self._holding:
            self._holding = holding
            types = ["Document", *(_CAN_WRITE if holding else ())]
            await self.session.send("Fetch.enable", {"patterns": [{"resourceType": one} for one in types]})

    def _likeliest(self) -> "Tabs | None":
        """The owner of a tab that is not yet known: whoever acted last."""
        return max(self.owners, key=lambda owner: owner.traffic.began, default=None)

    async def _paused(self, event: dict[str, Any]) -> None:
        allowed = False
        try:
            allowed = await self._permits(event)
        finally:
            # An aborted navigation leaves the page where it was, with no error page in its place.
            reason: dict[str, Any] = {} if allowed else {"errorReason": "Aborted"}
            request, document = event["request"], event["resourceType"] == "Document"
            if allowed and document and (headers := mark_for_page(request["url"], request["headers"])):
                reason = {"headers": headers}
            with suppress(Error):
                answer = "Fetch.continueRequest" if allowed else "Fetch.failRequest"
                await self.session.send(answer, {"requestId": event["requestId"], **reason})
                if document and not allowed:
                    await self._close_if_blank(event["frameId"])

    async def _close_if_blank(self, frame: str) -> None:
        """A new tab whose first page was refused would stay in front, and slow the one that is in use."""
        if all(tab.id != frame for owner in self.owners for tab in owner.all):
            target = (await self.session.send("Target.getTargetInfo", {"targetId": frame}))["targetInfo"]
            if target["type"] == "page":
                await self.session.send("Target.closeTarget", {"targetId": frame})

    async def _permits(self, event: dict[str, Any]) -> bool:
        request = event["request"]
        url, method, document = request["url"], request["method"], event["resourceType"] == "Document"
        if not url.startswith(("http:", "https:")) or (not document and method in ("GET", "HEAD", "OPTIONS")):
            return True
        owner, is_page = await self._source(event["frameId"])
        if owner is None:
            return False
        if document and not await owner.permit(Held("page" if is_page else "frame", url)):
            owner.traffic.blocked(method, url, frame=not is_page)
            return False
        if not owner.holding:
            return True
        kind = kind_of(method, url, request.get("postData", ""), owner.traffic.read_endpoints)
        if kind is Kind.READ:
            return True
        # Nobody is asked about analytics, and nothing that only looks like it gets through.
        silent = not document and (kind is Kind.NOISE or event["resourceType"] == "Ping")
        if not silent and await owner.permit(Held("write", url, method)):
            return True
        owner.traffic.blocked(method, url)
        return False

    async def _source(self, frame: str) -> tuple["Tabs | None", bool]:
        """Whose request it is, and whether it is for a whole tab. A tab's id is that of its main frame."""
        known = {tab.id: owner for owner in self.owners for tab in owner.all}
        if frame in known:
            return known[frame], True
        try:
            target = (await self.session.send("Target.getTargetInfo", {"targetId": frame}))["targetInfo"]
        except Error:
            return self._likeliest(), False
        return known.get(target.get("openerId", "")) or self._likeliest(), target["type"] == "page"
