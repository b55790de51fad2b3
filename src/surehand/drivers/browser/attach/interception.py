"""Holding the requests of Surehand's own tabs and frames, where the guard asks for the whole browser's.

A browser lets a held request go when its debugger disconnects, and the user's browser outlives Surehand. So
each target has two interceptors in a row. The first gives a request that could write an address that no
browser connects to. The second holds it, and only a permit gives the real address back.
"""

import secrets

from surehand.drivers.browser.attach.channel import Channel, Message
from surehand.proof.operations import READ_METHODS

# Browsers refuse port 1 before they look a name up.
_NOWHERE = "https://held.invalid:1/"


class Interception:
    def __init__(self, channel: Channel, session: str) -> None:
        """`session` is one with the browser that Playwright does not know."""
        self._channel, self._parent = channel, session
        # The guard's session, and what it wants held.
        self.guard = ""
        self._patterns: Message = {}
        # By session: whether it is the one of its pair that holds reads.
        self._sessions: dict[str, bool] = {}
        self._real_addresses: dict[str, str] = {}
        # By request: the session that holds it, and what a permit puts back.
        self._held: dict[str, tuple[str, Message]] = {}
        # The frames in Surehand's tabs that have asked for a document.
        self.frames: set[str] = set()

    def enable(self, guard: str, patterns: Message) -> None:
        self.guard, self._patterns = guard, patterns

    def owns(self, session: str) -> bool:
        return session == self._parent or session in self._sessions

    async def cover(self, target: str, session: str) -> None:
        """Takes in a new tab or frame, before it is let run. `session` is Playwright's with it."""
        if not self.guard:
            return
        self.frames.add(target)
        for holds_reads in (True, False):
            attach = {"targetId": target, "flatten": True}
            own = (await self._channel.call("Target.attachToTarget", attach, self._parent))["sessionId"]
            self._sessions[own] = holds_reads
            await self._channel.call("Fetch.enable", self._patterns, own)
        # A service worker belongs to the user's tabs too, so what it sends cannot be held.
        await self._channel.post("Network.setBypassServiceWorker", {"bypass": True}, session)

    async def for_the_guard(self, event: Message) -> Message | None:
        """Takes an event of an own session, and gives what the guard is to see of it."""
        params, session = event["params"], event["sessionId"]
        if event["method"] == "Target.detachedFromTarget":
            self._sessions.pop(params["sessionId"], None)
        if event["method"] != "Fetch.requestPaused":
            return None
        request, this = params["request"], {"requestId": params["requestId"]}
        if real := self._real_addresses.pop(request["url"], None):
            request["url"], this["url"] = real, real
        elif request["method"] not in READ_METHODS and "redirectedRequestId" not in params:
            self._real_addresses[nowhere := _NOWHERE + secrets.token_hex(8)] = request["url"]
            await self._channel.post("Fetch.continueRequest", this | {"url": nowhere}, session)
            return None
        elif not self._sessions[session]:
            await self._channel.post("Fetch.continueRequest", this, session)
            return None
        if params["resourceType"] == "Document":
            self.frames.add(params["frameId"])
        self._held[params["requestId"]] = (session, this)
        return event | {"sessionId": self.guard}

    async def decide(self, method: str, params: Message) -> None:
        """Passes on the guard's answer to a held request."""
        if held := self._held.pop(params["requestId"], None):
            session, restored = held
            await self._channel.post(
                method, params | restored if method == "Fetch.continueRequest" else params, session
            )
