"""When a commit's wait may end before its settle time."""

from dataclasses import replace

import pytest

from surehand.core.driver import Effects, Signs, Write
from surehand.core.timers import ANIMATION
from surehand.engine.early_end import EarlyEnd, WaitHistory
from surehand.engine.verdict import Observation, judge
from surehand.proof.acceptance import shape_of

SAVE = Write("POST /save", "accepted", "HTTP 200", carries=True, shape="id")
SAVED = Effects("a request", [SAVE], signs=Signs("closed", successes=["Saved"]), timers=[(1, 3000)])
ONLY_ANSWERED = replace(SAVED, signs=Signs("kept"))


def after(*rows):
    """The wait of the next row, after rows that were each looked at so, and went in."""
    history = WaitHistory()
    for looks in [*rows, []]:
        early_end = EarlyEnd(history, lambda effects: shape_of(effects, []))
        for effects in looks:
            early_end.allows(effects)
        early_end.learn()
    return early_end


def test_the_third_row_that_is_answered_alike_is_verified_at_once():
    assert not after([SAVED]).allows(SAVED)
    assert after([SAVED], [SAVED]).allows(SAVED)
    assert judge(Observation(SAVED, commit=True)) is None
    assert judge(Observation(SAVED, commit=True, familiar=True)).outcome.verdict == "verified"


OTHERWISE = {
    "a stage that the others went on from": ONLY_ANSWERED,
    "another message": replace(SAVED, signs=Signs("closed", successes=["Saved as a draft"])),
    "another body": replace(SAVED, writes=[replace(SAVE, shape="id, warning")]),
    "one more write": replace(SAVED, writes=[Write("POST /lock", "accepted", "HTTP 200"), SAVE]),
    "one more timer": replace(SAVED, timers=[(1, 3000), (2, 400)]),
    "a request under way": replace(SAVED, pending="GET /check"),
    "a socket": replace(SAVED, listening=True),
    "a remark": replace(SAVED, remarks=["Credit is low"]),
    "a driver that cannot tell timers": replace(SAVED, timers=None),
}


@pytest.mark.parametrize("effects", OTHERWISE.values(), ids=OTHERWISE)
def test_a_row_that_stands_otherwise_waits(effects):
    assert not after(*[[ONLY_ANSWERED, SAVED]] * 3).allows(effects)


def test_what_is_still_zooming_in_is_always_waited_for():
    zooming = replace(SAVED, timers=[(0, ANIMATION)])
    assert not after(*[[zooming, SAVED]] * 3).allows(zooming)


def test_a_page_that_has_once_polled_is_always_waited_for():
    assert not after([SAVED, replace(SAVED, listening=True)], [SAVED], [SAVED]).allows(SAVED)


@pytest.mark.parametrize("dialog", [True, False])
def test_a_harmless_timer_is_skipped_only_where_the_click_opens_a_dialog(dialog):
    opening = Effects("the page changed", opened_dialog=dialog, timers=[(1, 300)])
    assert after(*[[opening, replace(opening, timers=[])]] * 2).allows(opening) is dialog
