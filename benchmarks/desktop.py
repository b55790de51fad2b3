"""The desktop driver on Linux: what a snapshot and a fill cost, and how often a "usable" control really is.

    python -m benchmarks.desktop [--rounds 15]

It needs scripts/packages/desktop.txt, and Debian's mousepad, galculator, featherpad, geany and keepassxc.

A control counts as usable where `elements` calls it neither disabled, covered nor out of view. The judge uses
none of the driver's checks. In Pillow's screenshot, something must be drawn in its bounds or, for an empty
field, appear there. Then xdotool presses the button at its centre, and the control must answer: its pixels
change, or it has the focus or the selection. The button is released off the window, so nothing is set off.
"""

import argparse
import asyncio
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import xa11y
from PIL import ImageChops, ImageGrab

from tests.apps.desktop.bench import bench_session
from tests.apps.desktop.display import private_display

PROGRAMS = ["mousepad", "galculator", "featherpad", "geany", "keepassxc"]
AWAY = "1900", "800"


def count(tree):
    return 1 + sum(map(count, tree["children"]))


async def timed(awaitable):
    start = time.perf_counter()
    await awaitable
    return (time.perf_counter() - start) * 1000


async def speed(bench, rounds):
    await bench.launch("gtk_wide")
    program = xa11y.App.by_pid(bench.window["pid"])
    bare, ours, first, later = [], [], [], []
    for number in range(rounds):
        bare.append(await timed(asyncio.to_thread(program.tree)))
        ours.append(await timed(bench.observe()))
        # Any step but a fill has the next fill read the whole tree.
        await bench.do({"windows": None})
        for place, times in enumerate((first, later, later, later)):
            field = (4 * number + place) % 148
            times.append(await timed(bench.do({"fill": f"Field {field}", "value": f"张三 {number}"})))
    nodes = count(program.tree())
    print("| Measure | Median | Target |\n|---|---|---|")
    print(f"| xa11y's bare tree read, {nodes} nodes | {median(bare):.0f} ms | |")
    ratio = median(one / other for one, other in zip(ours, bare, strict=True))
    print(
        f"| Cross-checked snapshot of the same | {median(ours):.0f} ms, {ratio:.2f} of that | 0.5 of that |"
    )
    print(f"| Verified fill in that window, after another fill | {median(later):.0f} ms | 150 ms |")
    print(f"| Verified fill in that window, after any other step | {median(first):.0f} ms | 150 ms |")
    await bench.do({"close": None})
    for name in ("gtk_form", "qt_form"):
        await bench.launch(name)
        fills = []
        for number in range(rounds):
            await bench.do({"windows": None})
            fills.append(await timed(bench.do({"fill": "City", "value": f"张三 {number}"})))
        print(f"| Verified fill in {name}, after any other step | {median(fills):.0f} ms | 150 ms |")
        await bench.do({"close": None})


def shot(display, box):
    return ImageGrab.grab(box, xdisplay=display.variables["DISPLAY"]).convert("RGB")


async def answers(bench, display, control, box):
    """Whether the control is drawn, and reacts to a press at its centre."""
    before, reacted = shot(display, box), False
    centre = str((box[0] + box[2]) // 2), str((box[1] + box[3]) // 2)
    # A tab that is dragged comes off.
    display.run("xdotool", "mousemove", *centre, "click" if control["role"] == "tab" else "mousedown", "1")
    give_up = time.monotonic() + 2
    while not reacted and time.monotonic() < give_up:
        reacted = ImageChops.difference(before, shot(display, box)).getbbox() is not None
    display.run("xdotool", "mousemove", *AWAY, "mouseup", "1")
    await asyncio.sleep(0.3)
    if control["role"] in ("menuitem", "combobox", "button"):
        # A click outside closes a menu that has stayed open.
        display.run("xdotool", "click", "1")
        await asyncio.sleep(0.2)
    drawn = len(before.getcolors(1 << 24)) > 1 or (reacted and control["role"] in ("textbox", "cell"))
    if not reacted:
        now = await bench.observe()
        states = next((one.states for one in now.elements if one.ref == control["ref"]), ())
        reacted = now.focus == control["ref"] or "selected" in states
    return drawn and reacted


async def truthfulness(bench, display):
    print("\n| Program | Usable controls | Drawn and hit | Missed |\n|---|---|---|---|")
    total = good = 0
    for program in PROGRAMS:
        await bench.do({"launch": program})
        await asyncio.sleep(3)
        controls = await bench.do({"elements": 500})
        [window] = [one for one in await bench.do({"windows": None}) if one["foreground"]]
        usable = [one for one in controls if not {"disabled", "covered", "offscreen"} & set(one["states"])]
        missed = []
        # A tab changes what the rest of the window shows.
        for control in sorted(usable, key=lambda one: one["role"] == "tab"):
            x, y, width, height = control["bounds"]
            x, y = x + window["bounds"][0], y + window["bounds"][1]
            if not await answers(bench, display, control, (x, y, x + width, y + height)):
                missed.append(f"{control['role']} {control['name']}")
        print(
            f"| {program} | {len(usable)} | {len(usable) - len(missed)} | {', '.join(missed)} |", flush=True
        )
        total, good = total + len(usable), good + len(usable) - len(missed)
        os.kill(window["pid"], 9)
    print(f"| All | {total} | {good / total:.1%} | Target: 98% |")


async def main(rounds):
    with tempfile.TemporaryDirectory() as folder, private_display() as display, display.current():
        # KeePassXC would ask whether it may look for updates.
        (settings := display.home / ".config" / "keepassxc").mkdir(parents=True)
        (settings / "keepassxc.ini").write_text(
            "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n"
        )
        async with bench_session(Path(folder) / "log", home=folder) as bench:
            if rounds:
                await speed(bench, rounds)
            await truthfulness(bench, display)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    asyncio.run(main(parser.parse_args().rounds))
