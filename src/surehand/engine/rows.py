"""Runs one row to its final status, never sending it twice."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from surehand.core.actions import Effect
from surehand.core.errors import Code, Failure, listed
from surehand.core.outcome import IntentStatus, Outcome, RowStatus, RunStatus
from surehand.core.secret import Secret
from surehand.core.step import Flow, Step
from surehand.core.values import fold
from surehand.engine.claims import RowEnd, held_by_another
from surehand.engine.context import RunContext
from surehand.engine.ledger import Ledger
from surehand.engine.lookup import Lookup, look_up
from surehand.engine.replay import Replay, commits_later, nothing_follows, sends_mail
from surehand.engine.signals import AwaitingHuman, CannotGoOn, DryRunEnd, Interrupted, RowSkipped, StepFailed
from surehand.engine.worker import SetupFailed, Worker
from surehand.flows.rehearsal import Rehearsal
from surehand.flows.templates import templates_in
from surehand.journal.records import Problem, RowRecord
from surehand.journal.writer import AlreadyClaimed
from surehand.lexicon import Words
from surehand.proof.state import CommitState

_MOST_RECOVERIES = 2
_NOT_CLEARED = "Its input may still be on the screen."

_DECLINES = Words("commit.decline", folded=True)


class RowJob:
    def __init__(
        self, run: RunContext, flow: Flow, worker: Worker, ledger: Ledger, rehearsal: Rehearsal
    ) -> None:
        self._run = run
        self._flow = flow
        self._worker = worker
        self._ledger = ledger
        self._rehearsal = rehearsal
        self._found = False
        # Whether any of the row's steps ran, so that its ending says something of the application.
        self.tried = False
        self.field_missing = False

    async def do(self, pace: Callable[[], Awaitable[None]] | None = None) -> RowRecord:
        """Takes the row as far as it can go, and stores the result."""
        run = self._run
        try:
            ending = await self._unless_held(pace)
        except AlreadyClaimed:
            ending = await self._held_by_another() or RowEnd(RowStatus.PENDING)
        except AwaitingHuman as halt:
            run.control.stop(RunStatus.AWAITING_HUMAN)
            asked = halt.question
            ending = RowEnd(
                RowStatus.AWAITING_HUMAN, f"Waits for a person: {asked.control}, as {asked.reason}."
            )
        except RowSkipped as halt:
            ending = RowEnd(RowStatus.SKIPPED, str(halt))
        except DryRunEnd as halt:
            later = ', the steps after it and "verify:"' if self._flow.verify else " and the steps after it"
            ending = RowEnd(
                RowStatus.SKIPPED, f"Dry run: stopped before {halt}. Not checked: its answer{later}."
            )
        except CannotGoOn as halt:
            ending = self._doubt(f"Part of this row was sent ({self._sent()}), but {halt}.", Code.CRASHED)
        except Interrupted:
            ending = RowEnd(RowStatus.PENDING)
        except SetupFailed as halt:
            code = halt.outcome.code or Code.APP_ERROR
            gone = code in (Code.UNREACHABLE, Code.CRASHED)
            run.control.stop(
                RunStatus.PAUSED if gone else RunStatus.FAILED, Problem(code, f"Setup failed. {halt.outcome}")
            )
            ending = RowEnd(RowStatus.PENDING)
        if ending.status in (RowStatus.PENDING, RowStatus.SKIPPED) and self._ledger.with_status(
            IntentStatus.OPEN
        ):
            ending = self._doubt(f"It is not known whether {self._sent()} took effect.", Code.CRASHED)
        self._ledger.commits.closed = True
        unfinished = self.tried and ending.status not in (RowStatus.DONE, RowStatus.UNVERIFIED)
        left = _NOT_CLEARED if unfinished else ""
        try:
            if unfinished:
                left = await self._worker.clean_up(self._ledger)
        finally:
            # The row has ended, also where the run is cut off while it cleans up.
            ended = self._store(ending, left)
        return ended

    async def _unless_held(self, pace: Callable[[], Awaitable[None]] | None) -> RowEnd:
        """Runs the row unless another run holds its key. Tries again if the key is taken meanwhile."""
        for _ in range(_MOST_RECOVERIES):
            with suppress(AlreadyClaimed):
                return await self._held_by_another() or self._bound_to_fail() or await self._run_row(pace)
        return await self._held_by_another() or await self._run_row(pace)

    def _store(self, ending: RowEnd, left: str = "") -> RowRecord:
        ledger = self._ledger
        names = ledger.stored_names()
        known = (self._worker.setup_names if ledger.row.line == 0 else {}) | names
        saved = dict.fromkeys(step.saves_as for step in self._flow.all_steps() if step.saves_as)
        outputs = {
            name: known[name]
            for name in saved
            if known.get(name) is not None and not isinstance(known[name], Secret)
        }
        warnings = ledger.warnings if ledger.sent else []
        for warning in warnings:
            ledger.event("warning", message=warning)
        said = " ".join([ending.text(left), *(f"Warning: {one}" for one in warnings)]).strip()
        # A page's text can hold half an emoji, which no database takes.
        message = self._run.redactor.text(said).encode(errors="replace").decode()
        row = replace(
            ledger.row, status=ending.status, code=ending.code, message=message, names=names, outputs=outputs
        )
        row = replace(row, proof=ledger.commits.proof if row.status is RowStatus.DONE else "")
        ledger.writer.finish(row)
        return row

    def _bound_to_fail(self) -> RowEnd | None:
        """Fails the row before any commit if a later step cannot use one of its values."""
        names = {**self._run.names, "row": self._ledger.row.row.for_templates()}
        failure = None if self._ledger.sent else self._rehearsal.problem(names)
        return RowEnd(RowStatus.FAILED, str(failure), failure.code, unsent=True) if failure else None

    async def _run_row(self, pace: Callable[[], Awaitable[None]] | None) -> RowEnd:
        ledger, recoveries = self._ledger, 0
        trouble: Outcome | None = None
        crashed_at: list[Step] = []
        ledger.read_receipts()
        if ledger.with_status(IntentStatus.DIFFERS):
            command = f"surehand settle {ledger.writer.run.id} {ledger.row.line} done"
            fix = f'Correct it in the application, then "{command}".'
            return RowEnd(RowStatus.FAILED, f"Its record was saved with other values. {fix}", Code.MISMATCH)
        while True:
            if ledger.with_status(IntentStatus.OPEN, IntentStatus.MISSING) and (
                unsettled := await self._settle(trouble)
            ):
                return unsettled
            try:
                await self._worker.prepare()
                if pace:
                    await pace()
                self.tried = True
                await self._steps()
                return await self._conclude()
            except StepFailed as failed:
                trouble, self.field_missing = failed.outcome, failed.field_missing
                if trouble.code is Code.CRASHED:
                    crashed_at.append(failed.step)
            if self._crashes_on_its_value(crashed_at):
                await self._worker.recover(crashed=True)
                what = f"{replace(trouble, fix='', picture='')} It did so in each of {len(crashed_at)} tries."
                return self._failure(what, Code.CRASHED, "Check this row's value for that step.")
            lost = await self._lost_session(trouble) if recoveries < _MOST_RECOVERIES else None
            if lost:
                recoveries += 1
                await self._worker.recover(crashed=lost is Code.CRASHED)
            elif ledger.retry_with_point and not ledger.sent and recoveries < _MOST_RECOVERIES:
                recoveries, ledger.retry_with_point = recoveries + 1, False
                await self._worker.clean_up(ledger)
            elif not ledger.with_status(IntentStatus.OPEN):
                return await self._failed(trouble)

    def _crashes_on_its_value(self, steps: list[Step]) -> bool:
        """Whether every try has ended as one of the row's values went into a page, which sent nothing."""
        screen = self._worker.executor.surfaces.screen
        return (
            len(steps) > _MOST_RECOVERIES
            and all(one is steps[0] for one in steps)
            and steps[0].action.effect is Effect.INPUT
            and any(templates_in(steps[0].params))
            and bool(screen and screen.holds_requests)
            and not self._ledger.sent
        )

    async def _lost_session(self, trouble: Outcome) -> Code | None:
        """Whether the failure was the browser's or the sign-in's, and not the row's."""
        if trouble.code is Code.CRASHED:
            return Code.CRASHED
        if not self._flow.setup:
            return None
        vague = trouble.code in (Code.NOT_FOUND, Code.TIMEOUT)
        expired = trouble.code is Code.SIGNED_OUT or (vague and await self._worker.signed_out(self._ledger))
        return Code.SIGNED_OUT if expired else None

    async def _steps(self) -> None:
        ledger, worker = self._ledger, self._worker
        replay = Replay(next(reversed(ledger.sent))) if ledger.sent else None
        if not replay:
            ledger.names.clear()
            ledger.passed_over.clear()
        await worker.executor.begin_row()
        sent = set(ledger.sent)
        await worker.interpreter(ledger, replay=replay).steps(self._flow.steps)
        self._found &= sent == set(ledger.sent)
        await worker.executor.end_row(ledger)
        if replay:
            replay.finish()

    async def _failed(self, trouble: Outcome) -> RowEnd:
        if trouble.code in (Code.UNREACHABLE, Code.CRASHED, Code.SIGNED_OUT):
            # The next row would fare no better, and this one is not at fault.
            login = f' Run "surehand login URL --profile {self._flow.profile}".' if self._flow.profile else ""
            self._run.control.stop(
                RunStatus.PAUSED,
                Problem(trouble.code, f"{trouble}{login * (trouble.code is Code.SIGNED_OUT)}"),
            )
            return RowEnd(RowStatus.PENDING)
        what = str(replace(trouble, fix="", picture=""))
        return self._failure(what, trouble.code, trouble.advice)

    async def _conclude(self) -> RowEnd:
        ledger = self._ledger
        notes = " ".join(f"Passed over: {one}" for one in ledger.passed_over)
        if self._run.plan.dry_run:
            return RowEnd(
                RowStatus.SKIPPED, f"Dry run: every step ran, and none would commit. {notes}".strip()
            )
        if unanswered := await self._unanswered():
            return unanswered
        lookup = Lookup("found") if self._found else await self._look_up() if self._flow.verify else None
        if lookup and lookup.result == "found":
            ledger.commits.move(CommitState.STORED, *ledger.sent)
        elif lookup and lookup.result != "unknown":
            return self._not_found(lookup)
        elif lookup and lookup.outcome:
            self._pause_if_unreachable(lookup.outcome)
            return RowEnd(
                RowStatus.UNVERIFIED,
                f'Sent, but "verify:" could not look. {lookup.outcome}',
                lookup.outcome.code,
            )
        if ledger.with_status(IntentStatus.UNVERIFIED):
            return RowEnd(RowStatus.UNVERIFIED, ledger.commits.doubt or f"Nothing confirms {self._sent()}.")
        return RowEnd(RowStatus.DONE, notes)

    async def _unanswered(self) -> RowEnd | None:
        """Whether the last commit only opened its confirmation, which is still open, and sent nothing."""
        ledger, screen = self._ledger, self._worker.executor.surfaces.screen
        opener = ledger.commits.opener
        if not (screen and opener and opener.dialog and opener.position in ledger.sent):
            return None
        with suppress(Failure):
            contained, shown = (await screen.effects()).contained, await screen.observe()
            buttons = [one.name for one in shown.elements if one.role == "button"]
            if (
                contained
                and shown.modal is not None
                and any(_DECLINES.fullmatch(fold(one)) for one in buttons)
            ):
                asks = f"{opener.label} asks for a confirmation, with {listed(buttons)}."
                ledger.commits.withdraw_opener(opener)
                fix = 'Add the click that answers it; for "surehand fill", give both with --submit.'
                return self._failure(asks, Code.NO_EFFECT, fix)
        return None

    def _not_found(self, lookup: Lookup) -> RowEnd:
        """Fails a row that `verify:` did not confirm. Its key stays claimed until a person retries it."""
        ledger = self._ledger
        commits = [one.position for one in ledger.sent.values() if one.kind != "append"]
        if lookup.result == "absent" and len(commits) == 1:
            ledger.commits.move(CommitState.MISSING, *commits)
            fix = f'If it is really not there: "surehand resume {ledger.writer.run.id} --retry-failed".'
        else:
            fix = "Check the record by hand." if ledger.sent else ""
        what = "did not find the record" if lookup.result == "absent" else "found other values"
        return RowEnd(RowStatus.FAILED, f'"verify:" {what}. {lookup.outcome} {fix}'.strip(), Code.MISMATCH)

    async def _settle(self, trouble: Outcome | None) -> RowEnd | None:
        """Looks up what is in doubt. None where the row may go on."""
        ledger = self._ledger
        doubts = ledger.with_status(IntentStatus.OPEN, IntentStatus.MISSING)
        positions = [one.position for one in doubts]
        code = (trouble.code if trouble else ledger.row.code) or Code.CRASHED
        if trouble:
            summary = str(trouble)
        elif code == Code.CRASHED:
            summary = f"The run stopped while {doubts[-1].label} was under way."
        elif self._flow.verify or ledger.row.status is not RowStatus.IN_DOUBT:
            summary = f"It was not known whether {doubts[-1].label} took effect."
        else:
            return RowEnd(RowStatus.IN_DOUBT, ledger.row.message, code)
        # A record in an application says nothing of whether a mail has left.
        if not self._flow.verify or any(sends_mail(self._flow.steps, one) for one in positions):
            return self._doubt(summary, code)
        # Asked first: what a sender does before it ends must be there for the lookup to find.
        silenced = not ledger.other_sender()
        lookup = await self._look_up()
        known = self._run.journal.commit_positions(ledger.writer.run.id)
        # `verify:` looks for the finished record, which says nothing of a commit that comes before another.
        last = all(
            one.kind == "input" or not commits_later(self._flow.steps, one.position, known) for one in doubts
        )
        if lookup.result == "found":
            ledger.commits.move(CommitState.STORED, *positions)
            self._found = True
            return None
        if lookup.result == "absent" and not silenced:
            return self._doubt(f'{summary} "verify:" has not found the record so far.', code)
        if lookup.result == "absent" and last:
            ledger.commits.move(CommitState.REJECTED, *positions)
            if all(one.fate is IntentStatus.MISSING or one.kind == "input" for one in doubts) and not trouble:
                return None
            fix = f'To send it again: "surehand resume {ledger.writer.run.id} --retry-failed".'
            return RowEnd(RowStatus.FAILED, f'{summary} "verify:" found no such record. {fix}', code)
        if lookup.outcome:
            self._pause_if_unreachable(lookup.outcome)
        return self._doubt(
            f'{summary} "verify:" could not settle it: {lookup.outcome and lookup.outcome.message}', code
        )

    async def _look_up(self) -> Lookup:
        try:
            return await look_up(self._run, self._flow, self._worker, self._ledger)
        except SetupFailed as halt:
            self._run.control.stop(
                RunStatus.PAUSED, Problem(halt.outcome.code or "", f"Setup failed. {halt.outcome}")
            )
            return Lookup("unknown", halt.outcome)

    def _pause_if_unreachable(self, outcome: Outcome) -> None:
        if outcome.code is Code.UNREACHABLE:
            self._run.control.stop(RunStatus.PAUSED, Problem(outcome.code, str(outcome)))

    async def _held_by_another(self) -> RowEnd | None:
        return await held_by_another(self._run, self._ledger, self._settle_theirs)

    async def _settle_theirs(self, ledger: Ledger) -> RowRecord:
        """Looks up another run's row in doubt. It sends nothing for that run."""
        job = RowJob(self._run, self._flow, self._worker, ledger, self._rehearsal)
        ledger.read_receipts()
        ending = await job._settle(None) if ledger.with_status(IntentStatus.OPEN) else None
        if ending is None and ledger.sent:
            if not nothing_follows(self._flow.steps, next(reversed(ledger.sent))):
                return ledger.row
            ending = await job._conclude()
        return job._store(ending or RowEnd(RowStatus.PENDING))

    def _doubt(self, summary: str, code: str) -> RowEnd:
        command = f"surehand settle {self._ledger.writer.run.id} {self._ledger.row.line}"
        if sender := self._ledger.other_sender():
            summary += f" {sender} fell silent, and may still send it: make sure that it has ended."
        return RowEnd(
            RowStatus.IN_DOUBT,
            f'{summary} Look in the application, then "{command} done" or "not-done".',
            code,
        )

    def _failure(self, what: str, code: str | None, advice: str) -> RowEnd:
        sent = f" Already sent: {self._sent()}." if self._ledger.sent else ""
        return RowEnd(RowStatus.FAILED, what + sent, code, unsent=not sent, advice=advice)

    def _sent(self) -> str:
        labels = list(dict.fromkeys(one.label for one in self._ledger.sent.values()))
        return ", ".join(labels[-3:])
