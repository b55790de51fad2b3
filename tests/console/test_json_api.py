import csv
import io
import json
import signal
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.apps.till import counted, wait_until


def test_a_program_starts_a_run_and_reads_all_of_it(console):
    good, _ = codes = [*console.codes(1), "bad=1+1"]
    run = console.start(*codes, yes=True, var=["prefix=订单="])
    assert counted(console.ended(run)) == {"done": 1, "failed": 1}
    assert f"订单={good}" in console.till.booked
    [failed] = console.api.get(f"/runs/{run}/rows", params={"status": "failed"}).json()
    assert (failed["row"], "is no good" in failed["message"]) == (3, True)
    assert console.api.get("/runs", params={"limit": 1}).json()[0]["run_id"] == run
    sheet = openpyxl.load_workbook(io.BytesIO(console.api.get(f"/runs/{run}/results").content)).active
    assert [row[:2] for row in sheet.values] == [("Code", "status"), (good, "done"), ("bad=1+1", "failed")]
    assert "运行报告" in console.api.get(f"/runs/{run}/report?lang=zh").text
    only = {"run": run, "verdict": "failed"}
    assert [json.loads(line)["row"] for line in console.api.get("/audit", params=only).iter_lines()] == [3]
    exported = console.api.get("/audit", params=only | {"format": "csv"}).content
    assert [line["row"] for line in csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))] == ["3"]
    [total] = console.api.get("/audit/totals", params={"run": run, "by": "run"}).json()
    assert (total["actions"], total["commits"], total["failed"]) == (3, 1, 1)
    assert not list(console.home.glob("upload-*"))


def test_an_answer_is_for_the_question_that_was_shown(console):
    codes = console.codes(2)
    run = console.start(*codes)
    first = f"/runs/{run}/questions/{console.question(run)['id']}"
    assert console.api.post(first, json={"approved": True}).status_code == 200
    wait_until(lambda: console.question(run)["row"] == 3)
    assert console.api.post(first, json={"approved": True}).status_code == 400
    console.api.post(f"/runs/{run}/questions/{console.question(run)['id']}", json={"approved": False})
    assert counted(console.ended(run)) == {"done": 1, "failed": 1}
    assert console.booked(codes) == codes[:1]
    assert "(API) said no" in console.ended(run)["errors"][0]["message"]


def test_a_secret_goes_to_the_run_and_into_no_file(console):
    run = console.api.post("/runs", data={"flow": "texted", "yes": True}).json()["run_id"]
    answer = {"approved": True, "text": "sms-739214"}
    path = f"/runs/{run}/questions/{console.question(run)['id']}"
    wait_until(lambda: console.api.post(path, json=answer).is_success)
    assert (console.ended(run)["status"], console.booked(["sms-739214"])) == ("done", ["sms-739214"])
    assert not [file for file in console.home.rglob("*") if file.is_file() and b"739214" in file.read_bytes()]


@pytest.mark.parametrize(
    ("fields", "sheet", "status", "told"),
    [
        ({"flow": "boook"}, None, 400, 'Did you mean "book"?'),
        ({"flow": "book"}, None, 400, "works on rows"),
        ({"flow": "book"}, ("../../名单.csv", "Name\nA\n"), 400, '名单.csv has no column "Code"'),
        ({"flow": "book"}, ("rows.xlsx", "PK\x03\x04 cut off"), 400, "rows.xlsx"),
        ({"flow": "book"}, ("rows.csv", "Code\nA\nA\n"), 400, "the same key"),
        ({"flow": "book", "parallel": "many"}, None, 422, "parallel"),
        ({"flow": "book", "var": "prefix"}, None, 400, "NAME=VALUE"),
    ],
)
def test_what_cannot_start_says_why_and_leaves_no_run(console, fields, sheet, status, told):
    before = console.api.get("/runs", params={"limit": 1}).json()
    response = console.api.post("/runs", data=fields, files=sheet and {"rows": sheet})
    assert (response.status_code, "upload-" in response.text) == (status, False)
    assert told in response.json()["error"]
    assert console.api.get("/runs", params={"limit": 1}).json() == before


def test_the_manual_lists_every_path_of_the_openapi_document(console):
    manual = (Path(__file__).parents[2] / "docs" / "console.md").read_text("utf-8")
    document = console.api.get("/openapi.json").json()
    assert "counts" in document["components"]["schemas"]["RunResult"]["properties"]
    for path, methods in document["paths"].items():
        for method in methods:
            assert f"`{method.upper()} {path}`" in manual
    assert console.api.get("/runs/ffffffffff").status_code == 404


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_stopping_the_console_finishes_the_row_under_way(own_console, hand):
    console = own_console
    console.till.will("stall-after", "A")
    run = console.start("A", "B", yes=True)
    wait_until(lambda: console.till.booked)
    console.process.send_signal(signal.SIGTERM)
    wait_until(lambda: not (console.home / "console.url").exists())
    console.till.will("release", "A")
    assert console.process.wait(90) == 0
    assert (hand.show(run).status, counted(hand.show(run))) == ("interrupted", {"done": 1, "pending": 1})
