"""One browser for a run, and a context in it for each surface.

Parallel pages get copies of one sign-in, not one cookie jar: applications keep a page's "Saved" in a cookie,
and the next page to load would take it.
"""

import asyncio
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Browser, BrowserContext, Error, Playwright

from surehand.core.driver import DriverConfig, Permit, Surface
from surehand.core.errors import Code, Failure
from surehand.drivers.browser.script import page_script
from surehand.drivers.browser.session.access import context_options, trusting
from surehand.drivers.browser.session.guard import Guard
from surehand.drivers.browser.session.launch import launch, start_playwright
from surehand.drivers.browser.session.profiles import restore_session_storage
from surehand.drivers.browser.session.renewal import SavedSignIn
from surehand.drivers.browser.session.tabs import Tabs
from surehand.drivers.browser.session.window import OUTER_SIZE_SCRIPT, PAGE_SIZE
from surehand.drivers.browser.surface import BrowserSurface
from surehand.drivers.browser.verbs import drag, fill, lists, navigation, pointer, reads, transfers

# Importing these registers their handlers with the surface.
_VERBS = (drag, fill, lists, navigation, pointer, reads, transfers)
_TO_CLOSE = 10.0


class BrowserDriver:
    def __init__(self, config: DriverConfig) -> None:
        self._config = config
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._running: tuple[Browser, Guard] | None = None
        self._attachment = AsyncExitStack()

    async def open(self, permit: Permit) -> Surface:
        async with self._starting:
            if not (self._running and await self._answers(self._running[1])):
                await self.close()
                self._running = await self._start()
        browser, guard = self._running
        settings, profile = self._config.settings, self._config.profile
        sign_in = SavedSignIn(settings, profile) if profile and not settings.attach else None
        unseen = settings.headless and not settings.attach
        try:
            context = await self._new_context(browser, sign_in)
            tabs = Tabs(context, guard.owners, permit, shared=settings.attach, unseen=unseen)
            await restore_session_storage(
                (await tabs.open()).page, sign_in.session_storage if sign_in else {}
            )
            await guard.prepare(tabs)
        except Error:
            raise Failure(Code.CRASHED, "The browser closed as it started.") from None
        return BrowserSurface(tabs, self._config, sign_in)

    async def _answers(self, guard: Guard) -> bool:
        # A browser, or Playwright's own process, that has died fails in many ways; one that hangs, in none.
        with suppress(Exception):
            await asyncio.wait_for(guard.session.send("Browser.getVersion"), _TO_CLOSE)
            return True
        return False

    async def _start(self) -> tuple[Browser, Guard]:
        browser = await (self._attach() if self._config.settings.attach else self._launch())
        guard = Guard(await browser.new_browser_cdp_session())
        await guard.start()
        return browser, guard

    async def _launch(self) -> Browser:
        settings = self._config.settings
        async with trusting(settings):
            self._playwright = await start_playwright()
            return await launch(self._playwright, settings, headless=settings.headless)

    async def _attach(self) -> Browser:
        from surehand.drivers.browser.attach.connection import WITHOUT_SHARED_WORKERS, attached

        settings = self._config.settings
        browser = await self._attachment.enter_async_context(attached(settings, shown=not settings.headless))
        browser.contexts[0].set_default_timeout(0)
        for script in (WITHOUT_SHARED_WORKERS, page_script()):
            await browser.contexts[0].add_init_script(script)
        return browser

    async def _new_context(self, browser: Browser, sign_in: SavedSignIn | None) -> BrowserContext:
        settings = self._config.settings
        if settings.attach:
            return browser.contexts[0]
        context = await browser.new_context(
            storage_state=sign_in.storage_state if sign_in else None,
            viewport=PAGE_SIZE if settings.headless else None,
            no_viewport=not settings.headless,
            # A service worker could answer or send requests where the guard does not see them.
            service_workers="block",
            **context_options(settings, self._config.http_auth),
        )
        context.set_default_timeout(0)
        await context.add_init_script(page_script() + OUTER_SIZE_SCRIPT * settings.headless)
        return context

    async def close(self) -> None:
        playwright, running = self._playwright, self._running
        self._playwright = self._running = None
        # With no time limit: cut short, it would leave its tabs in the user's browser.
        with suppress(Exception):
            await self._attachment.aclose()
        # Stopping Playwright kills a browser that did not close.
        for closing in (playwright and running and running[0].close, playwright and playwright.stop):
            if closing:
                with suppress(Exception):
                    await asyncio.wait_for(closing(), _TO_CLOSE)
