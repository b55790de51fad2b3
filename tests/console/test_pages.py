"""The console in a person's browser, judged by what the application received."""

import re

import httpx
import pytest
from playwright.async_api import expect

from surehand.api.inspection import Inspector
from surehand.runtime.step_inspector import StepInspector
from tests.apps.console import button, card, status_is
from tests.apps.long_run import long_run
from tests.apps.proven_run import OPERATION, WARNING, proven_run
from tests.apps.site import Reply, Site
from tests.apps.till import wait_until
from tests.apps.viewer import MARKUP, tab_in

FORM = """<label>Name <input id=n></label>
<button onclick="post({name: n.value}).then(() => o.append('Saved'))">
Save</button><output id=o></output>"""
ENTER = """
steps:
  - navigate: %s
  - fill_form: {Name: "{{ row.Name }}"}
  - click: Save
    expect: Saved
"""


async def test_a_run_that_waits_in_another_process_is_approved_here_and_finishes(console, tab, cli, till):
    names = [MARKUP, "青松", "Carol"]
    await tab.goto("/inbox")
    with Site() as site:
        flow, sheet = till.flow(ENTER % site.page(FORM)), till.sheet(*({"Name": name} for name in names))
        process = cli.start("run", flow, "--rows", sheet, "--wait", "200", "--json", env=console.env)
        run = process.stderr.readline().split()[1]
        first = card(tab, run, 2)
        await expect(first).to_contain_text(MARKUP)
        await expect(first).to_contain_text('click button "Save"')
        await first.get_by_role("button", name="The screen").click()
        await expect(tab.locator("dialog img")).to_have_js_property("naturalWidth", 1280)
        await tab.keyboard.press("Escape")
        assert (site.saved, await tab.evaluate("window.hacked")) == ([], None)
        await button(first, "Approve").click()
        await expect(card(tab, run, 3)).to_contain_text("青松")
        assert site.saved == [{"name": MARKUP}]
        await button(card(tab, run, 3), "Approve for all rows").click()
        finished = cli.finish(process)
        assert (finished.code, site.saved) == (0, [{"name": name} for name in names])
    for path in (f"/runs/{run}", f"/audit?run={run}", f"/runs/{run}/rows/2"):
        await tab.goto(path)
        assert await tab.locator("img[src=x]").count() == 0
    await expect(tab.get_by_role("region", name="Steps")).to_contain_text("(console) approved")


async def test_a_stored_run_goes_on_here_once_it_is_approved(console, tab):
    codes = console.codes(3)
    run = console.stored(*codes)
    await tab.goto(f"/runs/{run}")
    await button(card(tab, run, 2), "Approve").click()
    await button(card(tab, run, 3), "Reject").click()
    await expect(card(tab, run, 4)).to_be_visible()
    await status_is(tab, "Needs a person")
    await button(tab, "Cancel run").click()
    await status_is(tab, "Cancelled")
    assert console.booked(codes) == codes[:1]


async def test_a_refused_row_is_asked_about_again_when_failed_rows_are_retried(console, tab):
    codes = console.codes(3)
    run = console.stored(*codes)
    await tab.goto(f"/runs/{run}")
    await button(card(tab, run, 2), "Approve").click()
    await button(card(tab, run, 3), "Reject").click()
    await expect(card(tab, run, 4)).to_be_visible()
    last = console.question(run)["id"]
    console.api.post(f"/runs/{run}/questions/{last}", json={"approved": True, "for_all": True})
    await button(tab, "Retry failed rows").click()
    await expect(card(tab, run, 3)).to_contain_text("A person said no to this row before.")
    assert console.booked(codes) == [codes[0], codes[2]]
    await button(card(tab, run, 3), "Approve").click()
    await status_is(tab, "Done")


async def test_a_run_shows_its_proof_and_its_question_takes_only_reads(console, tab):
    run = proven_run(console.home)
    await tab.goto(f"/runs/{run}")
    await expect(tab.get_by_role("region", name="Totals")).to_contain_text(
        "1 stored and read back, 2 accepted"
    )
    await expect(tab.locator("#totals .notice")).to_contain_text(f"Rows 3–4 · {WARNING}")
    await expect(tab.locator("#table .tag")).to_have_text(["Stored", "Accepted", "Accepted"])
    assert console.api.get(f"/runs/{run}/rows").json()[0]["proof"] == "stored"
    for words in (OPERATION, "Customer C-7", "500 → 900", "Call first → (empty)"):
        await expect(card(tab, run, 6)).to_contain_text(words)
    await button(card(tab, run, 6), "It only reads").click()
    await expect(tab.get_by_text("Noted: that request only reads.")).to_be_visible()
    await tab.goto(f"/audit?run={run}")
    answer = tab.locator(".events tbody tr").first
    await answer.get_by_text("Details").click()
    await expect(answer).to_contain_text("Only reads")
    await expect(answer.get_by_role("button", name="The screen")).to_have_js_property("naturalWidth", 64)
    console.api.post(f"/runs/{run}/cancel")


async def test_a_question_answered_elsewhere_keeps_its_place_and_takes_no_click(console, tab):
    run = console.start(*console.codes(2))
    number = console.question(run)["id"]
    await tab.goto(f"/runs/{run}")
    console.api.post(f"/runs/{run}/questions/{number}", json={"approved": True})
    await expect(card(tab, run, 3)).to_be_visible()
    await expect(tab.locator("#asks > article").first).to_have_js_property("inert", True)
    console.api.post(f"/runs/{run}/cancel")


