"""A real PostgreSQL and a real Temporal, on loopback, each with its data in a folder of its own."""

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from glob import glob
from pathlib import Path

import psycopg

from tests.apps.till import wait_until

_TOOLS = Path(__file__).parents[2] / ".tools" / "temporal"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class _Server:
    def __init__(self):
        # Not under pytest's folder, which the user "postgres" cannot enter.
        self.folder, self.port, self.process = Path(tempfile.mkdtemp()), free_port(), None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(**self._command(), stdout=log, stderr=log)
        wait_until(lambda: self.process.poll() is not None or self._answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()


class Postgres(_Server):
    def __init__(self):
        super().__init__()
        found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
        assert found, "PostgreSQL is not installed; on Debian, scripts/test installs it."
        self._programs = Path(found).resolve().parent
        self._as = {"user": "postgres", "cwd": self.folder} if os.geteuid() == 0 else {}
        if self._as:
            shutil.chown(self.folder, "postgres")
        options = ["-U", "surehand", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run([found, *options, self.folder / "data"], check=True, capture_output=True, **self._as)

    def _command(self):
        where = ["-D", self.folder / "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return {"args": [self._programs / "postgres", *where], **self._as}

    def _url(self, name):
        return f"postgresql://surehand@127.0.0.1:{self.port}/{name}"

    def _answers(self):
        try:
            psycopg.connect(self._url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def stop(self):
        """As a crash would: it recovers from its log at the next start."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        with psycopg.connect(self._url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {(name := f'j{secrets.token_hex(4)}')}")
        return self._url(name)


def _temporal_program():
    """conda-forge's where scripts/test could install that, and else the one that the SDK downloads."""

    async def download():
        from temporalio.testing import WorkflowEnvironment

        _TOOLS.mkdir(parents=True, exist_ok=True)
        await (await WorkflowEnvironment.start_local(download_dest_dir=str(_TOOLS))).shutdown()

    if not (found := shutil.which("temporal", path=_TOOLS / "bin") or shutil.which("temporal")):
        if not list(_TOOLS.glob("temporal-cli*")):
            asyncio.run(download())
        found = next(_TOOLS.glob("temporal-cli*"))
    return found


class Temporal(_Server):
    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def _command(self):
        options = ["--headless", "--ip", "127.0.0.1", "--port", str(self.port), "--log-level", "error"]
        line = [_temporal_program(), "server", "start-dev", *options, "--db-filename", self.folder / "db"]
        return {"args": line, "env": os.environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}}

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()
