"""The smallest application that has records: a file of codes, reached with `call`."""

import csv
import shutil
import time
from pathlib import Path
from textwrap import dedent

from surehand import Surehand

BOOK = """
key: "{{ row.Code }}"
steps:
  - call: app.py:check
    args: ["{{ row.Code }}"]
  - call: app.py:book
    args: {code: "{{ row.Code }}"}
    commit: true
    save_as: number
"""
VERIFY = """
verify:
  - call: app.py:find
    args: ["{{ row.Code }}"]
    timeout: 0.6
"""


def wait_until(condition, seconds=90):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return found


def counted(result):
    counts = result["counts"] if isinstance(result, dict) else result.counts
    return {status: count for status, count in counts.items() if count}


class Till:
    def __init__(self, folder):
        self.folder = folder
        shutil.copy(Path(__file__).with_name("app.py"), folder)

    @property
    def booked(self):
        """Every code that was booked, in order, as often as it was."""
        file = self.folder / "booked.txt"
        return file.read_text("utf-8").splitlines() if file.exists() else []

    def will(self, what, code):
        """Has the till misbehave once for a code; `app.py` has the ways."""
        (self.folder / f"{what}-{code}").touch()

    def flow(self, text=BOOK, name="book.yaml"):
        (self.folder / name).write_text(dedent(text), "utf-8")
        return self.folder / name

    def sheet(self, *rows, name="rows.csv"):
        """Each row is a code, or a map from column to value."""
        rows = [row if isinstance(row, dict) else {"Code": row} for row in rows]
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        return self.folder / name

    def run(self, text=BOOK, *rows, approver=None, yes=True, **options):
        with Surehand(approver=approver) as hand:
            return hand.run(self.flow(text), rows=self.sheet(*rows) if rows else None, yes=yes, **options)