async def test_an_uploaded_sheet_is_watched_paused_resumed_and_retried(console, tab):
    slow, flaky, last = codes = console.codes(3)
    console.till.will("stall-after", slow)
    console.till.will("flake", flaky)
    await tab.get_by_role("link", name="Start a flow").click()
    await tab.get_by_role("link", name="book", exact=True).click()
    await tab.get_by_label("Go ahead").check()
    for text in ("编号\n1\n", "\r\n".join(["Code;备注", *(f"{code};客户" for code in codes)])):
        file = {"name": "客户.csv", "mimeType": "text/csv", "buffer": text.encode("gbk")}
        await tab.get_by_label("Sheet", exact=True).set_input_files(file)
        await button(tab, "Start the run").click()
        if "Code" not in text:
            await expect(tab.locator("#problem")).to_contain_text('客户.csv has no column "Code"')
    wait_until(lambda: console.booked(codes))
    await button(tab, "Pause").click()
    await expect(tab.get_by_text("pauses at its next safe point")).to_be_visible()
    console.till.will("release", slow)
    await status_is(tab, "Paused")
    assert console.booked(codes) == [slow]
    await button(tab, "Resume").click()
    await expect(tab.locator(".cause")).to_contain_text(f"{flaky} is no good")
    await button(tab, "Retry failed rows").click()
    await status_is(tab, "Done")
    assert console.booked(codes) == [slow, last, flaky]


async def test_rows_in_doubt_are_settled_from_the_inbox(console, tab):
    there, lost = codes = console.codes(2)
    console.till.will("raise-after", there)
    console.till.will("raise-before", lost)
    run = console.stored(*codes, yes=True)
    await tab.goto("/inbox")
    await button(card(tab, run, 2), "It is there").click()
    await expect(tab.get_by_text("recorded as done")).to_be_visible()
    await button(card(tab, run, 3), "It is not there").click()
    await expect(tab.get_by_text("will be sent")).to_be_visible()
    await tab.goto(f"/runs/{run}")
    await button(tab, "Resume").click()
    await status_is(tab, "Done")
    assert console.booked(codes) == codes


def _every_page(console):
    [doubtful] = console.codes(1)
    console.till.will("raise-after", doubtful)
    asking = console.stored(*console.codes(2))
    console.stored(doubtful, yes=True)
    long = long_run(console.home, 120)
    runs = (f"/runs/{asking}", f"/runs/{long}", f"/runs/{long}/rows/50")
    return ["/", "/inbox", "/audit", "/start", "/start/book", *runs]


async def test_it_speaks_the_browsers_language_until_another_is_chosen(console, browser):
    async with tab_in(browser, base_url=console.url, locale="zh-CN") as tab:
        await tab.goto("/inbox")
        await tab.get_by_label("令牌").fill(console.token)
        await button(tab, "登录").click()
        await expect(tab.locator("h1")).to_have_text("待办")
        await tab.get_by_role("link", name="English").click()
        await tab.get_by_role("link", name="Audit", exact=True).click()
        await expect(tab.locator("h1")).to_have_text("Audit")


def test_rows_and_events_are_found_among_many(console):
    run = long_run(console.home, 400)

    def rows(path):
        return re.findall(
            r'/rows/(\d+)"><code>|class="strong" href="[^"]*/rows/(\d+)',
            console.api.get(console.url + path).text,
        )

    assert [row for _, row in rows(f"/runs/{run}?page=8")] == [str(line) for line in range(352, 402)]
    assert rows(f"/runs/{run}?text=c-00123") == [("", "123")]
    assert rows(f"/runs/{run}?text=%25") == []
    assert rows(f"/runs/{run}?status=failed&text=valid") == [("", "333")]
    assert rows(f"/audit?run={run}&verdict=failed&text=C-00150") == [("150", "")]
    assert "is not a day" in console.api.get(f"{console.url}/audit?since=yesterday").text


@pytest.mark.long
async def test_it_passes_its_own_inspector(console):
    """The inspector's browser is refused like any that Surehand drives, so it is shown a read-only relay."""
    signed_in = {"Authorization": f"Bearer {console.token}"}

    def relayed(request):
        answer = httpx.get(console.url + request.path, headers=signed_in, timeout=90)
        return Reply(answer.content, answer.status_code, {"Content-Type": answer.headers["content-type"]})

    paths = _every_page(console)
    with Site() as relay:
        relay.answer = relayed
        async with (
            Inspector(step_inspector=StepInspector(watch=0, patience=60)) as inspector,
            inspector.session() as session,
        ):
            for path in paths:
                await inspector.step_inspector.visit(session, relay.url + path)
    inspection = inspector.step_inspector.inspection
    assert all("Surehand console" in screen.title for screen in inspection.screens)
    assert (len(inspection.screens), inspection.findings) == (len(paths), [])


@pytest.mark.long
async def test_a_repair_is_reviewed_in_the_inbox_and_written_into_its_flow(own_console, browser, cli):
    with Site() as site:
        flow = own_console.till.flow(
            f"steps:\n  - navigate: {site.url}\n  - fill: City  # ours\n    value: x\n"
        )
        for label in ("City", "Town"):
            site.page(f"<label>{label} <input name=city></label>")
            assert cli("run", flow).code == 0
    async with tab_in(browser, base_url=own_console.url, locale="en-GB") as tab:
        await tab.goto(own_console.link)
        await tab.goto("/inbox")
        await expect(tab.locator("ins")).to_contain_text("fill: Town")
        widths = "Promise.all([...document.images].map((one) => one.decode().then(() => one.naturalWidth)))"
        assert [width > 0 for width in await tab.evaluate(widths)] == [True, True]
        await button(tab, "Write it into the flow").click()
        await expect(tab.get_by_text("Nothing needs you")).to_be_visible()
    assert "- fill: Town  # ours" in flow.read_text()
