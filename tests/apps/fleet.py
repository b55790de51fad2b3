"""Workers in processes of their own, each with its own home as on its own machine, and a site to work on."""

import secrets
import signal
from pathlib import Path

import psutil

from tests.apps.site import Reply

FLOW = """
name: enter
key: "{{ row.Code }}"
setup:
  - navigate: "{{ site }}/form"
steps:
  - fill: Code
    value: "{{ row.Code }}"
  - click: Save
    expect: Saved
"""
VERIFY = """
verify:
  - request: "{{ site }}/find?code={{ row.Code }}"
    save_as: found
  - expect: "{{ found.count > 0 }}"
    timeout: 2
"""
_FORM = """<label>Code <input id=c></label><output id=o></output>
<button onclick="o.textContent = ''; post([c.value]).then(() => o.textContent = 'Saved')">Save</button>"""


class Fleet:
    def __init__(self, cli, folder, database, temporal, site):
        self.cli, self.folder, self.site = cli, Path(folder), site
        self.queue, self.workers, self.delay = f"browser-{secrets.token_hex(3)}", {}, 0
        self.env = {"SUREHAND_DATABASE_URL": database, "SUREHAND_TEMPORAL_ADDRESS": temporal.address}
        self.env["SUREHAND_WORKER_TIMEOUT"] = "6"
        site.page(_FORM, "/form")
        site.route("/save", lambda request: Reply({}, delay=self.delay))
        site.route("/find", lambda request: {"count": self.saved.count(request.query["code"])})

    @property
    def saved(self):
        return [code for [code] in self.site.saved]

    def on(self, machine):
        return self.env | {"SUREHAND_HOME": str(self.folder / machine)}

    def start(self, machine, *options, **settings):
        with (self.folder / f"{machine}.log").open("a") as log:
            line = ("worker", "--queue", self.queue, *options)
            self.workers[machine] = self.cli.start(*line, env=self.on(machine) | settings, stderr=log)
        return self.workers[machine]

    def ready(self):
        for machine, worker in self.workers.items():
            assert "takes rows" in worker.stdout.readline(), (self.folder / f"{machine}.log").read_text()

    def kill_and_restart(self, machine):
        self.cli.kill(self.workers[machine])
        self.start(machine)

    def freeze(self, machine, *, frozen=True):
        worker = psutil.Process(self.workers[machine].pid)
        for process in (worker, *worker.children(recursive=True)):
            process.send_signal(signal.SIGSTOP if frozen else signal.SIGCONT)

    def command(self, codes, *options, flow=FLOW):
        (self.folder / "flow.yaml").write_text(flow)
        (self.folder / "rows.csv").write_text("\n".join(["Code", *codes]))
        sheet = ("--rows", self.folder / "rows.csv", "--var", f"site={self.site.url}")
        return (
            "run",
            self.folder / "flow.yaml",
            *sheet,
            "--cluster",
            "--queue",
            self.queue,
            "--json",
            *options,
        )

    def ask(self, *arguments):
        """A command on a machine that is no worker."""
        return self.cli(*arguments, env=self.on("desk"))

    def finish(self, result):
        """Does what the messages tell a person to, until no row is left."""
        for _ in range(3):
            if result["status"] == "done":
                break
            result = self.ask("resume", result["run_id"], "--retry-failed", "--json").json
        return result
