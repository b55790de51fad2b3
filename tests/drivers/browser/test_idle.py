"""Requests of which the browser never reports an end, and which must not keep a page from being at rest."""

import threading

import pytest

from tests.apps.site import Reply

PAGED = """<table><tr><th>Number<tr><td id=cell>1</table>
<button onclick="$('cell').innerText = 2; this.disabled = true">Next</button>"""
READ = {"read_table": "Number", "next": "Next"}
WHOLE = [{"Number": "1"}, {"Number": "2"}]


@pytest.fixture
def unfinished(site):
    """`unfinished(path, html)` serves a page that does not end, or with no `html` does not answer."""
    over = threading.Event()

    def chunks(html):
        yield f"<!doctype html>{html}{' ' * 2000}".encode()
        over.wait()

    def serve(path, html=None):
        if html is None:
            return site.route(path, lambda _: over.wait() and "")
        return site.route(path, lambda _: Reply(chunks(html), headers={"Content-Type": "text/html"}))

    yield serve
    over.set()


@pytest.fixture
def tabs(page):
    return lambda: page.session._executor.surfaces.screen.tabs


async def start(tabs, script):
    await tabs().all[0].page.evaluate(f"void ({script})")


async def test_a_tab_that_closes_while_its_page_arrives(page, tabs, unfinished):
    unfinished("/print", "<title>Print</title>")
    await page.open(PAGED)
    async with tabs().context.expect_page() as opening:
        await start(tabs, "window.other = window.open('/print')")
    async with (await opening.value).expect_event("close"):
        await start(tabs, "other.close()")
    assert await page.do(READ) == WHOLE


async def test_a_tab_that_closes_itself_at_once(page, site, tabs, unfinished):
    unfinished("/print", "<script>window.close()</script>")
    await page.open(PAGED + "<button onclick=\"window.open('/print')\">Print</button>")
    await page.do({"click": "Print"})
    assert await page.do(READ) == WHOLE
    assert "/print" in site.paths()


async def test_another_tab_that_is_still_loading(page, tabs, unfinished):
    unfinished("/log", "<title>Log</title>")
    await page.open("<title>List</title>" + PAGED)
    async with tabs().current.page.expect_popup():
        await start(tabs, "window.open('/log')")
    await page.do({"tab": "List"})
    assert await page.do(READ) == WHOLE


async def test_a_worker_that_is_ended_before_its_script_has_come(page, tabs, unfinished):
    address = unfinished("/worker.js")
    await page.open(PAGED)
    async with tabs().context.expect_event("request", lambda request: request.url == address):
        await start(tabs, "window.worker = new Worker('/worker.js')")
    await start(tabs, "worker.terminate()")
    assert await page.do(READ) == WHOLE


async def test_a_shared_worker(page, site):
    site.route("/worker.js", Reply(b"", headers={"Content-Type": "text/javascript"}))
    await page.open(PAGED + "<script>new SharedWorker('/worker.js')</script>")
    assert await page.do(READ) == WHOLE


async def test_a_script_that_does_not_come_is_named_as_the_cause(page, tabs, unfinished):
    address = unfinished("/grid.js")
    await page.open(PAGED)
    async with tabs().context.expect_event("request", lambda request: request.url == address):
        await start(tabs, "import('/grid.js')")
    outcome = await page.fails(READ)
    assert outcome.message.endswith("The browser still waits for GET /grid.js.")
