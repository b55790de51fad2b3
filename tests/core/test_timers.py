"""Which timers earlier waits have shown to be harmless."""

import pytest

from surehand.core.timers import TimerHistory, TimerWait

# Each look is the timers that are running, and the count of the application's progress.
NOTHING_FOLLOWS = [([(1, 300)], 1), ([], 1)]
CONTENT_FOLLOWS = [([(1, 300)], 1), ([], 2)]
HANDS_ON = [([(1, 300)], 1), ([(2, 10)], 1), ([], 2)]
OUTLASTS_THE_CONTENT = [([(1, 300), (2, 10)], 1), ([(1, 300)], 2), ([], 2)]
NEVER_RUNS = [([(1, 300)], 1)]


def history_of(*waits):
    history = TimerHistory()
    for looks in waits:
        wait = TimerWait(history)
        for look in looks:
            wait.look(*look)
        wait.finish()
    return history


@pytest.mark.parametrize(
    ("waits", "skipped"),
    [
        ([NOTHING_FOLLOWS], False),
        ([NOTHING_FOLLOWS] * 2, True),
        ([OUTLASTS_THE_CONTENT] * 2, True),
        ([CONTENT_FOLLOWS, *[NOTHING_FOLLOWS] * 9], False),
        ([HANDS_ON] * 3, False),
        ([NEVER_RUNS] * 3, False),
    ],
)
def test_a_timer_is_skipped_only_after_two_waits_in_which_nothing_ever_followed_it(waits, skipped):
    assert TimerWait(history_of(*waits)).look([(7, 300)], 1) is skipped


def test_a_timer_that_is_new_is_waited_for():
    assert not TimerWait(history_of(*[NOTHING_FOLLOWS] * 2)).look([(7, 300), (8, 250)], 1)
