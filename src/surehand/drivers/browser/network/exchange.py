"""One request and its response, with what the engine decided that it is."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from urllib.parse import unquote_plus, urlsplit

from playwright.async_api import Error, Frame, Page, Request, Response

from surehand.core.access_failures import Obstacle, obstacle_in
from surehand.core.driver import Permission, Write
from surehand.proof.answers import Reply
from surehand.proof.operations import READ_METHODS

_SHORTEST_TELLING = 3
_REDIRECTS = (301, 302, 303, 307, 308)


class Kind(Enum):
    HELD = auto()
    STOPPED = auto()
    READ = auto()
    REFRESH = auto()
    NOISE = auto()
    SIGN_IN = auto()
    WRITE = auto()

    @classmethod
    def of(cls, permission: Permission) -> "Kind":
        if isinstance(permission, bool):
            return cls.WRITE if permission else cls.STOPPED
        return cls[permission.upper().replace("-", "_")]


@dataclass(eq=False)
class Hold:
    """A request as the guard sees it."""

    key: str
    body: bytes
    # It has a value in it that the flow has filled in.
    carries: bool = False
    kind: Kind = Kind.HELD
    # The same request has just left, and got no usable answer.
    repeats: bool = False
    released: bool = False


@dataclass(eq=False)
class Exchange:
    request: Request
    frame: Frame | None
    # None until the page says whether the action caused it.
    caused: bool | None = None
    hold: Hold | None = None
    response: Response | None = None
    over: bool = False
    # What its body says, once that has been read.
    reply: Reply | None = None
    # The request that a redirect made of it.
    sequel: "Exchange | None" = None
    # What its answer shows to have turned it away, once that has been read.
    obstacle: Obstacle | None = None

    @property
    def turned_away(self) -> str:
        """Why the application never got it, where a certificate, a proxy or a sign-in is the cause."""
        found = self.obstacle if self.response else obstacle_in(self.request.failure or "")
        return f"no way in: {found.cause}. {found.fix.removesuffix('.')}" if found else ""

    @property
    def kind(self) -> Kind:
        if self.hold:
            return self.hold.kind
        # It ended before the guard saw it, so it never left.
        return Kind.STOPPED if self.over and not self.response else Kind.HELD

    @property
    def key(self) -> str:
        return f"{self.request.method} {self.request.url}"

    @property
    def body(self) -> bytes:
        return self.request.post_data_buffer or b""

    @property
    def endpoint(self) -> str:
        return f"{self.request.method} {urlsplit(self.request.url).path}"

    @cached_property
    def document(self) -> bool:
        return self.request.resource_type == "document"

    @property
    def page(self) -> Page | None:
        """Its tab. Unlike `frame`, this is known for a new tab's first request too, once the tab is there."""
        with suppress(Error):
            return self.request.frame.page
        return None

    @property
    def is_redirected(self) -> bool:
        response = self.response
        return bool(response and response.status in _REDIRECTS and "location" in response.headers)

    @property
    def awaits_page(self) -> bool:
        return self.document and (not self.response or self.is_redirected)

    @property
    def last(self) -> "Exchange":
        return self.sequel.last if self.sequel else self

    @property
    def forwarded(self) -> "Exchange":
        """The request that the application answers: a 307 or 308 has the same one sent elsewhere."""
        return self.sequel.forwarded if self.sequel and self.sequel.repeats_body else self

    @property
    def repeats_body(self) -> bool:
        """Whether a redirect made it, and kept a method that can write."""
        return bool(self.request.redirected_from) and self.request.method not in READ_METHODS

    @property
    def broke(self) -> str:
        """Why there is no usable answer, if there is none. A request that the page gave up has not broken."""
        if self.turned_away and not (self.response and self.response.status < 500):
            return self.turned_away
        if self.response:
            return f"HTTP {self.response.status}" if self.response.status >= 500 else ""
        failure = self.request.failure or ""
        return f"no answer ({failure})" if self.over and failure and "ABORTED" not in failure else ""

    def as_write(self) -> Write:
        what, carries = self.endpoint, bool(self.hold and self.hold.carries)
        if self.turned_away:
            return Write(what, "rejected", self.turned_away, carries, turned_away=True)
        answered = self.forwarded
        if (response := answered.response) is None:
            if not answered.over:
                return Write(
                    what, "pending", carries=carries, held=bool(self.hold and not self.hold.released)
                )
            return Write(
                what, "unknown", answered.broke or "no answer", carries, abandoned=not answered.broke
            )
        status, answer, reply = response.status, f"HTTP {response.status}", self.reply or Reply()
        if broke := answered.broke or (self.last.broke and f"{answer}, and then {self.last.broke}"):
            return Write(what, "unknown", broke, carries)
        if reply.refusal:
            return Write(what, "rejected", f'the answer "{reply.refusal}"', carries, by_body=True)
        if status >= 400:
            # A proxy's 408 says that it gave up waiting, not that the application refused.
            return Write(what, "unknown" if status in (408, 499) else "rejected", answer, carries)
        fulfilled = status == 201 or (status == 204 and self.request.method != "POST")
        success = f"got {answer}" if fulfilled else reply.success
        return Write(
            what,
            "accepted",
            answer,
            carries,
            success=success,
            warning=reply.warning,
            shape=reply.shape,
            document=self.document,
        )


def carries(body: bytes, values: Iterable[str]) -> bool:
    """Whether a body holds any of these values, however it is encoded."""
    text = body.decode(errors="replace")
    spellings = (text, unquote_plus(text))
    return any(
        value in one or json.dumps(value)[1:-1] in one
        for value in values
        if len(value) >= _SHORTEST_TELLING
        for one in spellings
    )
