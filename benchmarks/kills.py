"""Kills runs with `kill -9` at random moments, resumes them, and counts what a Django admin received.

    python -m benchmarks.kills [--kills 200] [--seed 1]

Each round enters one sheet, and is killed again and again until a last resume finishes it. Rounds take
turns with and without `verify:`, and with one page or three. A kill takes either the whole process tree,
as a power cut does, or only Python, which leaves the browser to finish what it had begun.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import median

import psutil

from surehand import Surehand
from tests.apps.django_admin import HERE, PASSWORD, DjangoAdmin, sheets

KILLS_PER_ROUND = 25
MOMENTS = {"in a row": 12, "while starting": 2, "save arriving": 2, "save stored": 2, "save lost": 2}


class Round:
    def __init__(self, django, folder, rng, *, rows, verify, parallel=1):
        self.django, self.rng = django, rng
        self.rows = sheets.customers(rows)
        self.hand = Surehand(home=folder / "home", secrets={"CRM": PASSWORD})
        self.tally = Counter()
        self._doubts = set()
        text = (HERE / "customers.yaml").read_text("utf-8")
        # An absent record is looked for until the deadline; this server needs no ten seconds for that.
        text = text + "    timeout: 2\n" if verify else text.partition("verify:")[0]
        (folder / "flow.yaml").write_text(text, "utf-8")
        sheet = sheets.write_workbook(folder / "rows.xlsx", self.rows)
        self._first = ["run", folder / "flow.yaml", "--rows", sheet, "--var", f"site={django.url}"]
        self._first += ["--parallel", str(parallel), "--yes"]
        self._environment = os.environ | {
            "SUREHAND_HOME": str(folder / "home"),
            "SUREHAND_SECRET_CRM": PASSWORD,
        }

    def kill(self, moment):
        """Starts or resumes the run, and kills it. A run that ends by itself first counts as no kill."""
        command = ["resume", "last"] if self.hand.runs() else self._first
        if moment.startswith("save"):
            self.django.hold_save(saved=moment == "save stored")
        forms = self._forms_opened()
        line = [sys.executable, "-m", "surehand", *command]
        process = psutil.Popen(
            line, env=self._environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        if moment == "while starting":
            time.sleep(self.rng.uniform(0.3, 4))
        elif moment == "in a row":
            while self._forms_opened() == forms and process.poll() is None:
                time.sleep(0.01)
            time.sleep(self.rng.uniform(0, self._row_seconds()))
        else:
            while not self.django.holds_a_save(0.2) and process.poll() is None:
                pass
        if process.poll() is None:
            _end(process, whole_tree=self.rng.random() < 0.5)
            self.tally.update(["kills", moment])
        self.django.release(lose=moment == "save lost")
        self.django.wait_until_idle()
        for run in self.hand.runs():
            self._doubts |= {error.row for error in run.errors if error.status == "in_doubt"}

    def finish(self):
        """Resumes to the end, checks the run's account against the database, and does what it asks of us."""
        result = self._resume()
        entered = set(self.django.codes())
        reported = {error.row: error.status for error in result.errors if error.row}
        for line, row in enumerate(self.rows, 2):
            there, status = row["Code"] in entered, reported.get(line, "done")
            self.tally["called done, but absent"] += status == "done" and not there
            self.tally["called failed, but there"] += status == "failed" and there
            if line in self._doubts or status != "done":
                self.tally[f"doubts {'reported' if status == 'in_doubt' else 'settled'}"] += 1
            if status == "in_doubt":
                self.hand.settle(result.run_id, line, done=there)
        self._resume(retry_failed=True)
        stored, wanted = sheets.stored(self.django), [sheets.as_stored(row) for row in self.rows]
        codes = self.django.codes()
        self.tally.update(rows=len(wanted), twice=len(codes) - len(set(codes)))
        self.tally.update(lost=sum(one not in stored for one in wanted))
        self.hand.__exit__()
        return self.tally

    def _resume(self, **options):
        result = self.hand.resume("last", **options)
        for _ in self.rows:
            # Five doubts one after another pause a run.
            result = self.hand.resume("last") if result.counts["pending"] else result
        return result

    def _row_seconds(self):
        """About as long as a row takes now, so that kills reach all its parts on a busy machine too."""
        fills = [b[2] - a[2] for a, b in pairwise(self.django.requests()) if b[0] == "POST" and a[1] == b[1]]
        return 2 * median(fills[-5:]) if fills else 1

    def _forms_opened(self):
        return sum(method == "GET" and path.endswith("/add/") for method, path, _ in self.django.requests())


def _end(process, *, whole_tree):
    children = process.children(recursive=True)
    process.kill()
    process.wait()
    if not whole_tree:
        psutil.wait_procs(children, timeout=3)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    rng, tallies, number = random.Random(given.seed), {True: Counter(), False: Counter()}, 0
    with tempfile.TemporaryDirectory() as scratch, DjangoAdmin(scratch) as django:
        while left := given.kills - sum(tally["kills"] for tally in tallies.values()):
            verify, parallel = number % 2 == 0, 3 if number % 4 > 1 else 1
            number += 1
            django.reset()
            folder = Path(tempfile.mkdtemp(dir=scratch))
            one = Round(django, folder, rng, rows=20 + 15 * parallel, verify=verify, parallel=parallel)
            for moment in rng.choices(list(MOMENTS), list(MOMENTS.values()), k=min(left, KILLS_PER_ROUND)):
                one.kill(moment)
            tallies[verify].update(one.finish() if one.hand.runs() else one.tally)
            print(f"round {number}: {dict(+one.tally)}", file=sys.stderr, flush=True)
    faults = ("twice", "lost", "called done, but absent", "called failed, but there")
    print("| | With `verify:` | Without |\n|---|---|---|")
    for name in ("kills", *MOMENTS, "rows", "doubts settled", "doubts reported", *faults):
        label = f"&emsp;{name}" if name in MOMENTS else name.capitalize()
        print(f"| {label} | {tallies[True][name]} | {tallies[False][name]} |")
    print(f"\nSeed {given.seed}; load average {psutil.getloadavg()[1]:.1f} on {os.cpu_count()} cores.")
    return any(tally[name] for tally in tallies.values() for name in faults)


if __name__ == "__main__":
    sys.exit(main())
