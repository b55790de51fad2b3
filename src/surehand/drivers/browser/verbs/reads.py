"""The verbs that only look."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from surehand.core.actions.browser import Extract
from surehand.core.actions.screen import Elements, Read, ReadTable, Screenshot, Snapshot
from surehand.core.deadline import Deadline
from surehand.core.driver import Done, ResolvedAction
from surehand.core.errors import Code, Failure, NotYet
from surehand.core.files import write_file
from surehand.core.values import as_text
from surehand.drivers.browser import calls
from surehand.drivers.browser.session.found import Found
from surehand.drivers.browser.session.refs import Refs
from surehand.drivers.browser.session.tab import PageChanging
from surehand.drivers.browser.surface import BrowserSurface
from surehand.drivers.browser.targets.finder import locate
from surehand.drivers.browser.verbs.pointer import click_on

# A page that never rests is read as it is.
_LONGEST_SETTLING = 5.0


def _looking(
    surface: BrowserSurface, look: Callable[[Deadline], Awaitable[Done]], **more: Any
) -> ResolvedAction:
    async def perform(deadline: Deadline) -> Done:
        await at_rest(surface, deadline)
        return await look(deadline)

    return ResolvedAction(perform, place=surface.place, **more)


async def at_rest(surface: BrowserSurface, deadline: Deadline) -> None:
    give_up = min(_LONGEST_SETTLING, deadline.seconds / 2) + deadline.elapsed
    while deadline.left and deadline.elapsed < give_up and not await surface.idle():
        await surface.next_change(deadline.left)


@BrowserSurface.handles(Read)
async def read(surface: BrowserSurface, action: Read) -> ResolvedAction:
    target = action.target

    async def look(deadline: Deadline) -> Done:
        found = await locate(surface, target, "read")
        drawn = found.facts.get("drawn")
        labelled = bool(target.name) and not (target.role or action.pattern)
        value = (
            drawn or (await found.call(calls.READ, found.facts["group"], action.attribute, labelled))["value"]
        )
        if value is None:
            raise NotYet(Code.NOT_FOUND, f'{found.called} has no attribute "{action.attribute}".')
        if isinstance(value, list) and len(value) < 2:
            value = as_text(value)
        if action.pattern:
            value = action.part_of(as_text(value), surface.config.redactor)
        # What OCR read may be a letter off.
        return Done("" if drawn else f"read {target}", value)

    return _looking(surface, look)


@BrowserSurface.handles(ReadTable)
async def read_table(surface: BrowserSurface, action: ReadTable) -> ResolvedAction:
    turner = await _page_turner(surface, action)

    async def look(deadline: Deadline) -> Done:
        allowed = deadline.seconds
        page = await _table(surface, action)
        rows, pages = list(page), [page]
        if action.next and not turner:
            await _require_one_page(surface, action)
        while not (action.limit and len(rows) >= action.limit) and (
            button := await _page_turner(surface, action)
        ):
            if turner and button.element.name != turner.element.name:
                raise Failure(
                    Code.NOT_FOUND, f"{action.next} is {button.element.label()} now, so the paging stopped."
                )
            action.check_turn(len(pages))
            deadline.allow(allowed)
            page = await _next_page(surface, action, button, page, deadline)
            # The last page's control may do nothing, or lead back to the first.
            if page in pages:
                break
            rows += page
            pages.append(page)
        return Done(f"read {len(rows[: action.limit])} rows", rows[: action.limit])

    if action.next and not turner and not await surface.idle():
        raise PageChanging
    return _looking(surface, look, element=turner and turner.element)


async def _page_turner(surface: BrowserSurface, action: ReadTable) -> Found | None:
    """The control for the next page; None where it is missing or disabled, as on the last page."""
    try:
        found = await locate(surface, action.next, "click") if action.next else None
    except NotYet as missing:
        if missing.code is not Code.NOT_FOUND:
            raise
        return None
    return (
        found if found and "disabled" not in found.facts["states"] and found.facts["role"] != "text" else None
    )


async def _require_one_page(surface: BrowserSurface, action: ReadTable) -> None:
    """A table of one page may have no pager. One that has, under another name, must not pass for whole."""
    table = await locate(surface, action.target, "table")
    if (name := await table.call(calls.MORE_PAGES)) and not await _page_turner(surface, action):
        message = f"The table has more pages, and there is no {action.next} to turn them."
        raise Failure(Code.NOT_FOUND, message, fix=f'Its control is called "{name}".')


async def _table(surface: BrowserSurface, action: ReadTable) -> list[dict[str, str]]:
    found = await locate(surface, action.target, "table")
    table = await found.call(calls.TABLE, action.limit)
    if table["gap"]:
        raise NotYet(Code.MISMATCH, "The table did not draw all its rows as it was scrolled through.")
    rows, headers = table["rows"], table["headers"]
    names: dict[int, str] = {}
    for index in range(max(map(len, [headers, *rows]))):
        header = headers[index] if index < len(headers) else ""
        if header or any(index < len(row) and row[index] for row in rows):
            name = base = header or f"Column {index + 1}"
            for count in range(2, len(names) + 3):
                name = f"{base} {count}" if name in names.values() else name
            names[index] = name
    return [
        {name: (row[index] if index < len(row) else "") or "" for index, name in names.items()}
        for row in rows
    ]


async def _next_page(
    surface: BrowserSurface, action: ReadTable, button: Found, page: list[dict[str, str]], deadline: Deadline
) -> list[dict[str, str]]:
    """Turns the page. It never raises `NotYet`: starting again from here would lose the pages before."""
    clicked, blocker = False, "The next page did not come."
    while deadline.left:
        with suppress(PageChanging):
            try:
                if not clicked:
                    await button.require_usable()
                    await click_on(surface, button)
                    clicked = True
                effects = await surface.effects()
                refused = Failure(Code.APP_ERROR, f'Turning the page failed: "{" ".join(effects.errors)}"')
                if effects.errors and set(effects.errors) - await _field_alerts(surface):
                    raise refused
                if not effects.pending and await surface.idle():
                    now = await _table(surface, action)
                    if now == page and effects.errors and not effects.scheduled:
                        raise refused
                    if now != page or not effects.scheduled:
                        return now
            except NotYet as reason:
                blocker = reason.message
                button = button if clicked else await _page_turner(surface, action) or button
        await surface.next_change(deadline.left)
    raise timed_out(surface, blocker)


def timed_out(surface: BrowserSurface, blocker: str) -> Failure:
    """Names a document or script that kept the page from coming to rest."""
    waits = f" The browser still waits for {surface.loading[0]}." if surface.loading else ""
    return Failure(Code.TIMEOUT, blocker + waits)


async def _field_alerts(surface: BrowserSurface) -> set[str]:
    """A field may complain only because the click took the focus from it."""
    return {text for reply in await surface.tab.ask_all(calls.FIELD_ALERTS) for text in reply.value}


@BrowserSurface.handles(Extract)
async def extract(surface: BrowserSurface, action: Extract) -> ResolvedAction:
    async def look(deadline: Deadline) -> Done:
        firsts, lists = (
            ({}, action.selectors) if action.multi is True else (action.selectors, action.multi or {})
        )
        given = [firsts, lists, action.each, action.limit]
        for reply in await surface.tab.ask_all(calls.EXTRACT, lambda _: given):
            if reply.value if action.each else any(value not in (None, []) for value in reply.value.values()):
                return Done("extracted", reply.value)
        # A search may well have no results, but one value that is asked for must be there.
        if not (action.multi or action.each):
            raise NotYet(Code.NOT_FOUND, f"Nothing on {surface.place} matches the selectors.")
        return Done(
            "nothing matches", [] if action.each else dict.fromkeys(firsts) | {name: [] for name in lists}
        )

    return _looking(surface, look)


@BrowserSurface.handles(Snapshot)
async def snapshot(surface: BrowserSurface, action: Snapshot) -> ResolvedAction:
    async def look(deadline: Deadline) -> Done:
        pages = [reply.value for reply in await surface.tab.ask_all(calls.SUMMARY) if reply.value]
        # Masked before it is cut, as a secret that is cut in two would no longer be known.
        text = surface.config.redactor.text("\n".join(page["text"] for page in pages))
        joined = {key: [item for page in pages for item in page[key]] for key in ("links", "forms")}
        return Done(
            "read the page", {"url": surface.place, **pages[0], **joined, "text": text[: action.max_chars]}
        )

    return _looking(surface, look)


@BrowserSurface.handles(Elements)
async def elements(surface: BrowserSurface, action: Elements) -> ResolvedAction:
    async def look(deadline: Deadline) -> Done:
        surface.refs = Refs()
        controls = [one for one in (await surface.observe()).elements if one.ref][: action.limit]
        facts = ("ref", "role", "name", "value", "states", "row")
        return Done(
            f"found {len(controls)} controls", [{key: getattr(one, key) for key in facts} for one in controls]
        )

    return _looking(surface, look)


@BrowserSurface.handles(Screenshot)
async def screenshot(surface: BrowserSurface, action: Screenshot) -> ResolvedAction:
    async def look(deadline: Deadline) -> Done:
        png = await surface.picture(whole=action.full_page)
        if png is None:
            raise PageChanging
        path = action.path(surface.config.folder)
        write_file(path, png)
        return Done("took a picture", str(path))

    return _looking(surface, look)
