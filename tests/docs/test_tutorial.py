"""The tutorial, followed to the letter in a terminal. Only the port differs."""

import csv
import signal
from pathlib import Path

import httpx
import openpyxl
import pytest

from tests.apps.assisted import write
from tests.docs.manual import blocks, commands


@pytest.mark.long
def test_the_tutorial(cli, terminal):
    serve, fill, again, check, run, runs, report = commands("tutorial")
    server = cli.start(*serve)
    url = server.stdout.readline().split()[-1]

    def here(text):
        return text.replace("http://127.0.0.1:8765", url)

    names = (".env", "sign_in.yaml", "new.csv", "numbers.yaml")
    for name, text in zip(names, blocks("tutorial", "text", "yaml"), strict=True):
        write(name, here(text))
    screen = terminal(*map(here, fill))
    screen.expect("[y]")
    screen.type("y\n")
    assert screen.exit_code() == 1, screen.text
    results = list(openpyxl.load_workbook("results.xlsx").active.values)
    assert [row[5] for row in results[1:]] == ["done", "failed", "done"]
    assert "needs the finance team's approval" in results[2][6]

    write("new.csv", Path("new.csv").read_text("utf-8").replace("9000000", "90000"))
    assert "1 done, 2 skipped" in cli(*again).out
    assert [cli(*line).code for line in (check, run, runs, report)] == [0] * 4
    with open("numbers.csv", encoding="utf-8-sig") as numbers:
        assert [row["Number"] for row in csv.DictReader(numbers)] == ["C-1001", "C-1003", "C-1002"]
    assert "Blue Fjord" in Path("report.html").read_text("utf-8")
    assert httpx.get(f"{url}/login").is_success
    server.send_signal(signal.SIGINT)
    assert server.wait() == 0
