"""A live session: steps that come one call at a time, through the same path as a flow's."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from surehand.core.actions.screen import Expect
from surehand.core.deadline import Deadline
from surehand.core.errors import Code, Failure
from surehand.core.outcome import IntentStatus, Outcome, RowStatus, RunStatus, Verdict
from surehand.core.snapshot import Snapshot
from surehand.core.step import Step
from surehand.core.trail import Performed
from surehand.engine.conditions import FOR_LOADING, settled_snapshot
from surehand.engine.context import RunContext
from surehand.engine.executor import StepExecutor
from surehand.engine.interpreter import Extensions, Interpreter
from surehand.engine.ledger import Ledger
from surehand.engine.signals import AwaitingHuman, Interrupted, RowSkipped, StepFailed
from surehand.engine.start import rules_for
from surehand.engine.task import Task
from surehand.engine.trail import Trail
from surehand.flows.loader import load_steps
from surehand.journal.records import IntentRecord
from surehand.policy.includes import refuse_includes


@dataclass(frozen=True)
class Report:
    """What became of one action."""

    # Its step, counted from 1 over the whole session.
    number: int
    # The action as a person would say it.
    label: str
    outcome: Outcome


class Session:
    """Open applications that steps can be performed on and that can be observed."""

    def __init__(self, run: RunContext, extensions: Extensions) -> None:
        self._run, self._assistant = run, extensions.assistant
        self._executor = StepExecutor(run, extensions.hooks)
        self._ledger = Ledger(run, run.journal.row(run.id, 0))
        self._calls = self.steps_given = 0
        self._doubts: list[IntentRecord] = []
        self._turn = asyncio.Lock()
        self._trail: Trail | None = None
        self._stopping = False
        run.writer.set_status(RunStatus.RUNNING)

    @property
    def run_id(self) -> str:
        return self._run.id

    @property
    def is_open(self) -> bool:
        """Whether there is a page or a window to observe."""
        return self._executor.surfaces.screen is not None

    @property
    def place(self) -> str:
        screen = self._executor.surfaces.screen
        return self._run.redactor.text(screen.place) if screen else ""

    @property
    def is_sending(self) -> bool:
        """Whether something may be on its way out, so that to cancel the call would leave it in doubt."""
        return bool(self._ledger.with_status(IntentStatus.OPEN))

    def keep_trail(self) -> list[Performed]:
        """Gives a list that grows with each step that takes effect from now on, to write a flow from."""
        self._trail = Trail(self._run, self._executor.surfaces)
        return self._trail.performed

    async def act(self, steps: Mapping[str, Any] | Sequence[Any], /, **names: Any) -> list[Outcome]:
        """Performs steps in the flow syntax, and gives an outcome per action, up to the first failure.

        Pass values as `names` and use them through templates, so that they are never read as templates.
        """
        reports: list[Report] = []
        await self.perform([steps] if isinstance(steps, Mapping) else steps, names, reports.append)
        return [report.outcome for report in reports]

    async def perform(
        self,
        steps: Sequence[Any],
        names: Mapping[str, Any],
        tell: Callable[[Report], None],
        folder: Path | None = None,
    ) -> int:
        """As `act`, but tells of each action as it ends. Relative paths start at `folder`.

        Gives the number of steps that were not completed.
        """
        async with self._turn:
            run, self._stopping = self._run, False
            self._calls += 1
            if run.policy.rules.author == "model":
                refuse_includes(steps)
            loaded = load_steps(steps, folder or Path.cwd(), f"steps/{self._calls}")
            named = rules_for(loaded, run.plan, run.settings, {**run.names, **names})
            run.policy.allow(named.named_hosts, named.named_apps)
            try:
                await self._executor.surfaces.hold_writes(run.policy.rules.author == "model")
                while loaded and not self._stopping and await self._step(loaded[0], names, tell):
                    del loaded[0]
                return len(loaded)
            finally:
                # The caller has been told of any doubt; it must not disable `on_error` in later calls.
                self._doubts += self._ledger.commits.set_aside_doubts()
                run.writer.flush()

    def stop(self) -> None:
        """Has the call under way start no further action."""
        self._stopping = True

    async def _step(self, step: Step, names: Mapping[str, Any], tell: Callable[[Report], None]) -> bool:
        """Says whether the next step may follow."""
        self.steps_given += 1
        run, trail = self._run, self._trail
        told: list[Outcome] = []

        def report(label: str, outcome: Outcome) -> None:
            told.append(outcome)
            tell(Report(self.steps_given, run.redactor.text(label), outcome))

        async def after(task: Task, outcome: Outcome) -> None:
            report(task.label, outcome)
            if trail:
                trail.note(task, outcome)
            if self._stopping and outcome.ok:
                raise Interrupted

        whole = False
        if trail:
            await trail.begin(step, {**run.names, **self._ledger.names, **names})
        try:
            outer = {**run.names, **names}
            await Interpreter(run, self._executor, self._assistant, self._ledger, outer, after=after).steps(
                [step]
            )
            whole = True
        except StepFailed as failed:
            if failed.outcome not in told[-1:]:
                report(step.action.verb, failed.outcome)
            if failed.outcome.code is Code.CRASHED:
                await self._executor.surfaces.close()
        except AwaitingHuman as halt:
            # The step has ended, so a later approval must not find its question.
            run.journal.approvals.spend(run.id, 0)
            how = f'Start the session with an approver, or with "wait" and "surehand approve {run.id}".'
            fix = "" if run.questions.approver else how
            message = f"Nobody approved {halt.question.control}."
            report(step.action.verb, Outcome(Verdict.FAILED, message, Code.DENIED, fix))
        except RowSkipped as halt:
            report(step.action.verb, Outcome(Verdict.SKIPPED, str(halt)))
        except Interrupted:
            report(step.action.verb, Outcome(Verdict.SKIPPED, "The steps were stopped here."))
        if trail:
            await trail.end(step, self.steps_given, names, whole=whole)
        return whole

    async def observe(self) -> Snapshot:
        """All that is on the screen, with secrets masked. `find` and `paged` cut it down."""
        async with self._turn:
            surface = await self._executor.surfaces.for_action(Expect)
            async with Deadline(self._run.settings.timeout).enforced():
                return await settled_snapshot(surface, self._run.redactor)

    async def glance(self) -> Snapshot | None:
        """As `observe`, even while a step waits for a person; None where nothing can be seen just now."""
        if surface := self._executor.surfaces.screen:
            busy = self._turn.locked()
            with suppress(Failure, TimeoutError):
                async with asyncio.timeout(FOR_LOADING if busy else self._run.settings.timeout):
                    return await settled_snapshot(surface, self._run.redactor, 0 if busy else FOR_LOADING)
        return None

    async def picture(self) -> bytes | None:
        """A PNG of the screen, with secrets masked."""
        async with self._turn, Deadline(self._run.settings.timeout).enforced():
            return await (await self._executor.surfaces.for_action(Expect)).picture()

    async def close(self) -> None:
        await self._executor.surfaces.close()
        doubts = ", ".join(one.label for one in self._doubts)
        status, message = (
            (RowStatus.IN_DOUBT, f"May have taken effect: {doubts}.") if doubts else (RowStatus.DONE, "")
        )
        # Its page is gone, so nothing is left to approve.
        self._run.journal.approvals.spend(self.run_id, 0)
        self._run.writer.finish(replace(self._ledger.row, status=status, message=message))
        self._run.writer.set_status(RunStatus(status.value))
