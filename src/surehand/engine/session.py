"""A live session: steps that come one call at a time, through the same path as a flow's."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from surehand.core.actions.screen import Expect
from surehand.core.deadline import Deadline
from surehand.core.errors import Code
from surehand.core.outcome import Fate, Outcome, RowStatus, RunStatus, Verdict
from surehand.core.snapshot import Snapshot
from surehand.engine.conditions import settled
from surehand.engine.context import RunContext
from surehand.engine.ledger import Ledger
from surehand.engine.path import Hand
from surehand.engine.signals import AwaitingHuman, RowSkipped, StepFailed
from surehand.engine.start import rules_for
from surehand.engine.task import Task
from surehand.engine.walk import Walk
from surehand.flows.loader import load_steps
from surehand.journal.records import IntentRecord

_FOR_LOADING = 2.0


class Session:
    """Open applications that steps can be performed on and that can be observed."""

    def __init__(self, run: RunContext) -> None:
        self._run = run
        self._hand = Hand(run)
        self._ledger = Ledger(run, run.journal.row(run.id, 0))
        self._calls = 0
        self._doubts: list[IntentRecord] = []
        self._turn = asyncio.Lock()
        run.writer.set_status(RunStatus.RUNNING)

    @property
    def run_id(self) -> str:
        return self._run.id

    async def act(self, steps: Mapping[str, Any] | Sequence[Any], /, **names: Any) -> list[Outcome]:
        """Performs steps in the flow syntax, and gives an outcome per action, up to the first failure.

        Pass values as `names` and use them through templates, so that they are never read as templates.
        """
        async with self._turn:
            self._calls += 1
            listed = [steps] if isinstance(steps, Mapping) else steps
            loaded = load_steps(listed, Path.cwd(), f"steps/{self._calls}")
            run = self._run
            outcomes: list[Outcome] = []
            named = rules_for(loaded, run.plan, run.settings, run.names | names)
            hosts, apps = run.rules.named_hosts | named.named_hosts, run.rules.named_apps | named.named_apps
            run.rules = replace(run.rules, named_hosts=hosts, named_apps=apps)

            async def keep(task: Task, outcome: Outcome) -> None:
                outcomes.append(outcome)

            try:
                await self._hand.surfaces.hold_writes(run.rules.author == "model")
                await Walk(run, self._hand, self._ledger, run.names | names, after=keep).steps(loaded)
            except StepFailed as failed:
                outcomes += [] if failed.outcome in outcomes[-1:] else [failed.outcome]
                if failed.outcome.code is Code.CRASHED:
                    await self._hand.surfaces.close()
            except AwaitingHuman as halt:
                fix = f'Start the session with an approver, or with "wait" and "surehand approve {run.id}".'
                outcomes.append(
                    Outcome(Verdict.FAILED, f"Nobody approved {halt.question.control}.", Code.DENIED, fix)
                )
            except RowSkipped as halt:
                outcomes.append(Outcome(Verdict.SKIPPED, str(halt)))
            finally:
                # The caller has been told of any doubt; it must not disable `on_error` in later calls.
                self._doubts += self._ledger.with_fate(Fate.OPEN)
                self._ledger.sent = {
                    key: one for key, one in self._ledger.sent.items() if one.fate is not Fate.OPEN
                }
                run.writer.flush()
            return outcomes

    async def observe(self) -> Snapshot:
        """All that is on the screen, with secrets masked. `find` and `paged` cut it down."""
        async with self._turn:
            surface = await self._hand.surfaces.for_action(Expect)
            async with Deadline(self._run.settings.timeout).enforced():
                await settled(surface, Deadline(_FOR_LOADING))
                return (await surface.observe()).redacted(self._run.redactor)

    async def picture(self) -> bytes | None:
        """A PNG of the screen, with secrets masked."""
        async with self._turn, Deadline(self._run.settings.timeout).enforced():
            return await (await self._hand.surfaces.for_action(Expect)).picture()

    async def close(self) -> None:
        await self._hand.surfaces.close()
        doubts = ", ".join(one.label for one in self._doubts)
        status, message = (
            (RowStatus.IN_DOUBT, f"May have taken effect: {doubts}.") if doubts else (RowStatus.DONE, "")
        )
        self._run.writer.finish(replace(self._ledger.row, status=status, message=message))
        self._run.writer.set_status(RunStatus(status.value))
