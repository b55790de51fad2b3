"""Items come from a file, and go to the till: no screen is needed to see that each goes once."""

import signal
from pathlib import Path

import pytest

from surehand import UsageError
from tests.apps.assisted import write
from tests.apps.models import call, error
from tests.apps.till import BOOK, VERIFY, counted, wait_until

WATCH = "watch:\n  - read_rows: rows.csv\nchanges: {every: 0.1}\n"


def test_each_item_goes_once_across_a_kill_and_restarts_even_if_it_has_left_the_list(till, cli):
    flow = till.flow(BOOK + VERIFY + WATCH)
    till.sheet("A", "B", "C", "A")
    till.will("die-after", "B")
    assert cli("watch", flow, "--yes").code == 9
    for codes, counts in ((("A", "D"), {"done": 4}), (("A", "D", "E"), {"done": 1})):
        till.sheet(*codes)
        watch = cli.start("watch", flow, "--yes", "--json")
        wait_until(lambda last=codes[-1]: last in till.booked)
        watch.send_signal(signal.SIGTERM)
        ended = cli.finish(watch)
        assert (ended.code, counted(ended.json), "Watching: " in ended.err) == (0, counts, True)
    assert till.booked == list("ABCDE")


async def test_an_outage_of_the_model_holds_back_only_what_needs_it(till, watching, model):
    asking = """steps:\n  - {ask: Which, about: "{{ row.Code }}", if: "{{ row.Code == 'odd' }}"}"""
    flow = till.flow(BOOK.replace("steps:", asking) + WATCH)
    till.sheet("odd", "plain")
    model.script(forever=error(503, "Down", retry_after="0"))
    async with watching(flow, model.settings()) as watch:
        await watch.until(lambda: any("Trying again" in note for note in watch.notes) and till.booked)
        assert till.booked == ["plain"]
        model.script(call("answer", field_1="this"))
        await watch.until(lambda: watch.counts["done"] == 2)
    assert (till.booked, watch.result.model.calls) == (["plain", "odd"], 1)


async def test_failures_in_a_row_pause_it(till, watching):
    flow = till.flow(BOOK + WATCH)
    till.sheet(*(f"bad{number}" for number in range(5)))
    async with watching(flow) as watch:
        result = await watch.task
    assert (result.status, "5 rows failed" in result.errors[0].message) == ("paused", True)


async def test_a_watch_that_cannot_work_says_so_at_once(till, watching, hand):
    async with watching(till.flow(BOOK + WATCH)) as watch:
        assert "rows.csv" in (await watch.task).errors[0].message
    committing = BOOK + "watch:\n  - {call: 'app.py:book', args: [X], commit: true}"
    async with watching(till.flow(committing)) as watch:
        assert ("cannot commit" in (await watch.task).errors[0].message, till.booked) == (True, [])
    for text, says in ((BOOK, 'no "watch:"'), (WATCH + "steps: [wait: 1]", 'needs a "key:"')):
        with pytest.raises(UsageError, match=says):
            hand.watch(Path(write("other.yaml", text)))
