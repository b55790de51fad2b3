import json
import socket
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import openpyxl
import pytest

from scripts.bootstrap import uv
from surehand.demo.records import PASSWORD
from surehand.demo.workbook import ROWS
from tests.apps.terminal import Screen

FOLDER = Path("surehand-demo")


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def customers(port):
    return json.loads((FOLDER / f".records-{port}.json").read_text("utf-8"))["customers"]


def test_the_built_wheel_shows_an_honest_failure_and_a_second_run_sends_only_that_row(cli, port):
    subprocess.run([uv(), "build", "-q", "--wheel", "-o", "dist", Path(__file__).parents[2]], check=True)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    first = cli("demo", "--port", port, "--json", env={"PYTHONPATH": str(Path("installed").resolve())})
    assert (first.code, first.json["counts"]["done"]) == (0, 7), first.text
    (error,) = first.json["errors"]
    assert (error["row"], "needs the finance team's approval" in error["message"]) == (6, True)
    assert PASSWORD not in first.text
    results = list(openpyxl.load_workbook(FOLDER / "results.xlsx").active.values)
    assert [line[7] for line in results[1:]] == ["done"] * 4 + ["failed"] + ["done"] * 3
    assert results[1][9] == "C-1001"

    workbook = openpyxl.load_workbook(FOLDER / "customers.xlsx")
    workbook.active["F6"] = 60000
    workbook.save(FOLDER / "customers.xlsx")
    second = cli("demo", "--port", port, "--json")
    assert (second.code, second.json["counts"]["done"], second.json["counts"]["skipped"]) == (0, 1, 7)
    assert sorted(list(one.values())[:7] for one in customers(port)) == [
        [*row[:4], str(row[4]), str(row[5]).replace("6000000", "60000"), "on" * (row[6] in ("是", "yes"))]
        for row in ROWS
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals.")
@pytest.mark.long
def test_in_a_terminal_nothing_is_saved_until_the_person_agrees(cli, port):
    FOLDER.mkdir()
    workbook = openpyxl.Workbook()
    for line in (["Code", "Company", "Email", "Tier", "Joined", "Credit limit", "Active"], *ROWS[:2]):
        workbook.active.append(line)
    workbook.save(FOLDER / "customers.xlsx")
    with closing(Screen(cli, ["demo", "--port", port])) as screen:
        screen.expect(ROWS[0][1])
        screen.expect("Go ahead?")
        assert not list(FOLDER.glob(".records-*"))
        screen.type("a\n")
        assert (screen.exit_code(), len(customers(port))) == (0, 2)


def test_serve_starts_the_application_behind_its_sign_in(cli, port):
    process = cli.start("demo", "--serve", "--port", port)
    assert f"http://127.0.0.1:{port}" in process.stdout.readline()
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/customers") as page:
        assert page.url.endswith("/login")
    taken = cli("demo", "--port", port)
    assert (taken.code, "--port" in taken.err) == (2, True)
