"""The requests of one surface, and which of them the last action caused."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlsplit

from playwright.async_api import Error, Frame, Page, Request, Response

from surehand.core.driver import Permission, Write
from surehand.drivers.browser.network.exchange import Exchange, Hold, Kind, carries
from surehand.drivers.browser.network.obstacles import obstacle_of
from surehand.drivers.browser.replies import Activity, PageEffects
from surehand.proof.answers import Reply, reply_in
from surehand.proof.operations import READ_METHODS, is_long_poll, is_noise, is_sign_in

T = TypeVar("T", Exchange, Hold)
_WATCHED = ("document", "xhr", "fetch", "ping", "script")
_MOST_KEPT = 1_000
_FOR_A_BODY = 2.0
_LARGEST_BODY = 2_000_000
_FOR_A_REPORT = 1.0


class Traffic:
    def __init__(self, on_activity: Callable[[], None]) -> None:
        self._on_activity = on_activity
        # When the last action began, in milliseconds, which is also its number.
        self.began = 0
        # The texts that this row has filled in.
        self.values: set[str] = set()
        # How many requests have begun, commits apart.
        self.others = 0
        self.blocked_frames: dict[str, None] = {}
        self._open: dict[Request, Exchange] = {}
        self._since: dict[Request, Exchange] = {}
        # How often each endpoint has been called in the background.
        self._polls: Counter[str] = Counter()
        self._never_left: set[str] = set()
        # Held requests that the page has not reported yet. Either word of a request can come first.
        self._unreported: list[Hold] = []
        # When each read left that the page has not reported yet.
        self._unreported_reads: dict[str, float] = {}

    def begin(self) -> int:
        self.began = max(self.began + 1, int(time.time() * 1000))
        # What is still held may turn out to be a commit, which this action must then answer for.
        self._since = {request: one for request, one in self._open.items() if one.kind is Kind.HELD}
        self._never_left = set()
        return self.began

    def started(self, request: Request, frame: Frame | None) -> None:
        if request.resource_type not in _WATCHED or not request.url.startswith("http"):
            return
        self._unreported_reads.pop(request.url, None)
        exchange = Exchange(request, frame, caused=True if request.resource_type == "document" else None)
        if request.method in READ_METHODS or request.redirected_from:
            quiet = not exchange.document and (request.resource_type == "ping" or is_noise(request.url))
            exchange.hold = Hold(exchange.key, b"", kind=Kind.NOISE if quiet else Kind.READ)
        elif hold := _matching(self._unreported, exchange.key, exchange.body):
            self._unreported.remove(hold)
            exchange.hold = hold
        if exchange.key in self._never_left:
            self._never_left.remove(exchange.key)
            exchange.hold = Hold(exchange.key, b"", kind=Kind.STOPPED)
        if request.redirected_from and (first := self._since.get(request.redirected_from)):
            first.sequel, exchange.caused = exchange, first.caused
        self._open[request] = exchange
        self.others += exchange.kind is not Kind.WRITE and not exchange.repeats_body
        if len(self._since) < _MOST_KEPT or exchange.kind in (Kind.HELD, Kind.WRITE):
            self._since[request] = exchange
        self._on_activity()

    def hold(self, method: str, url: str, body: bytes) -> Hold:
        """The guard has paused a request that could write."""
        hold = Hold(f"{method} {url}", body, carries(body, self.values))
        # A page that tries again after a lost answer would enter the row twice.
        hold.repeats = any(
            one.kind is Kind.WRITE and one.broke and one.hold and (one.key, one.hold.body) == (hold.key, body)
            for one in self._since.values()
        )
        waiting = [one for one in self._open.values() if one.hold is None]
        if exchange := _matching(waiting, hold.key, body):
            exchange.hold = hold
        else:
            self._unreported = [*self._unreported[-50:], hold]
        return hold

    def read_left(self, url: str) -> None:
        """The guard has let a script's read go. On a busy machine, the page's report can come much later."""
        self.others += 1
        self._unreported_reads = self._recent_reads()
        if not any(one.request.url == url and not one.response for one in self._open.values()):
            self._unreported_reads[url] = time.monotonic()

    def _recent_reads(self) -> dict[str, float]:
        since = time.monotonic() - _FOR_A_REPORT
        return {url: left for url, left in self._unreported_reads.items() if left > since}

    def decide(self, hold: Hold, *, permission: Permission) -> None:
        hold.kind = Kind.of(permission)
        self._on_activity()

    def awaits_hold(self, key: str) -> bool:
        return any(one.hold is None and one.key == key for one in self._open.values())

    def answered(self, response: Response) -> None:
        if exchange := self._open.get(response.request):
            exchange.response = response
            if "event-stream" in response.headers.get("content-type", ""):
                self.ended(response.request)
            self._note(exchange)

    def ended(self, request: Request) -> None:
        if exchange := self._open.pop(request, None):
            exchange.over = True
            self._note(exchange)

    def _note(self, exchange: Exchange) -> None:
        # The next request is reported at once, and a look in between would only slow its page.
        if not exchange.is_redirected:
            self._on_activity()

    def forget(self, gone: Callable[[Exchange], bool]) -> None:
        """Ends the requests of a document or tab that is gone, of which the browser says no more."""
        for exchange in [one for one in self._open.values() if gone(one)]:
            self.ended(exchange.request)

    def forget_workers(self, pages: Sequence[Activity | PageEffects]) -> None:
        """Ends the requests for the scripts of these pages' shared and terminated workers."""
        if scripts := {url for page in pages for url in page["workers"]}:
            self.forget(lambda one: one.request.url in scripts)

    def blocked(self, method: str, url: str, *, frame: bool = False) -> None:
        """The guard has kept a request from leaving, so it did not happen."""
        if frame:
            self.blocked_frames[urlsplit(url).netloc] = None
        for exchange in self._open.values():
            if exchange.key == f"{method} {url}" and not exchange.response:
                exchange.hold = Hold(exchange.key, b"", kind=Kind.STOPPED)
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
        if exchange.kind is Kind.WRITE:
            return True
        if exchange.kind in (Kind.NOISE, Kind.STOPPED) or is_long_poll(exchange.request.url):
            return False
        if exchange.kind is Kind.HELD and exchange.hold and exchange.hold.carries:
            return True
        return exchange.endpoint not in self._polls if exchange.caused is None else exchange.caused

    def caused(self) -> list[Exchange]:
        return [exchange for exchange in self._since.values() if self._counts(exchange)]

    def since_action(self) -> list[Exchange]:
        """Whatever set them off."""
        return list(self._since.values())

    def navigating(self, frame: Frame) -> bool:
        return any(one.frame is frame and one.awaits_page for one in self._open.values())

    def under_way(self, url: str) -> set[str]:
        """The endpoints of this address's server that have yet to finish answering, commits apart."""
        server = urlsplit(url).netloc
        unreported = map(urlsplit, self._recent_reads())
        return {f"GET {one.path}" for one in unreported if one.netloc == server} | {
            one.endpoint
            for one in self._open.values()
            if one.kind not in (Kind.WRITE, Kind.STOPPED)
            and not one.repeats_body
            and urlsplit(one.request.url).netloc == server
        }

    def loading(self, page: Page) -> list[str]:
        """The documents and scripts that this tab waits for, and the first page of one that is opening."""
        return [
            one.endpoint
            for one in self._open.values()
            if one.kind not in (Kind.NOISE, Kind.STOPPED)
            and one.request.resource_type in ("document", "script")
            and one.page in (page, None)
        ]

    def wrote(self) -> bool:
        return any(one.kind is not Kind.READ for one in self.caused())

    def contained(self) -> bool:
        """Whether nothing that could write has left, but for analytics and what is plainly a poll."""

        def routine(one: Exchange) -> bool:
            unknown = one.request.method != "GET" and one.request.resource_type != "ping"
            return not (unknown and not is_noise(one.request.url)) or self._polls[one.endpoint] > 1

        return not self.caused() and all(
            one.kind is Kind.STOPPED or (one.kind in (Kind.NOISE, Kind.READ) and routine(one))
            for one in self._since.values()
        )

    def arrived(self) -> bool:
        """Whether a new page has answered since the action began."""
        return self.landing() is not None

    def landing(self) -> Exchange | None:
        """The request for the page that a tab has come to."""
        pages = [one for one in self._since.values() if one.document and one.response and not one.sequel]
        return pages[-1] if pages else None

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
                one.kind in (Kind.READ, Kind.REFRESH)
                and one.request.resource_type != "script"
                and (one.broke or refused)
            ):
                found.append(f"{one.endpoint} got {one.broke or f'HTTP {status}'}.")
        return found

    def sign_in_refusal(self) -> str:
        last = next((one for one in reversed(self.caused()) if one.kind is Kind.SIGN_IN), None)
        write = last.as_write() if last else None
        return f"{write.what} got {write.answer}." if write and write.state in ("rejected", "unknown") else ""

    def led_to_sign_in(self) -> bool:
        return any(
            (one.sequel and (one.reply or Reply()).sign_in_page)
            or (one.sequel and is_sign_in(one.last.request.url) and not is_sign_in(one.request.url)
                and (one.kind is Kind.WRITE or not one.document))
            for one in self.caused()
        )  # fmt: skip

    def writes(self) -> list[Write]:
        return [one.as_write() for one in self._since.values() if one.kind is Kind.WRITE]

    async def read_answers(self) -> None:
        """Many applications refuse in the body of a 200, and a 503 may not be the application's at all."""
        for one in self.caused():
            if one.response and one.response.status >= 400 and one.reply is None:
                one.reply = Reply()
                one.obstacle = await obstacle_of(one.response)
        for one in [one for one in self._since.values() if one.kind is Kind.WRITE and not one.document]:
            response = one.last.response
            if one.reply is None and response and not (300 <= response.status < 400):
                one.reply = Reply()
                if response.ok and int(response.headers.get("content-length", 0)) <= _LARGEST_BODY:
                    with suppress(Error, TimeoutError):
                        body = await asyncio.wait_for(response.body(), _FOR_A_BODY)
                        one.reply = reply_in(body[:_LARGEST_BODY].decode(errors="replace"))


def _matching(candidates: Sequence[T], key: str, body: bytes) -> T | None:
    """The oldest with this method and address. One with the same body comes first."""
    alike = [one for one in candidates if one.key == key]
    return next((one for one in alike if one.body == body), alike[0] if alike else None)
