"""Doubt, `verify:`, crashes and resuming."""

import pytest

from surehand import Answer, UsageError
from tests.apps.site import Reply, Site
from tests.apps.till import BOOK, VERIFY, counted

TWO_COMMITS = """
key: "{{ row.Code }}"
steps:
  - {call: "app.py:book", args: ["{{ row.Code }}1"], commit: true, save_as: first}
  - {call: "app.py:check", args: ["{{ row.Code }}"]}
  - {call: "app.py:book", args: ["{{ first }}2"], commit: true}
"""


@pytest.fixture
def crash(till, cli):
    def until_it_dies(flow, *rows):
        assert cli("run", till.flow(flow), "--rows", till.sheet(*rows), "--yes").code == 9

    return until_it_dies


def test_a_crash_after_sending_is_in_doubt_until_a_person_settles_it(till, hand, crash):
    till.will("die-after", "B")
    crash(BOOK, "A", "B", "C")
    shown = hand.show("last")
    assert (shown.status, counted(shown)) == ("interrupted", {"done": 1, "in_doubt": 1, "pending": 1})
    assert [event["row"] for event in hand.audit() if event["kind"] == "intent"] == [2, 3]
    for _ in range(2):
        resumed = hand.resume("last", retry_failed=True)
        assert (resumed.status, resumed.exit_code, till.booked) == ("in_doubt", 4, ["A", "B", "C"])
    assert hand.settle("last", 3, done=True).status == "done"
    assert counted(till.run(BOOK, "A", "B", "C")) == {"skipped": 3}


def test_a_row_settled_as_not_done_is_sent_on_resume(till, hand):
    till.will("raise-before", "A")
    run = till.run(BOOK, "A")
    assert "the line dropped" in hand.resume(run.run_id).errors[0].message
    assert hand.settle(run.run_id, 2, done=False).status == "paused"
    assert (hand.resume(run.run_id).status, till.booked) == ("done", ["A"])
    with pytest.raises(UsageError, match="is done, so there is nothing to settle"):
        hand.settle(run.run_id, 2, done=False)


def test_a_failed_row_that_was_entered_by_hand_is_never_sent(till, hand):
    till.will("flake", "A")
    hand.settle(till.run(BOOK, "A").run_id, 2, done=True)
    assert (counted(till.run(BOOK, "A")), till.booked) == ({"skipped": 1}, [])


def test_verify_settles_a_lost_answer_as_done(till):
    till.will("raise-after", "A")
    assert (till.run(BOOK + VERIFY, "A").status, till.booked) == ("done", ["A"])


def test_an_absent_record_fails_its_row_and_only_a_person_retries_it(till, hand):
    till.will("raise-before", "A")
    run = till.run(BOOK + VERIFY, "A")
    assert '"verify:" found no such record' in run.errors[0].message
    assert (hand.resume(run.run_id).status, till.booked) == ("failed", [])
    assert (hand.resume(run.run_id, retry_failed=True).status, till.booked) == ("done", ["A"])


def test_a_lookup_that_does_not_work_settles_nothing(till, hand):
    (till.folder / "blind").touch()
    till.will("raise-before", "A")
    run = till.run(BOOK + VERIFY, "A", "B")
    assert counted(run) == {"in_doubt": 1, "unverified": 1}
    (till.folder / "blind").unlink()
    assert counted(hand.resume(run.run_id)) == {"failed": 1, "unverified": 1}


@pytest.mark.parametrize(
    "verify", [VERIFY, VERIFY.replace("timeout: 0.6", "")], ids=["a short timeout", "the usual timeout"]
)
def test_a_slow_lookup_is_waited_for(till, verify):
    (till.folder / "slow").touch()
    till.will("raise-after", "A")
    assert (counted(till.run(BOOK + verify, "A", "B")), till.booked) == ({"done": 2}, ["A", "B"])


@pytest.mark.outside
def test_a_slow_page_in_a_lookup_loads_and_is_opened_again_until_the_record_shows(till):
    pages = iter(["Nothing yet", "Found A"])
    with Site() as site:
        url = site.route("/find", lambda _: Reply(next(pages), delay=1))
        verify = f"verify:\n  - {{navigate: '{url}', expect: 'Found {{{{ row.Code }}}}', timeout: 30}}"
        assert (till.run(BOOK + verify, "A").status, site.paths()) == ("done", ["/find", "/find"])


@pytest.mark.parametrize("verify", ["{wait: 1}", "{call: 'app.py:check', args: ['']}"])
def test_a_verify_that_proves_nothing_settles_nothing(till, verify):
    till.will("raise-before", "A")
    assert till.run(f"{BOOK}verify:\n  - {verify}", "A").status == "in_doubt"


