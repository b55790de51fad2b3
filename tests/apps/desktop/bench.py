"""A live session on a test program, judged by what that program has received."""

import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from surehand import Answer, AsyncSurehand
from tests.apps.desktop.display import until

APPS = Path(__file__).parent
SECRET = "tr0ub4dor {&} 密码"
# GTK and Tk come with the system's Python.
_PYTHONS = {"gtk": "/usr/bin/python3", "tk": "/usr/bin/python3"}
# What has each toolkit draw at twice the size.
DOUBLED = {"GDK_SCALE": "2", "QT_SCALE_FACTOR": "2", "FORM_SCALE": "2"}


def launching(name, log):
    """The step that starts a test program, such as `gtk_form`."""
    python = _PYTHONS.get(name.partition("_")[0], sys.executable)
    return {"launch": python, "args": [str(APPS / f"{name}.py"), str(log)]}


def read_log(log, event=None):
    lines = log.read_text("utf-8").splitlines() if log.exists() else []
    return [entry for entry in map(json.loads, lines) if event in (None, entry["event"])]


class Bench:
    """Its person says yes, unless `approves` is turned off."""

    def __init__(self, log):
        self.log, self.session, self.window = log, None, None
        self.approves, self.asked = True, []

    async def ask(self, question):
        self.asked.append(question)
        return Answer(self.approves, by="tester")

    async def launch(self, name):
        self.window = await self.do(launching(name, self.log))

    def received(self, event=None):
        return read_log(self.log, event)

    def last(self, event):
        return until(lambda: self.received(event), f"the program to record {event}")[-1]

    async def attempt(self, *steps, **names):
        """The last outcome."""
        return (await self.session.act(steps, **names))[-1]

    async def do(self, *steps, **names):
        """The last value, of steps that must all be verified."""
        outcomes = await self.session.act(steps, **names)
        assert {one.verdict for one in outcomes} == {"verified"}, [str(one) for one in outcomes]
        return outcomes[-1].value

    async def fails(self, step, **names):
        """The outcome of a step that must fail. What it waits for in vain is not waited for long."""
        outcome = await self.attempt({"timeout": 0.3} | step, **names)
        assert outcome.verdict == "failed", outcome
        return outcome

    async def observe(self):
        return await self.session.observe()


@asynccontextmanager
async def bench_session(log, *, yes=False, author="person", **settings):
    bench = Bench(log)
    async with (
        AsyncSurehand(approver=bench.ask, secrets={"PASSWORD": SECRET}, **{"timeout": 30} | settings) as hand,
        hand.session(yes=yes, author=author) as bench.session,
    ):
        yield bench
