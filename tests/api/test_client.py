"""The Python API, sync and async."""

import asyncio
import inspect
import time

import pytest

import surehand
from surehand import Answer, AsyncSurehand, Surehand, UsageError
from tests.apps.till import BOOK, counted


def test_every_public_name_imports():
    assert [getattr(surehand, name).__name__ for name in surehand.__all__] == surehand.__all__


def test_the_sync_api_has_every_call_of_the_async_one_with_its_parameters():
    for name in (name for name in dir(AsyncSurehand) if not name.startswith("_")):
        ours, theirs = (inspect.signature(getattr(api, name)).parameters for api in (Surehand, AsyncSurehand))
        assert list(ours) == list(theirs), name


async def test_an_async_run_asks_and_reports_progress(till):
    seen = []

    async def approver(question):
        return Answer(question.values["code"] != "B")

    async with AsyncSurehand(approver=approver, on_progress=seen.append) as hand:
        result = await hand.run(till.flow(), rows=till.sheet("A", "B", "C"))
        assert hand.runs() == [result]
    assert (till.booked, result.outputs[2]) == (["A", "C"], {"number": "N-A"})
    assert [(one.counts["pending"], one.total) for one in seen] == [(3, 3), (2, 3), (1, 3), (0, 3)]


async def test_the_sync_api_works_inside_a_running_loop(till):
    assert (till.run(BOOK, "A").status, till.booked) == ("done", ["A"])


async def test_two_runs_of_one_sheet_at_once_send_each_row_once(till):
    codes = [f"C{number:02}" for number in range(20)]
    flow, sheet = till.flow(), till.sheet(*codes)
    async with AsyncSurehand() as hand:
        results = await asyncio.gather(*(hand.run(flow, rows=sheet, yes=True, parallel=2) for _ in range(2)))
    assert sorted(till.booked) == codes
    assert sum(result.counts["done"] for result in results) == 20


async def test_yes_to_all_spares_the_rows_that_wait_behind_it(till):
    asked = []

    async def approver(question):
        asked.append(question.row)
        await asyncio.sleep(0.1)
        return Answer(True, for_all=True)

    async with AsyncSurehand(approver=approver) as hand:
        await hand.run(till.flow(), rows=till.sheet(*"ABCD"), parallel=4)
    assert (len(asked), sorted(till.booked)) == (1, list("ABCD"))


async def test_a_cancelled_task_leaves_a_run_that_resumes_and_sends_nothing_twice(till):
    till.will("stall-after", "A")
    async with AsyncSurehand() as hand:
        running = asyncio.create_task(hand.run(till.flow(), rows=till.sheet("A", "B"), yes=True))
        while not till.booked:
            await asyncio.sleep(0.02)
        running.cancel()
        await asyncio.wait([running])
        till.will("release", "A")
        assert counted(await hand.resume("last")) == {"in_doubt": 1, "done": 1}
    assert till.booked == ["A", "B"]


async def test_stop_does_not_sit_out_a_wait(till):
    async with AsyncSurehand() as hand:
        running = asyncio.create_task(hand.run(till.flow("steps: [{wait: 3600000}]")))
        await asyncio.sleep(0.3)
        assert hand.stop()
        assert (await running).status == "interrupted"


def test_the_rate_holds_over_all_pages(till):
    started = time.monotonic()
    till.run(BOOK, *"ABCD", parallel=4, rate=240)
    assert time.monotonic() - started >= 0.75
    assert sorted(till.booked) == list("ABCD")


def test_a_session_keeps_names_between_calls_and_never_reads_values_as_templates(till, hand):
    with hand.session(yes=True) as session:
        session.act({"call": "app.py:check", "args": ["{{ given }}"], "save_as": "code"}, given="{{ 7*7 }}")
        [outcome] = session.act({"call": "app.py:book", "args": ["{{ code }}"], "commit": True})
    assert (outcome.verdict, till.booked) == ("verified", ["{{ 7*7 }}"])
    with pytest.raises(UsageError, match="live session"):
        hand.resume(session.run_id)


@pytest.mark.parametrize("options", [{}, {"yes": True, "author": "model"}])
def test_a_session_is_gated_like_a_flow(till, hand, options):
    with hand.session(**options) as session:
        [outcome] = session.act({"call": "app.py:book", "args": ["A"], "commit": True})
    assert (outcome.code, till.booked) == ("denied", [])


def test_a_secret_reaches_the_function_and_nothing_else(till, home):
    flow = till.flow("""
    steps:
      - {call: "app.py:book", args: ["{{ secret.PIN }}"], commit: true, save_as: echoed}
      - {call: "app.py:check", args: ["{{ secret.PIN }}"]}
    """)
    asked = []
    with Surehand(
        secrets={"PIN": "bad-k3y-91"}, approver=lambda one: asked.append(one) or Answer(True)
    ) as hand:
        result = hand.run(flow)
    assert (till.booked, result.outputs) == (["bad-k3y-91"], {"echoed": "N-••••"})
    assert "•••• is no good" in result.errors[0].message
    assert "k3y" not in repr([result, asked])
    assert not [file for file in home.rglob("*") if file.is_file() and b"k3y" in file.read_bytes()]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"parallel": 0}, "--parallel"),
        ({"rate": 0}, "--rate"),
        ({"dates": "soon"}, "day-first"),
        ({"rows": None, "header_row": 2}, "--header-row needs --rows"),
        ({"rows": None}, "--rows"),
        ({"rows": "missing.csv"}, "missing.csv"),
        ({"results": "rows.csv"}, "would overwrite"),
    ],
)
def test_bad_options_are_refused_before_a_run_exists(till, hand, options, said):
    with pytest.raises(UsageError, match=said):
        hand.run(till.flow(), **{"rows": till.sheet("A"), "yes": True} | options)
    assert (hand.runs(), till.booked) == ([], [])
