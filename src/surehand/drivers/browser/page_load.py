"""Opening an address, and waiting until its page has loaded."""

import asyncio
import re
import time
from contextlib import suppress
from urllib.parse import unquote

from playwright.async_api import Error, Response

from surehand.core.access import takes_windows_sign_in
from surehand.core.access_failures import obstacle_in
from surehand.core.errors import Code, Failure, NotYet
from surehand.core.settings import Settings
from surehand.core.timers import TimerHistory, TimerWait
from surehand.drivers.browser import calls
from surehand.drivers.browser.base import BaseSurface
from surehand.drivers.browser.network.obstacles import diagnose, obstacle_of
from surehand.drivers.browser.session.tab import PageChanging

# A gateway that answers for an application that is down.
_DOWN = (502, 503, 504)
_FOR_A_ROUTE = 10.0
_BETWEEN_LOOKS = 0.03
_LOOKS_AT_REST = 2
_MOST_ROUTES = 50


async def open_address(surface: BaseSurface, url: str, seconds: float) -> None:
    tab, give_up = surface.tab, time.monotonic() + seconds
    try:
        with tab.explained():
            try:
                # A browser only scrolls for the "#" address it is at, and would keep the last row's form.
                again = "#" in url and unquote(url) == unquote(tab.page.url)
                if surface.stale and "#" in url and not again and _bare(url) == _bare(tab.page.url):
                    await tab.page.goto("about:blank")
                surface.stale = False
                going = (
                    tab.page.reload(wait_until="commit") if again else tab.page.goto(url, wait_until="commit")
                )
                response = await asyncio.wait_for(going, seconds)
                if response and _was_not_negotiated(surface.config.settings, response):
                    response = await asyncio.wait_for(tab.page.goto(url, wait_until="commit"), seconds)
            except Error as error:
                if "ERR_ABORTED" in error.message:
                    # A page that crashes aborts its navigation first, and says why only when it is asked.
                    with suppress(TimeoutError):
                        await asyncio.wait_for(tab.page.evaluate("0"), 2)
                elif "net::" in error.message and (obstacle := await diagnose(surface.config.settings, url)):
                    raise obstacle.failure(url) from None
                raise _not_opened(url, error) from None
            except TimeoutError:
                await tab.send("Page.stopLoading")
                raise Failure(Code.UNREACHABLE, f"{url} gave no answer in {seconds:.3g} s.") from None
    except PageChanging:
        raise NotYet(Code.TIMEOUT, f"Another page kept {url} from opening.") from None
    await wait_for_document(surface, give_up)
    if "#" in url:
        await _routed(surface, url, min(give_up, time.monotonic() + _FOR_A_ROUTE))
    if response and response.status >= 400 and not await surface.asks_for_sign_in():
        if obstacle := await obstacle_of(response):
            raise obstacle.failure(url)
        code = (
            Code.UNREACHABLE
            if response.status in _DOWN
            else Code.SIGNED_OUT
            if response.status == 401
            else Code.APP_ERROR
        )
        raise Failure(code, f"{url} answered HTTP {response.status}.")


def _was_not_negotiated(settings: Settings, response: Response) -> bool:
    """On Linux, Chromium answers with a Kerberos ticket only from the second challenge on."""
    return (
        response.status == 401
        and "negotiate" in response.headers.get("www-authenticate", "").lower()
        and takes_windows_sign_in(settings, response.url)
    )


def _bare(url: str) -> str:
    return unquote(url).partition("#")[0]


def _not_opened(url: str, error: Error) -> Exception:
    if "Download is starting" in error.message:
        return Failure(Code.APP_ERROR, f"{url} is a file, not a page.", fix='Use "download" on its link.')
    found = re.search(r"net::(\w+)", error.message)
    if not found:
        return error
    if obstacle := obstacle_in(found[1]):
        return obstacle.failure(url)
    if found[1] in (
        "ERR_ABORTED",
        "ERR_TOO_MANY_REDIRECTS",
        "ERR_HTTP_RESPONSE_CODE_FAILURE",
        "ERR_UNSAFE_PORT",
    ):
        return Failure(Code.APP_ERROR, f"{url} did not open ({found[1]}).")
    return Failure(
        Code.UNREACHABLE, f"{url} cannot be reached ({found[1]}).", fix="Check that the server is up."
    )


async def wait_for_document(surface: BaseSurface, give_up: float) -> None:
    """Waits for the document, and for the one that it redirects to by script."""
    while (left := give_up - time.monotonic()) > 0:
        with suppress(PageChanging):
            if await surface.tab.call(surface.tab.page.main_frame, calls.LOADED, left * 1000):
                return
        await surface.next_change(left)
    raise Failure(Code.TIMEOUT, f"{surface.place} did not finish loading.")


async def _routed(surface: BaseSurface, url: str, give_up: float) -> None:
    """A page that routes by script shows the last view until it has fetched and drawn the new one."""
    known, route = surface.route_timers, re.sub(r"\d+", "0", url)
    history = known.setdefault(route, TimerHistory()) if len(known) < _MOST_ROUTES else known.get(route)
    at_rest, wait = 0, TimerWait(history or TimerHistory())
    while time.monotonic() < give_up:
        await surface.next_change(_BETWEEN_LOOKS)
        at_rest = at_rest + 1 if await surface.idle(wait) else 0
        if at_rest == _LOOKS_AT_REST:
            return wait.finish()
    return None
