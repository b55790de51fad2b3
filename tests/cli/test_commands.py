"""The real command, with no terminal: exit codes, --json, and several processes on one run."""

import csv
import json
import sys

import pytest

from tests.apps.till import BOOK, counted, wait_until


def test_json_is_one_object_with_the_promised_keys(till, cli):
    with (till.folder / "app.py").open("a") as app:
        app.write("print('chatter from the flow')\n")
    ran = cli(
        "run",
        till.flow(),
        "--rows",
        till.sheet("王", "bad"),
        "--yes",
        "--json",
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert (ran.code, ran.json["status"], ran.json["outputs"]) == (1, "failed", {"2": {"number": "N-王"}})
    assert ran.json["counts"] == dict.fromkeys(("done", "failed"), 1) | dict.fromkeys(
        ("unverified", "in_doubt", "awaiting_human", "skipped", "pending"), 0
    )
    assert [(one["row"], one["code"]) for one in ran.json["errors"]] == [(3, "app_error")]
    newer = till.run(BOOK, "C")
    assert cli("runs", "--json").json == [newer.json(), ran.json]


def test_a_sheet_with_no_header_is_read_by_its_column_letters(till, cli):
    (till.folder / "bare.csv").write_text("1\n2\n")
    flow = till.flow(BOOK.replace("row.Code", "row.A"))
    ran = cli("run", flow, "--rows", "bare.csv", "--header-row", "0", "--yes")
    assert (ran.code, till.booked) == (0, ["1", "2"]), ran.text


def test_the_highest_exit_code_wins_and_each_state_names_its_next_command(till, cli, hand):
    till.will("raise-after", "A")
    asked = cli("run", till.flow(), "--rows", till.sheet("bad", "A", "B"), input="y\n")
    run = hand.show("last").run_id
    assert (asked.code, till.booked) == (3, [])
    assert f"surehand approve {run}" in asked.out
    assert f"surehand resume {run}" in cli("approve", run).out
    doubted = cli("resume", run)
    assert (doubted.code, till.booked) == (4, ["A"])
    assert f"surehand settle {run} 3 done" in doubted.out
    assert cli("settle", run, 3, "done").code == cli("reject", run).code == 0
    shown = cli("show", run)
    assert "1 done, 2 failed" in shown.out
    assert (hand.show(run).exit_code, till.booked) == (1, ["A"])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("check", "typo.yaml"), 'Did you mean "click"?'),
        (("run", "book.yaml", "--var", "site"), "NAME=VALUE"),
        (("run", "book.yaml", "rows.csv"), 'write: --rows "rows.csv"'),
        (("resume", "last"), "There is no run"),
    ],
)
def test_bad_usage_exits_with_2_and_no_traceback(till, cli, arguments, said):
    till.flow()
    till.flow("steps:\n  - clik: Save", "typo.yaml")
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
    assert "Traceback" not in ran.err


def test_the_audit_is_jsonl_or_csv_whose_cells_are_never_formulas(till, cli):
    till.run("steps: [{skip_row: '{{ row.Code }}'}]", "=1+1")
    events = [json.loads(line) for line in cli("audit", "--run", "last").out.splitlines()]
    table = list(csv.DictReader(cli("audit", "--format", "csv").out.splitlines()))
    assert [one["kind"] for one in events] == [one["kind"] for one in table] == ["run", "row", "run"]
    assert (events[1]["message"], table[1]["message"]) == ("=1+1", "'=1+1")


def test_row_text_cannot_repaint_the_question(till, cli):
    shown = cli("run", till.flow(), "--rows", till.sheet("[red]A[/]\x1b[2J\u202e")).text
    assert "[red]A[/]" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_a_waiting_run_takes_its_answers_from_another_process(till, cli, hand):
    running = cli.start("run", till.flow(), "--rows", till.sheet("A", "B", "C"), "--wait", 120, "--json")
    wait_until(lambda: hand.runs() and hand.show("last").questions)
    hand.reject("last")
    wait_until(lambda: hand.show("last").questions)
    assert till.booked == []
    hand.approve("last", all=True)
    assert (counted(cli.finish(running).json), till.booked) == ({"failed": 1, "done": 2}, ["B", "C"])


def test_a_working_run_refuses_a_second_process_and_is_cancelled_at_a_safe_point(till, cli):
    till.will("stall-after", "A")
    running = cli.start("run", till.flow(), "--rows", till.sheet("A", "B"), "--yes", "--json")
    wait_until(lambda: till.booked)
    second = cli("resume", "last")
    assert (second.code, "Another process is working" in second.err) == (2, True)
    assert "next safe point" in cli("cancel", "last").out
    till.will("release", "A")
    ended = cli.finish(running).json
    assert (ended["status"], counted(ended), till.booked) == ("cancelled", {"done": 1, "pending": 1}, ["A"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process with no signal")
def test_a_service_managers_stop_ends_at_a_safe_point(till, cli):
    till.will("stall-after", "A")
    running = cli.start("run", till.flow(), "--rows", till.sheet("A", "B"), "--yes", "--json")
    wait_until(lambda: till.booked)
    running.terminate()
    wait_until(lambda: "safe point" in running.stderr.readline())
    till.will("release", "A")
    ended = cli.finish(running).json
    assert (ended["status"], counted(ended)) == ("interrupted", {"done": 1, "pending": 1})


def test_a_results_file_that_cannot_be_written_stops_the_run_before_its_first_row(till, cli, hand):
    (till.folder / "out.csv").mkdir()
    ran = cli("run", till.flow(), "--rows", till.sheet("A"), "--results", "out.csv", "--yes")
    assert (ran.code, till.booked) == (2, [])
    assert "out.csv cannot be written" in ran.out
    assert "Results:" not in ran.out
    assert (hand.resume("last", results="other.csv").exit_code, till.booked) == (0, ["A"])
    assert "A,done,,N-A" in (till.folder / "other.csv").read_text("utf-8")


def test_doctor_fails_with_the_setting_to_mend(cli):
    ran = cli("doctor", "--json", env={"SUREHAND_BROWSER": "no-such-browser"})
    findings = {one["name"]: one for one in ran.json}
    assert (ran.code, findings["Journal"]["ok"], findings["Browser"]["ok"]) == (1, True, False)
    assert "no-such-browser" in findings["Browser"]["message"]


def test_a_failure_goes_into_a_pipe_before_the_next_row_runs(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("Due\nsoon\n2026-05-12\n")
    (tmp_path / "slow.yaml").write_text("steps:\n- set: {due: '{{ row.Due | date }}'}\n- wait: 50000\n")
    running = cli.start("run", str(tmp_path / "slow.yaml"), "--rows", str(tmp_path / "rows.csv"))
    said = next(line for line in running.stderr if "failed" in line)
    assert (said.startswith("row 2 failed"), running.poll()) == (True, None)
    running.kill()
    running.communicate()