def test_verify_can_compare_what_it_has_read(till):
    verify = """
verify:
  - {call: "app.py:find", args: ["{{ row.Code }}"], save_as: there}
  - {expect: "{{ there == true }}", timeout: 0.6}
"""
    till.will("raise-before", "A")
    till.will("raise-after", "B")
    run = till.run(BOOK + verify, "A", "B")
    assert (counted(run), run.errors[0].row) == ({"failed": 1, "done": 1}, 2)


def test_a_check_in_a_loop_never_says_that_nothing_is_there(till):
    verify = """
verify:
  - for_each: ["{{ row.Code }}", "its second line"]
    steps: [{call: "app.py:find", args: ["{{ item }}"], timeout: 0.6}]
"""
    till.will("raise-after", "A")
    assert counted(till.run(BOOK + verify, "A", "B")) == {"in_doubt": 1, "failed": 1}


def test_an_accepted_but_dropped_record_fails_and_keeps_its_key_until_retried(till, hand):
    till.will("drop", "A")
    run = till.run(BOOK + VERIFY, "A")
    assert '"verify:" did not find the record' in run.errors[0].message
    assert (till.run(BOOK + VERIFY, "A").status, till.booked) == ("failed", [])
    assert (hand.resume(run.run_id, retry_failed=True).status, till.booked) == ("done", ["A"])


def test_a_record_that_shows_late_is_not_sent_again_by_a_retry(till, hand):
    till.will("drop", "A")
    run = till.run(BOOK + VERIFY, "A")
    (till.folder / "booked.txt").write_text("A\n")
    assert (hand.resume(run.run_id, retry_failed=True).status, till.booked) == ("done", ["A"])


def test_a_crash_between_commits_goes_on_with_what_was_saved_and_the_flow_as_it_was(till, hand, crash):
    till.will("die-checking", "A")
    crash(TWO_COMMITS, "A")
    till.flow("steps: [{skip_row: edited}]")
    (till.folder / "rows.csv").unlink()
    assert (hand.resume("last").status, till.booked) == ("done", ["A1", "N-A12"])


def test_verify_cannot_call_the_first_of_two_commits_absent(till):
    till.will("raise-after", "A1")
    assert till.run(TWO_COMMITS + VERIFY, "A").status == "in_doubt"


def test_a_retry_goes_on_in_the_iteration_that_failed(till, hand):
    flow = """
    steps:
      - for_each: [a, b, c]
        steps:
          - {call: "app.py:check", args: ["{{ item }}"]}
          - if: "{{ item != 'z' }}"
            then: [{call: "app.py:book", args: ["{{ item }}"], commit: true}]
    """
    till.will("flake", "c")
    run = till.run(flow)
    assert (hand.resume(run.run_id, retry_failed=True).status, till.booked) == ("done", ["a", "b", "c"])


def test_a_half_sent_row_of_a_cancelled_run_can_still_be_settled(till, hand):
    answers = iter([Answer(True), None])
    run = till.run(TWO_COMMITS, "A", yes=False, approver=lambda question: next(answers))
    hand.cancel(run.run_id)
    assert till.run(TWO_COMMITS, "A").status == "in_doubt"
    hand.settle(run.run_id, 2, done=True)
    assert (counted(till.run(TWO_COMMITS, "A")), till.booked) == ({"skipped": 1}, ["A1"])


def test_five_failures_in_a_row_pause_the_run(till, hand):
    run = till.run(BOOK, "bad0", "A", *(f"bad{n}" for n in range(1, 6)), "B")
    assert (run.status, counted(run)) == ("paused", {"done": 1, "failed": 6, "pending": 1})
    assert "5 rows failed one after another" in run.errors[0].message
    assert (hand.resume(run.run_id).status, till.booked) == ("failed", ["A", "B"])


def test_a_run_whose_last_five_rows_fail_does_not_claim_to_have_paused(till):
    run = till.run(BOOK, *(f"bad{n}" for n in range(5)))
    assert (run.status, [error.row for error in run.errors]) == ("failed", [2, 3, 4, 5, 6])


def test_resume_takes_corrected_values_for_failed_rows(till, hand):
    run = till.run(BOOK, "A", "bad", "C")
    assert hand.resume(run.run_id, rows=till.sheet("A", "B", "C")).status == "done"
    assert till.booked == ["A", "C", "B"]


@pytest.mark.parametrize(
    ("rows", "said"), [(("X", "B"), "Row 2 has been sent"), (("A", "B", "C"), "other lines")]
)
def test_resume_refuses_corrections_that_do_not_line_up(till, hand, rows, said):
    run = till.run(BOOK, "A", "bad")
    with pytest.raises(UsageError, match=said):
        hand.resume(run.run_id, rows=till.sheet(*rows))
    assert (counted(hand.show(run.run_id)), till.booked) == ({"done": 1, "failed": 1}, ["A"])
