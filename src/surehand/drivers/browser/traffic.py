"""The requests of one surface, and which of them the last action caused."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.async_api import Error, Frame, Request, Response

from surehand.core.driver import Write
from surehand.drivers.browser.requests import (
    Kind,
    carries,
    is_long_poll,
    is_noise,
    is_sign_in,
    kind_of,
    refusal_in,
)

_WATCHED = ("document", "xhr", "fetch", "ping", "script")
_MOST_KEPT = 1_000
_FOR_A_BODY = 2.0


@dataclass
class Exchange:
    request: Request
    frame: Frame | None
    kind: Kind
    # It carries a value that the flow has filled in.
    ours: bool
    # None until the page says whether the action caused it.
    caused: bool | None = None
    response: Response | None = None
    over: bool = False
    refusal: str = ""
    # The request that a redirect made of it.
    sequel: "Exchange | None" = None

    @property
    def key(self) -> str:
        return f"{self.request.method} {self.request.url}"

    @property
    def endpoint(self) -> str:
        return f"{self.request.method} {urlsplit(self.request.url).path}"

    @property
    def document(self) -> bool:
        return self.request.resource_type == "document"

    @property
    def last(self) -> "Exchange":
        return self.sequel.last if self.sequel else self

    @property
    def broke(self) -> str:
        """Why there is no usable answer, if there is none. A request that the page gave up has not broken."""
        if self.response:
            return f"HTTP {self.response.status}" if self.response.status >= 500 else ""
        return (
            f"no answer ({self.request.failure})"
            if self.over and "ABORTED" not in (self.request.failure or "")
            else ""
        )


class Traffic:
    def __init__(self, read_endpoints: Sequence[str], on_news: Callable[[], None]) -> None:
        self.read_endpoints = read_endpoints
        self._on_news = on_news
        # When the last action began, in milliseconds, which is also its number.
        self.began = 0
        # The texts that this row has filled in.
        self.values: set[str] = set()
        self.blocked_frames: dict[str, None] = {}
        self._open: dict[Request, Exchange] = {}
        self._since: dict[Request, Exchange] = {}
        # How often each endpoint has been called in the background.
        self._polls: Counter[str] = Counter()
        self._never_left: set[str] = set()
        self._wrote: list[Exchange] = []

    def begin(self) -> int:
        self.began = max(self.began + 1, int(time.time() * 1000))
        self._since, self._never_left = {}, set()
        return self.began

    def started(self, request: Request, frame: Frame | None) -> None:
        if request.resource_type not in _WATCHED or not request.url.startswith("http"):
            return
        body = "" if request.method == "GET" else (request.post_data_buffer or b"").decode(errors="replace")
        kind = kind_of(request.method, request.url, body, self.read_endpoints)
        exchange = Exchange(request, frame, kind, bool(body) and carries(body, self.values))
        if exchange.document:
            exchange.caused = True
            exchange.kind = Kind.READ if kind is Kind.READ else Kind.WRITE
        elif (
            kind is Kind.NOISE
            or request.resource_type == "ping"
            or (kind is Kind.READ and is_noise(request.url))
        ):
            exchange.kind = Kind.WRITE if exchange.ours and kind is Kind.WRITE else Kind.NOISE
        if exchange.key in self._never_left:
            self._never_left.remove(exchange.key)
            exchange.kind, exchange.ours = Kind.NOISE, False
        if request.redirected_from and (first := self._since.get(request.redirected_from)):
            first.sequel, exchange.caused = exchange, first.caused
        self._open[request] = exchange
        if len(self._since) < _MOST_KEPT or exchange.kind is Kind.WRITE:
            self._since[request] = exchange
        if exchange.kind is Kind.WRITE:
            self._wrote = [*self._wrote[-20:], exchange]
        self._on_news()

    def answered(self, response: Response) -> None:
        if exchange := self._open.get(response.request):
            exchange.response = response
            if "event-stream" in response.headers.get("content-type", ""):
                self.ended(response.request)
            self._on_news()

    def ended(self, request: Request) -> None:
        if exchange := self._open.pop(request, None):
            exchange.over = True
            self._on_news()

    def forget(self, gone: Callable[[Exchange], bool]) -> None:
        """Ends the requests of a document or tab that is gone, of which the browser says no more."""
        for exchange in [one for one in self._open.values() if gone(one)]:
            self.ended(exchange.request)

    def blocked(self, method: str, url: str, *, frame: bool = False) -> None:
        """The guard has kept a request from leaving, so it did not happen."""
        if frame:
            self.blocked_frames[urlsplit(url).netloc] = None
        for exchange in self._open.values():
            if exchange.key == f"{method} {url}" and not exchange.response:
                exchange.kind, exchange.ours = Kind.NOISE, False
                return
        # The page's report of the request can come after the guard's.
        self._never_left.add(f"{method} {url}")

    def attribute(self, caused: Collection[str], background: Collection[str]) -> None:
        """Takes the page's word for which of its requests the action caused."""
        for exchange in self._since.values():
            if exchange.key in caused:
                exchange.caused = True
            elif exchange.key in background and exchange.caused is None:
                exchange.caused = False
                if len(self._polls) < _MOST_KEPT:
                    self._polls[exchange.endpoint] += 1
            if exchange.sequel and not exchange.sequel.document:
                exchange.sequel.caused = exchange.caused

    def _counts(self, exchange: Exchange) -> bool:
        if exchange.kind is Kind.NOISE or (is_long_poll(exchange.request.url) and not exchange.ours):
            return False
        # A save that an earlier step put off, or that a queue sends, is known by what it carries.
        if exchange.kind is Kind.WRITE and exchange.ours:
            return True
        return exchange.endpoint not in self._polls if exchange.caused is None else exchange.caused

    def caused(self) -> list[Exchange]:
        return [exchange for exchange in self._since.values() if self._counts(exchange)]

    def navigating(self, frame: Frame) -> bool:
        return any(one.document and one.frame is frame and not one.response for one in self._open.values())

    def loading(self) -> bool:
        return any(
            one.kind is not Kind.NOISE and one.request.resource_type in ("document", "script")
            for one in self._open.values()
        )

    def wrote(self) -> bool:
        wrote, self._wrote = self._wrote, []
        return any(map(self._counts, wrote))

    def contained(self) -> bool:
        """Whether nothing that could write has left, but for analytics and what is plainly a poll."""

        def routine(one: Exchange) -> bool:
            return one.kind is Kind.NOISE or (not one.caused and self._polls[one.endpoint] > 1)

        return all(one.kind is Kind.READ or (routine(one) and not one.ours) for one in self._since.values())

    def failures(self, *, all: bool = False) -> list[str]:
        """Reads that broke. With `all`, also those that the next page made by itself."""
        found = []
        for one in self._since.values() if all else self.caused():
            status = one.response.status if one.response else 0
            refused = status >= 400 and (
                (one.document and one.frame is not None and not one.frame.parent_frame)
                or (all and status in (401, 403, 429))
            )
            if (
                one.kind in (Kind.READ, Kind.QUESTION)
                and one.request.resource_type != "script"
                and (one.broke or refused)
            ):
                found.append(f"{one.endpoint} got {one.broke or f'HTTP {status}'}.")
        return found

    def led_to_sign_in(self) -> bool:
        return any(
            one.sequel and not one.document and is_sign_in(one.last.request.url) for one in self.caused()
        )

    def writes(self) -> list[Write]:
        # What only looked like a question may have been a write, if it got no answer to show otherwise.
        return [
            _write(one)
            for one in self.caused()
            if one.kind is Kind.WRITE or (one.kind is Kind.QUESTION and one.broke)
        ]

    async def read_answers(self) -> None:
        """Many applications refuse in the body of a 200."""
        for one in self.caused():
            response = one.response
            if (
                one.kind is Kind.WRITE
                and one.over
                and response
                and "json" in response.headers.get("content-type", "")
            ):
                with suppress(Error, TimeoutError, UnicodeDecodeError):
                    one.refusal = refusal_in(await asyncio.wait_for(response.text(), _FOR_A_BODY))


def _write(exchange: Exchange) -> Write:
    what, response = exchange.endpoint, exchange.response
    if response is None:
        return (
            Write(what, "unknown", exchange.broke or "no answer") if exchange.over else Write(what, "pending")
        )
    answer = f"HTTP {response.status}"
    if broke := exchange.broke or (exchange.last.broke and f"{answer}, and then {exchange.last.broke}"):
        return Write(what, "unknown", broke)
    if exchange.refusal:
        return Write(what, "rejected", f'the answer "{exchange.refusal}"')
    # A proxy's 408 says that it gave up waiting, not that the application refused.
    state = (
        "unknown" if response.status in (408, 499) else "rejected" if response.status >= 400 else "accepted"
    )
    return Write(what, state, answer)  # type: ignore[arg-type]
