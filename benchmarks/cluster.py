"""Workers, Temporal and PostgreSQL on one machine: python -m benchmarks.cluster [mishaps] [speed]"""

import os
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.apps.fleet import FLOW, VERIFY, Fleet
from tests.apps.servers import Postgres, Temporal
from tests.apps.site import Site
from tests.apps.till import counted, wait_until
from tests.conftest import Command


@contextmanager
def fleet_of(machines, postgres, temporal):
    with TemporaryDirectory() as folder, closing(Command()) as cli, Site() as site:
        fleet = Fleet(cli, folder, postgres.new_database(), temporal, site)
        for machine in machines:
            fleet.start(machine)
        fleet.ready()
        yield fleet


def mishaps(postgres, temporal):
    codes = [f"K{number}" for number in range(1000)]
    with fleet_of("abc", postgres, temporal) as fleet, open(Path(fleet.folder, "run.log"), "w") as log:
        fleet.delay = 0.1
        run = fleet.cli.start(
            *fleet.command(codes, "--yes", flow=FLOW + VERIFY), env=fleet.on("desk"), stderr=log
        )
        plan = {at: lambda at=at: fleet.kill_and_restart("ac"[at // 100 % 2]) for at in range(50, 1000, 100)}
        plan[200], plan[400] = lambda: fleet.freeze("b"), lambda: fleet.freeze("b", frozen=False)
        plan[500] = lambda: (postgres.stop(), postgres.start())
        plan[700] = lambda: (temporal.stop(), temporal.start())
        for at in sorted(plan):
            wait_until(lambda at=at: len(fleet.site.requests) >= at and len(fleet.saved) >= at, 600)
            plan[at]()
        first = fleet.cli.finish(run).json
        last, saved = fleet.finish(first), Counter(fleet.saved)
        takeovers = fleet.ask("audit").out.count('"takeover"')
        yield "10 kills, a freeze, and a restart of each server", f"{takeovers} rows taken over"
        yield "Rows at its end; after `resume --retry-failed`", f"{counted(first)}; {counted(last)}"
        twice, lost = sum(count > 1 for count in saved.values()), len(set(codes) - set(saved))
        yield "Rows saved twice; lost", f"{twice}; {lost}"


def speed(postgres, temporal):
    rates = {}
    for machines in ("a", "abc"):
        with fleet_of(machines, postgres, temporal) as fleet:
            fleet.delay, codes = 1, [f"K{number}" for number in range(24 * len(machines))]
            run = fleet.cli.start(*fleet.command(codes, "--yes"), env=fleet.on("desk"))
            # From when every browser is up.
            wait_until(lambda fleet=fleet, codes=codes: len(fleet.saved) >= len(codes) // 6)
            start = time.monotonic()
            wait_until(lambda fleet=fleet, codes=codes: len(fleet.saved) == len(codes), 300)
            rates[machines] = len(codes) * 5 / 6 / (time.monotonic() - start)
            assert fleet.cli.finish(run).code == 0
    figures = f"{rates['abc'] / rates['a']:.2f} ({rates['abc']:.2f} and {rates['a']:.2f} rows/s)"
    yield "3 workers against 1, 1 s a save", figures


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    print("| What | Measured |\n|---|---|")
    with Postgres() as database, Temporal() as server:
        for part in sys.argv[1:] or ("mishaps", "speed"):
            for what, figure in {"mishaps": mishaps, "speed": speed}[part](database, server):
                print(f"| {what} | {figure} |", flush=True)
