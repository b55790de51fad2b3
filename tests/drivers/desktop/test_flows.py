"""Whole runs against desktop programs."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from surehand import AsyncSurehand
from tests.apps.desktop.bench import launching, read_log
from tests.apps.site import Site

LOG = Path("received.jsonl")
ENTER = [
    {"fill_form": {"Name": "{{ row.Name }}", "City": "{{ row.City }}"}},
    {"click": "Save", "expect": "Saved {{ row.Name }}", "timeout": 6},
]


def write(program, *rows, steps=ENTER):
    flow = {"name": "customers", "setup": [launching(program, LOG.resolve())], "steps": steps}
    Path("flow.yaml").write_text(json.dumps(flow))
    with open("rows.csv", "w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([("Name", "City"), *rows])


async def run(**options):
    async with AsyncSurehand(timeout=30) as hand:
        return await hand.run("flow.yaml", rows="rows.csv", **{"yes": True} | options)


def saved():
    return [(one["Name"], one["City"]) for one in read_log(LOG, "save")]


def test_the_bundled_example_posts_an_order_and_reads_the_echo(display, cli):
    done = cli("run", "desktop_erp", "--yes", "--json", env={"SUREHAND_TIMEOUT": "30"})
    assert done.code == 0, done.text
    assert done.json["outputs"] == {
        "echo": "Posted SO-0001: 120 x Steel bolts M8 for 华东贸易有限公司",
        "order": "SO-0001",
    }
    book = Path("surehand-demo/orders.csv").read_text("utf-8")
    assert book == "SO-0001,华东贸易有限公司,Steel bolts M8,120,2027-03-04,yes\n"


async def test_a_web_table_goes_to_a_workbook_and_on_to_a_desktop_form(display):
    people = [("张三", "北京"), ("00420", "=1+1"), ("Zoë", "Oslo")]
    table = "<table><tr><th>Name<th>City" + "".join(f"<tr><td>{a}<td>{b}" for a, b in people) + "</table>"
    with Site() as site:
        steps = [
            {"navigate": site.page(table)},
            {"read_table": None, "save_as": "found"},
            {"write_rows": "people.xlsx", "rows": "{{ found }}"},
            {"read_rows": "people.xlsx", "save_as": "people"},
            launching("gtk_form", LOG.resolve()),
            {
                "for_each": "{{ people }}",
                "as": "one",
                "steps": json.loads(json.dumps(ENTER).replace("row.", "one.")),
            },
        ]
        Path("flow.yaml").write_text(json.dumps({"name": "across", "steps": steps}))
        async with AsyncSurehand(timeout=30) as hand:
            result = await hand.run("flow.yaml", yes=True)
    assert result.status == "done", result
    assert list(openpyxl.load_workbook("people.xlsx").active.values)[1:] == saved() == people


async def test_a_refused_row_stops_no_other_and_leaves_nothing_in_the_next(display):
    write(
        "gtk_form", ("Ann", "Oslo"), ("late", "Rome"), ("Bea", ""), ("inline", "Rome"), ("Error Ltd", "Bonn")
    )
    result = await run(parallel=3)
    assert [(error.row, error.code) for error in result.errors] == [(3, "app_error"), (5, "app_error")]
    assert saved() == [("Ann", "Oslo"), ("Bea", ""), ("Error Ltd", "Bonn")]


async def test_a_save_with_no_sign_or_a_crash_is_in_doubt_and_never_sent_again(display):
    write("qt_form", ("silent", "Oslo"), ("crash", "Rome"), ("slow", "Bonn"))
    first, second = await run(), await run()
    assert (first.counts["in_doubt"], first.counts["done"]) == (2, 1), first
    assert second.counts["done"] == 0
    assert saved() == [("silent", "Oslo"), ("crash", "Rome"), ("slow", "Bonn")]


@pytest.mark.parametrize(
    "last", [{"click": "Save"}, {"press": "Ctrl+S"}, {"press": "Enter"}, {"press": "F5"}]
)
async def test_a_dry_run_stops_before_whatever_may_save(display, last):
    write("gtk_form", ("Ann", "Oslo"), steps=[ENTER[0], last])
    result = await run(dry_run=True)
    assert (result.counts["skipped"], saved()) == (1, []), result


async def test_yes_does_not_cover_a_commit_that_only_pixels_found(display):
    write("tk_form", ("Ann", "Oslo"), steps=[{"click": "Delete all"}])
    assert (await run()).status == "awaiting_human"
    assert "Question" not in display.run("xwininfo", "-root", "-tree")


async def test_a_recipe_in_the_long_form_runs(display):
    recipe = [
        {"action": "launch", "app": "/usr/bin/python3", "args": launching("gtk_form", LOG.resolve())["args"]},
        {"action": "windows", "id": "open"},
        {"action": "focus", "title": "Customer"},
        {"action": "elements", "limit": 5, "id": "controls"},
        {"action": "fill", "name": "Name", "text": "Ann"},
        {"action": "click", "name": "Reload", "commit": False},
        {"action": "read", "limit": 50, "id": "screen"},
    ]
    Path("flow.yaml").write_text(json.dumps({"name": "old", "driver": "desktop", "steps": recipe}))
    async with AsyncSurehand(timeout=30) as hand:
        result = await hand.run("flow.yaml")
    assert result.status == "done", result
    assert [window["title"] for window in result.outputs["open"]] == ["Customer form"]
    assert [one["ref"] for one in result.outputs["controls"]] == ["e1", "e2", "e3", "e4", "e5"]
    assert "Did reload" in result.outputs["screen"]["text"]


@pytest.mark.long
def test_observe_shows_a_window_and_a_missing_desktop_or_extra_says_what_to_do(display, cli, tmp_path):
    step = launching("gtk_form", LOG)
    display.start(step["launch"], *step["args"])
    shown = cli("observe", "--window", "Customer*", env={"SUREHAND_TIMEOUT": "30"})
    assert 'textbox "Locked" = "fixed" [disabled]' in shown.out, shown.text
    headless = cli("observe", "--window", "x", env={"DISPLAY": "", "WAYLAND_DISPLAY": "wayland-0"})
    assert headless.code and "Wayland" in headless.text and "Traceback" not in headless.text
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mss'] = None")
    lacking = cli("observe", "--window", "x", env={"PYTHONPATH": str(tmp_path)})
    assert 'pip install "surehand[desktop]"' in " ".join(lacking.text.split())
