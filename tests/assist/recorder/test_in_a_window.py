"""xdotool is the person: it moves the real pointer and presses real keys, at a person's pace."""

import sys
import time
from pathlib import Path

import pytest

from surehand.api.recorder import recording
from surehand.core.settings import load_settings
from surehand.drivers.desktop.input.input_hook import InputEvent
from tests.apps.assisted import write
from tests.apps.desktop import books
from tests.apps.desktop.bench import SECRET, bench_session

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The virtual screen is Linux's")
HEADER = "Name,City,Tier,Active,Delivery\n"


@pytest.mark.long
async def test_a_gtk_form_is_recorded_and_replays_on_other_rows(display, cli, tmp_path):
    async with bench_session(tmp_path / "received.jsonl") as bench:
        await bench.launch("gtk_form")
        places = {}
        for name in ("Name", "Password", "Tier", "Active", "Courier", "Save"):
            x, y, width, height = await bench.do({"read": name, "attribute": "bounds"})
            places[name] = [
                bench.window["bounds"][0] + x + width // 2,
                bench.window["bounds"][1] + y + height // 2,
            ]

    def person(*words):
        display.run("xdotool", *map(str, words))
        time.sleep(0.7)

    first = write("first.csv", HEADER + f"Ada,Oslo,{books.TIERS[1]},yes,Courier\n")
    recorder = cli.start("record", "--window", books.TITLE, "--rows", first, "--save", "flow.yaml")
    assert "Do the task once" in recorder.stdout.readline()
    person("mousemove", *places["Name"], "click", 1)
    person("type", "Adx")
    person("key", "BackSpace", "a", "Tab")
    person("type", "Oslo")
    person("mousemove", *places["Password"], "click", 1)
    person("type", "hunter2")
    person("mousemove", *places["Tier"], "click", 1)
    person("key", "Down", "Return")
    for name in ("Active", "Courier", "Save"):
        person("mousemove", *places[name], "click", 1)
    bench.last("save")
    time.sleep(1.5)
    ended = cli.finish(recorder, "\n")
    assert Path("flow.yaml").exists(), ended.text
    text = Path("flow.yaml").read_text("utf-8")
    assert (ended.code, "hunter2" in text + ended.text, text.count("click:")) == (0, False, 1), ended.text
    assert "fill: Delivery" in text
    others = write(
        "others.csv", HEADER + f"张三,北京,{books.TIERS[2]},no,Ship\nBob,Rome,{books.TIERS[0]},yes,Courier\n"
    )
    ran = cli(
        "run", "flow.yaml", "--rows", others, "--yes", "--json", env={"SUREHAND_SECRET_PASSWORD": SECRET}
    )
    assert ran.json["counts"]["done"] == 2, ran.text
    assert [
        [one[name] for name in (*HEADER.strip().split(","), "Password")] for one in bench.received("save")
    ] == [
        ["Ada", "Oslo", books.TIERS[1], True, "Courier", "hunter2"],
        ["张三", "北京", books.TIERS[2], False, "Ship", SECRET],
        ["Bob", "Rome", books.TIERS[0], True, "Courier", SECRET],
    ]


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_a_window_with_no_tree_is_recorded_by_its_pixels(display, cli, tmp_path):
    async with bench_session(tmp_path / "received.jsonl") as bench:
        await bench.launch("tk_form")
        left, top = bench.window["bounds"][:2]
        boxes = {one["name"]: one["bounds"] for one in await bench.do({"elements": 50})}

    def person(*words):
        display.run("xdotool", *map(str, words))
        time.sleep(0.7)

    def click(name):
        x, y, width, height = boxes[name]
        person("mousemove", left + x + width // 2, top + y + height // 2, "click", 1)

    first = write("first.csv", "Name,City,Active\nMaria,Bergen,yes\n")
    recorder = cli.start("record", "--window", books.TITLE, "--rows", first, "--save", "flow.yaml")
    assert "Do the task once" in recorder.stdout.readline()
    click("Name")
    person("type", "Maria")
    person("key", "Tab")
    person("type", "Bergen")
    click("Active")
    click("Save")
    bench.last("save")
    ended = cli.finish(recorder, "\n")
    assert Path("flow.yaml").exists(), ended.text
    text = Path("flow.yaml").read_text("utf-8")
    assert ended.code == 0, ended.text
    assert all(part in text for part in ("row.Name", "row.City", "row.Active", "click: Save")), text


@pytest.mark.long
async def test_a_click_on_a_box_that_is_heard_after_its_effect_was_seen_is_recorded(display, tmp_path):
    async with bench_session(tmp_path / "received.jsonl") as bench:
        await bench.launch("gtk_form")
        x, y, width, height = await bench.do({"read": "Active", "attribute": "bounds"})
        left, top = bench.window["bounds"][:2]
        await bench.do({"fill": "Active", "value": True})
    async with recording(load_settings(), window=books.TITLE) as recorded:
        recorded.watcher.on_input(InputEvent("left", (left + x + width // 2, top + y + height // 2)))
    assert [(one.argument, one.options) for one in recorded.watcher.gestures[1:]] == [
        ("Active", {"value": True})
    ]
