"""One browser and one context for a run. Each surface has its own tabs in it, and they share the sign-in."""

import asyncio
from contextlib import suppress

from playwright.async_api import Browser, BrowserContext, Error, Playwright, Request, async_playwright

from surehand.core.driver import Permit, Surface, Workplace
from surehand.core.errors import Code, Failure
from surehand.drivers.browser import filling, moving, pointing, reading, transfers
from surehand.drivers.browser.guard import Guard
from surehand.drivers.browser.launch import launch
from surehand.drivers.browser.profiles import saved_profile
from surehand.drivers.browser.script import page_script
from surehand.drivers.browser.surface import BrowserSurface
from surehand.drivers.browser.tabs import Tabs

# Importing these registers their handlers with the surface.
_VERBS = (filling, moving, pointing, reading, transfers)
_TO_CLOSE = 10.0


class BrowserDriver:
    def __init__(self, workplace: Workplace) -> None:
        self._workplace = workplace
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._running: tuple[Browser, BrowserContext, Guard] | None = None

    async def open(self, permit: Permit) -> Surface:
        async with self._starting:
            if not (self._running and await self._answers(self._running[2])):
                await self.close()
                self._running = await self._start()
        _, context, guard = self._running
        tabs = Tabs(context, guard, permit, self._workplace.settings.read_endpoints)
        try:
            await tabs.open()
        except Error:
            raise Failure(Code.CRASHED, "The browser closed as it started.") from None
        return BrowserSurface(tabs, self._workplace)

    async def _answers(self, guard: Guard) -> bool:
        # A browser, or Playwright's own process, that has died fails in many ways; one that hangs, in none.
        with suppress(Exception):
            await asyncio.wait_for(guard.session.send("Browser.getVersion"), _TO_CLOSE)
            return True
        return False

    async def _start(self) -> tuple[Browser, BrowserContext, Guard]:
        settings, profile = self._workplace.settings, self._workplace.profile
        state = saved_profile(settings, profile) if profile else None
        self._playwright = await async_playwright().start()
        browser = await launch(self._playwright, settings, headless=settings.headless)
        context = await browser.new_context(
            storage_state=state,
            viewport={"width": 1280, "height": 800} if settings.headless else None,
            no_viewport=not settings.headless,
            # A service worker could answer or send requests where the guard does not see them.
            service_workers="block",
        )
        context.set_default_timeout(0)
        await context.add_init_script(page_script())
        guard = Guard(await browser.new_browser_cdp_session())
        await guard.start()

        def on_request(request: Request) -> None:
            if owner := guard.owner_of(request):
                owner.traffic.started(request, owner.frame_of(request))

        context.on("request", on_request)
        context.on("response", lambda response: guard.tell_all(lambda one: one.traffic.answered(response)))
        context.on("requestfinished", lambda request: guard.tell_all(lambda one: one.traffic.ended(request)))
        context.on("requestfailed", lambda request: guard.tell_all(lambda one: one.traffic.ended(request)))
        return browser, context, guard

    async def close(self) -> None:
        playwright, running = self._playwright, self._running
        self._playwright = self._running = None
        # Stopping Playwright kills a browser that did not close.
        for closing in (running and running[0].close, playwright and playwright.stop):
            if closing:
                with suppress(Exception):
                    await asyncio.wait_for(closing(), _TO_CLOSE)
