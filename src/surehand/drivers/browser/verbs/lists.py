"""`find_row`: looking through all the pages of a list for one record."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from surehand.core.actions.screen import FindRow
from surehand.core.deadline import Deadline
from surehand.core.driver import Done, ResolvedAction
from surehand.core.errors import Code, Failure, NotYet, listed
from surehand.core.outline import ListPage
from surehand.core.target import Target
from surehand.core.values import fold
from surehand.drivers.browser import calls
from surehand.drivers.browser.session.found import Found
from surehand.drivers.browser.session.refs import Seen
from surehand.drivers.browser.session.tab import PageChanging
from surehand.drivers.browser.surface import BrowserSurface
from surehand.drivers.browser.targets.finder import locate
from surehand.drivers.browser.verbs.pointer import click_on
from surehand.drivers.browser.verbs.reads import at_rest, timed_out

_MOST_PAGES = 200
# Pages throttle their scroll handlers.
_FOR_A_SCROLL = 0.4


@BrowserSurface.handles(FindRow)
async def find_row(surface: BrowserSurface, action: FindRow) -> ResolvedAction:
    async def perform(deadline: Deadline) -> Done:
        allowed = deadline.seconds
        await at_rest(surface, deadline)
        pages = [await _first_page(surface, action)]
        while True:
            count = sum(page.matches(action.text, action.column) for page in pages)
            if count > 1:
                message = f'The list has {count} rows of "{action.text}", so it is not clear which is meant.'
                raise Failure(Code.AMBIGUOUS, message)
            if count and (action.stop or not pages[-1].has_next):
                break
            if len(pages) == _MOST_PAGES:
                raise Failure(Code.TIMEOUT, f"The list has over {_MOST_PAGES} pages.", fix="Search it first.")
            deadline.allow(allowed)
            turn = _next_page if pages[-1].has_next else _scrolled_to_end
            page = await turn(surface, pages[-1], deadline)
            # The last page's control may do nothing, or lead back to the first.
            if any(page.listings == one.listings for one in pages):
                break
            pages = [*(one for one in pages if not _is_extended(one, page)), page]
        if action.whole and not count:
            _require_whole(pages, action.text, action.column)
        return Done(f'{"found" if count else "found no"} "{action.text}" in the list', bool(count))

    return ResolvedAction(perform, place=surface.place)


def _require_whole(pages: Sequence[ListPage], text: str, column: str | None) -> None:
    """Raises where the list shows a sign of records that it leaves out."""
    # The search for this very text leaves out no row of it.
    filters = [name for name, value in pages[0].filters.items() if fold(value) != fold(text)]
    # "20 of 40" is also how some lists count each of their pages.
    beyond = pages[-1].beyond if len(pages) == 1 or pages[-1].beyond != pages[0].beyond else ""
    alike = [cell for page in pages if column and (cell := page.decorated(text, column))]
    signs = [f'has "{cell}"' for cell in alike]
    signs += [f"is filtered by {listed(filters)}"] * bool(filters) + [f'ends at "{beyond}"'] * bool(beyond)
    if signs:
        message = f'The list does not show "{text}", but it {signs[0]}, so the record may exist.'
        fix = 'Use a list of all records. If this is one, give fill "--missing create", or drop "whole".'
        raise Failure(Code.AMBIGUOUS, message, fix=fix)


async def _scrolled_to_end(surface: BrowserSurface, page: ListPage, deadline: Deadline) -> ListPage:
    """The list with whatever it loads when it is scrolled past its last row."""
    if not any(reply.value for reply in await surface.tab.ask_all(calls.SCROLL_TO_LIST_END)):
        return page
    await asyncio.sleep(_FOR_A_SCROLL)
    await at_rest(surface, deadline)
    if not await surface.idle():
        raise Failure(Code.TIMEOUT, "The list is still loading more rows.")
    return await surface.list_page()


def _is_extended(before: ListPage, now: ListPage) -> bool:
    """Whether the list kept its rows and drew more under them."""
    rows, more = ([row for one in page.listings for row in one.rows] for page in (before, now))
    return more[: len(rows)] == rows


async def _first_page(surface: BrowserSurface, action: FindRow) -> ListPage:
    """Raises where the page is no list to go by, as "not there" would then be a guess."""
    page = await _whole_page(surface)
    if await surface.asks_for_sign_in():
        raise Failure(Code.SIGNED_OUT, f"{surface.place} asks for a sign-in.")
    if not await surface.idle():
        raise NotYet(Code.TIMEOUT, "The list is still loading.")
    tables = [one for one in page.listings if one.headers and one.rows]
    if action.column and tables and not any(one.has(action.column) for one in page.listings):
        headers = listed(name for one in tables for name in one.headers if name)
        raise NotYet(Code.NOT_FOUND, f'The list has no column "{action.column}".', fix=f"It has {headers}.")
    return page


async def _whole_page(surface: BrowserSurface) -> ListPage:
    page = await surface.list_page()
    if page.incomplete:
        raise NotYet(Code.MISMATCH, "The list did not draw all its rows as it was scrolled through.")
    return page


async def _pager(surface: BrowserSurface) -> Found:
    for reply in await surface.tab.ask_all(calls.NEXT_PAGE):
        if reply.value:
            ref = surface.refs.name(
                Seen(reply.doc, reply.value["node"], reply.value["identity"], surface.place, False)
            )
            return await locate(surface, Target(ref=ref), "click")
    raise NotYet(Code.NOT_FOUND, "The list's control for its next page is gone.")


async def _next_page(surface: BrowserSurface, page: ListPage, deadline: Deadline) -> ListPage:
    """Turns the page. It never raises `NotYet`: starting again from here would lose the pages before."""
    clicked, blocker = False, "The list's next page did not come."
    while deadline.left:
        with suppress(PageChanging):
            try:
                if not clicked:
                    button = await _pager(surface)
                    await button.require_usable()
                    await click_on(surface, button)
                    clicked = True
                effects = await surface.effects()
                if effects.errors:
                    raise Failure(Code.APP_ERROR, f'Turning the page failed: "{" ".join(effects.errors)}"')
                if not effects.pending and await surface.idle():
                    if await surface.asks_for_sign_in():
                        raise Failure(Code.SIGNED_OUT, f"{surface.place} asks for a sign-in.")
                    now = await _whole_page(surface)
                    if not effects.scheduled or (now.listings != page.listings and now.listings):
                        return now
            except NotYet as reason:
                blocker = reason.message
        await surface.next_change(deadline.left)
    raise timed_out(surface, blocker)
