"""Trying a flow's steps while it is being made: any of them, in any order, on screens that stay open.

They take the one path. A row that is tried has its key, so what a try sends is not sent again by a run.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from surehand.core.deadline import Deadline
from surehand.core.errors import Code, Failure, UsageError
from surehand.core.outcome import IntentStatus, Outcome, RowStatus, RunStatus, Verdict
from surehand.core.snapshot import Snapshot
from surehand.core.step import Flow, Step
from surehand.core.target import Target
from surehand.core.trail import spelled
from surehand.engine.conditions import settled_snapshot
from surehand.engine.context import RunContext
from surehand.engine.executor import StepExecutor
from surehand.engine.interpreter import Extensions, Interpreter
from surehand.engine.ledger import Ledger
from surehand.engine.run import status_from
from surehand.engine.signals import AwaitingHuman, DryRunEnd, Halt, RowSkipped, StepFailed
from surehand.engine.start import rules_for, starting_names
from surehand.engine.task import Task
from surehand.engine.trail import targets_for
from surehand.journal.records import NO_ROW, RowRecord
from surehand.journal.writer import AlreadyClaimed

# Called with a step, what one of its actions is called, and what came of that.
Tell = Callable[[Step, str, Outcome], None]


@dataclass(frozen=True)
class ScreenView:
    snapshot: Snapshot
    png: bytes | None
    # Left, top, right and bottom in the picture, by ref. Empty where the driver cannot say.
    boxes: dict[str, tuple[float, float, float, float]]


class Trial:
    def __init__(self, run: RunContext, extensions: Extensions) -> None:
        self._run, self._assistant = run, extensions.assistant
        self._executor = StepExecutor(run, extensions.hooks)
        self._setup = Ledger(run, RowRecord.of_no_row())
        self._rows: dict[int, Ledger] = {}
        # The rows for which the last step has worked.
        self._whole: set[int] = set()
        self._tries = 0
        self.is_set_up = False
        run.writer.set_status(RunStatus.RUNNING)

    @property
    def run_id(self) -> str:
        return self._run.id

    @property
    def is_stopped(self) -> bool:
        """Whether its run has been cancelled, after which no step is performed."""
        return self._run.control.should_stop()

    def names(self, line: int) -> dict[str, Any]:
        """What the steps have set and saved, with secrets masked."""
        return self._setup.stored_names() | (self._rows[line].stored_names() if line in self._rows else {})

    async def perform(self, flow: Flow, row: RowRecord, steps: Sequence[Step], tell: Tell) -> bool:
        """Performs steps of the flow as it is now, up to the first that fails. True if none did."""
        self._follow(flow)
        ledger = self._ledger_of(row)
        _refuse_a_repeat(ledger, steps)
        self._tries += 1
        try:
            for step in steps:
                in_setup = step.path.startswith("setup/")
                holds = self._run.plan.author == "model" or (self._run.plan.dry_run and not in_setup)
                await self._executor.surfaces.hold_writes(holds)
                if not await self._step(flow, step, self._setup if in_setup else ledger, tell):
                    return False
                self.is_set_up |= in_setup and step is flow.setup[-1]
                if step is flow.steps[-1] and ledger.sent:
                    self._whole.add(row.line)
            return True
        finally:
            for line in (NO_ROW, row.line):
                self._run.journal.approvals.spend(self.run_id, line)
            self._run.writer.flush()

    def _follow(self, flow: Flow) -> None:
        run = self._run
        if flow.sources == run.plan.sources:
            return
        run.writer.set_plan(replace(run.plan, sources=flow.sources))
        run.names.update(starting_names(flow, run.plan, run.secrets))
        named = rules_for(list(flow.all_steps()), run.plan, run.settings, run.names)
        run.policy.allow(named.named_hosts, named.named_apps)
        if run.keys:
            run.keys.follow(flow)
        # It is kept by position, and another step may have that now.
        for known in vars(run.history).values():
            known.clear()

    def _ledger_of(self, row: RowRecord) -> Ledger:
        ledger = self._rows.get(row.line)
        if ledger is None:
            self._run.writer.add([row], watched=False)
            ledger = self._rows[row.line] = Ledger(self._run, row)
        elif ledger.row != row and not ledger.sent:
            self._run.writer.requeue([row])
            ledger.row = row
        return ledger

    async def _step(self, flow: Flow, step: Step, ledger: Ledger, tell: Tell) -> bool:
        told: list[Outcome] = []

        async def after(task: Task, outcome: Outcome) -> None:
            told.append(outcome)
            tell(step, self._run.redactor.text(task.label), outcome)

        row = {"row": ledger.row.row.for_templates()} if ledger.row.line > 0 else {}
        outer = self._run.names | self._setup.names | row
        interpreter = Interpreter(self._run, self._executor, self._assistant, ledger, outer, flow.screens)
        # Each try has positions of its own, as each round of a loop has.
        iterations = ((step.path.partition("/")[0], self._tries),)
        try:
            await replace(interpreter, after=after, iterations=iterations).steps([step])
            if step is flow.steps[-1]:
                await self._executor.end_row(ledger)
            if not told:
                tell(step, step.action.verb, Outcome(Verdict.VERIFIED))
            return True
        except StepFailed as failed:
            outcome = failed.outcome
            if outcome.code is Code.CRASHED:
                await self._executor.surfaces.close()
                self.is_set_up = False
        except (Halt, AlreadyClaimed) as halt:
            outcome = Outcome(Verdict.SKIPPED, self._run.redactor.text(_why(halt)))
        if outcome not in told[-1:]:
            tell(step, step.action.verb, outcome)
        return False

    async def view(self, *, whole: bool = False) -> ScreenView | None:
        """None where nothing is open, or can be seen just now."""
        if screen := self._executor.surfaces.screen:
            with suppress(Failure):
                async with Deadline(self._run.settings.timeout).enforced():
                    snapshot = await settled_snapshot(screen, self._run.redactor)
                    refs = [] if whole else [one.ref for one in snapshot.elements if one.ref]
                    return ScreenView(
                        snapshot, await screen.picture(whole=whole), await screen.boxes(refs) or {}
                    )
        return None

    async def target(self, ref: str, purpose: str) -> Any:
        """How a flow names the control of a ref in the last view."""
        found: list[Target] = []
        if screen := self._executor.surfaces.screen:
            with suppress(Failure, ValueError):
                async with Deadline(self._run.settings.timeout).enforced():
                    found = await targets_for(screen, Target(ref=ref), purpose)
        for one in found:
            if not self._run.redactor.finds(str(one)):
                return spelled(one)
        raise UsageError("That control is gone, or nothing tells it from the others.")

    async def close(self) -> None:
        await self._executor.surfaces.close()
        for line, ledger in self._rows.items():
            status, message = _ending(ledger, whole=line in self._whole)
            proof = ledger.commits.proof if status is RowStatus.DONE else ""
            self._run.writer.finish(replace(ledger.row, status=status, message=message, proof=proof))
        self._run.journal.approvals.spend(self.run_id, NO_ROW)
        self._run.writer.set_status(status_from(self._run.journal.counts(self.run_id)))


def _refuse_a_repeat(ledger: Ledger, steps: Sequence[Step]) -> None:
    sent = [_number(position) for position in ledger.sent]
    asked = [_number(step.path) for step in steps if step.path.startswith("steps/")]
    if ledger.row.key is not None and sent and asked and min(asked) <= max(sent):
        raise UsageError(
            f"Step {max(sent)} has sent this row, and it is not sent twice.", fix="Choose another row."
        )


def _number(position: str) -> int:
    """Of the step at the top of its section."""
    return int(re.findall(r"/(\d+)", position)[0])


def _why(halt: Exception) -> str:
    match halt:
        case AlreadyClaimed():
            return "A run has entered this row, so it was not sent. Choose another row."
        case AwaitingHuman():
            return f"Nobody approved {halt.question.control}."
        case DryRunEnd():
            return f"Dry run: stopped before {halt}."
        case RowSkipped():
            return str(halt)
    return "The steps were stopped here."


def _ending(ledger: Ledger, *, whole: bool) -> tuple[RowStatus, str]:
    if not ledger.sent:
        return RowStatus.SKIPPED, "Steps were tried with this row, and nothing was sent."
    if whole and all(one.fate is IntentStatus.DONE for one in ledger.sent.values()):
        return RowStatus.DONE, ""
    return RowStatus.IN_DOUBT, "Steps that were tried sent this row, or a part of it."
