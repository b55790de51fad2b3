"""Performs one action through the one path. Nothing else makes a driver act.

resolve target -> wait until actionable -> policy -> journal intent
  -> re-check identity -> perform -> verify -> journal outcome
"""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from surehand.core.actions import Effect, Params
from surehand.core.actions.screen import Expect, Fill
from surehand.core.deadline import Deadline
from surehand.core.driver import Done, Effects, ResolvedAction, Surface
from surehand.core.errors import Code, Doubt, Failure, NoOption, NotYet
from surehand.core.outcome import Outcome, Verdict
from surehand.engine.commit_judge import CommitJudge, intent_kind
from surehand.engine.conditions import ConditionWaiter, FreshCondition
from surehand.engine.context import RunContext
from surehand.engine.early_end import EarlyEnd, WaitHistory
from surehand.engine.gate import Gate
from surehand.engine.held_requests import Contradicted, HeldRequests
from surehand.engine.hooks import StepHooks
from surehand.engine.ledger import Ledger
from surehand.engine.observer import Observer
from surehand.engine.proof import answer_shape
from surehand.engine.refills import Refills
from surehand.engine.signals import Halt, StepFailed
from surehand.engine.surfaces import Surfaces
from surehand.engine.task import SLOW, Task
from surehand.engine.verdict import Judgement, Observation
from surehand.journal.records import IntentKind
from surehand.journal.writer import AlreadyClaimed
from surehand.proof.state import CommitState

# Until a click has been seen to send nothing, a request that it puts off by this long is waited for.
_DEBOUNCE = 0.5


class StepExecutor:
    """Performs tasks, one at a time, on its own surfaces."""

    def __init__(self, run: RunContext, hooks: StepHooks) -> None:
        self._run, self._hooks = run, hooks
        self._gate = Gate(run, lambda task, occasion: self.surfaces.picture(task, occasion))
        self._held = HeldRequests(run, self._gate)
        self.surfaces = Surfaces(run, self._held.permit)
        self._refills = Refills(run, self._perform_within)
        self._judge = CommitJudge(run, self._gate, self._held, self.surfaces)

    async def perform(self, task: Task) -> Outcome:
        """The task's outcome, journalled and with secrets masked. Raises only to halt the row."""
        self._gate.task = task
        outcome = Outcome(Verdict.SKIPPED, "The row stopped here.")
        try:
            judgement = await self._guarded(task)
            outcome = self._judge.masked(task, judgement.outcome)
            if outcome.ok and task.step.saves_as:
                # It may be entered elsewhere, so it is masked only where it leaves Surehand.
                task.ledger.names[task.step.saves_as] = judgement.outcome.value
            self._judge.end(task, judgement)
            self._refills.learn_decimal_marks(task, judgement)
            if self._hooks.repairs:
                self._hooks.repairs.ended(task, outcome)
            if not outcome.ok and outcome.code is not Code.CRASHED:
                outcome = replace(outcome, picture=await self.surfaces.picture(task, "failure"))
            elif outcome.ok and self._run.settings.pictures == "steps":
                outcome = replace(outcome, picture=await self.surfaces.picture(task, "step"))
            if self._hooks.on_step:
                await self._hooks.on_step(task, outcome, self.surfaces.screen)
            return outcome
        finally:
            task.ledger.event(
                "step",
                step=task.position,
                where=str(task.step.where),
                verb=task.action.verb,
                control=task.label,
                place=task.resolved and task.resolved.place,
                commit=task.commit,
                withheld=task.commit and task.position not in task.ledger.commits.released,
                decision=task.decision,
                approver=task.approver,
                verdict=outcome.verdict,
                code=outcome.code,
                message=outcome.message,
                proof=outcome.proof,
                waits=task.waits,
                picture=outcome.picture,
                ms=round(task.deadline.elapsed * 1000),
            )

    def explore(self) -> None:
        """From here on, stops each request that may store what is typed."""
        self._held.exploring = True

    @property
    def last_stopped(self) -> str:
        """The last request that ended a dry run and may only read, as `read_endpoints` would list it."""
        return self._held.last_stopped

    async def begin_row(self) -> None:
        self._held.forget_refusal()
        for surface in self.surfaces.open.values():
            await surface.begin_row()

    async def end_row(self, ledger: Ledger) -> None:
        """Waits for requests that the row's last step has delayed. Raises `StepFailed` if one fails."""
        last = self._held.acted[-1] if self._held.acted else None
        if last and last.ledger is ledger:
            try:
                if last.position not in ledger.sent and self._run.history.may_write(last.step_id):
                    await self._judge.wait_for_timers(last)
                await self._judge.judge_late_commit()
            except Failure as failure:
                raise StepFailed(last.step, self._judge.masked(last, Outcome.of(failure))) from None
        self.learn(ledger.inputs)

    async def _guarded(self, task: Task) -> Judgement:
        """Runs the task. An early end is "failed" or, if anything may have been sent, "in doubt"."""
        surface: Surface | None = None
        try:
            self._held.raise_refusal()
            await self._gate.to_reach(task, list(task.action.reaches()))
            with task.deadline.paused():
                surface = await self.surfaces.for_action(task.action, task.options.driver)
            async with task.deadline.enforced():
                return await self._attempts(task, surface)
        except Failure as failure:
            if surface and await self._may_have_sent(task, surface, failure):
                doubt = Failure(failure.code, f"{failure.message} It may have taken effect.", fix=failure.fix)
                return Judgement(Outcome.of(doubt, Verdict.IN_DOUBT), CommitState.IN_DOUBT)
            return Judgement(Outcome.of(failure), CommitState.WITHDRAWN)
        except (Halt, AlreadyClaimed):
            sent = surface and await self._may_have_sent(task, surface, None)
            task.ledger.commits.end(task.position, CommitState.IN_DOUBT if sent else CommitState.WITHDRAWN)
            raise

    async def _may_have_sent(self, task: Task, surface: Surface, failure: Failure | None) -> bool:
        state = task.ledger.commits.state(task.position)
        if state is not CommitState.INTENDED:
            return bool(state and state.holds_key)
        if isinstance(failure, Doubt) or (failure and failure.code is Code.CRASHED):
            return True
        if task.action.effect is Effect.WRITE or isinstance(failure, Contradicted):
            return False
        try:
            async with Deadline(0).enforced():
                effects = await surface.effects()
        except Failure:
            return True
        return bool(effects.writes) or (task.commit and not effects.contained)

    async def _attempts(self, task: Task, surface: Surface) -> Judgement:
        refilled: list[object] = []
        tried: set[tuple[str, str]] = set()
        while True:
            try:
                try:
                    if judgement := await self._attempt(task, surface, refilled):
                        return judgement
                finally:
                    # The refusal of a request is the cause of whatever else went wrong.
                    self._held.raise_refusal()
            except Contradicted as contradicted:
                await self._refills.in_next_format(task, contradicted, tried)
            except NotYet as blocker:
                if task.ledger.commits.state(task.position) is CommitState.SENT:
                    raise Doubt(blocker.code, blocker.message) from None
                task.ledger.commits.end(task.position, CommitState.WITHDRAWN)
                if blocker.message not in task.waits[-3:]:
                    task.waits.append(blocker.message)
                if not (task.deadline.left or task.owed_a_look):
                    absent = blocker.code is Code.NOT_FOUND and not isinstance(blocker, NoOption)
                    task.target_missing = absent and task.resolved is None
                    waited = f"{blocker.message} Waited {task.deadline.seconds:.3g} s."
                    raise Failure(blocker.code, waited, fix=blocker.fix) from None
                await surface.next_change(task.deadline.left)

    async def _attempt(self, task: Task, surface: Surface, refilled: list[object]) -> Judgement | None:
        """Resolves, checks and performs the action once. None if the screen must be read again."""
        if isinstance(task.action, Expect):
            waiter = ConditionWaiter(surface, task.screens)
            evidence = await waiter.wait_for(task.action.condition, task.options.fail_on, task.deadline)
            return Judgement(Outcome(Verdict.VERIFIED, evidence), CommitState.WITHDRAWN)
        await self._refills.wait_for_lag(task)
        fill = task.action if isinstance(task.action, Fill) and not task.action.format else None
        if fill and (learned := self._run.history.formats.get(str(fill.target))):
            task.action = fill.model_copy(update={"format": learned})
        repairs, task.owed_a_look = self._hooks.repairs, False
        task.resolved = resolved = await (
            repairs.resolve(task, surface) if repairs else surface.resolve(task.action)
        )
        if resolved.drifted:
            await self._refills.restore(task, resolved, refilled)
        elif not await self._gate.to_act(task, resolved, holds_requests=surface.holds_requests):
            return await self._send(task, surface, resolved)
        return None

    async def _perform_within(self, task: Task, fill: Params) -> Outcome:
        step, task.refills = replace(task.step, params={}, options={}), task.refills + 1
        position, deadline = f"{task.position}+{task.refills}", Deadline(self._run.settings.timeout)
        with task.deadline.paused():
            outcome = await self.perform(
                Task(step, fill, type(task.options)(), position, task.ledger, task.screens, deadline)
            )
        self._gate.task = task
        return outcome

    async def _send(self, task: Task, surface: Surface, resolved: ResolvedAction) -> Judgement:
        options, effect = task.options, task.action.effect
        waiter = ConditionWaiter(self.surfaces.screen or surface, task.screens)
        expect, fail_on = (
            await FreshCondition.from_now(waiter, options.expect),
            await FreshCondition.from_now(waiter, options.fail_on),
        )
        if self._gate.may_ask_later(task):
            task.picture = await self.surfaces.picture(task, "question")
        with task.deadline.paused():
            await self._judge.judge_late_commit()
        kind = await self._journal_ahead(task, surface, resolved)
        task.began = time.time()
        if surface.holds_requests and effect is not Effect.WRITE:
            self._held.acted.append(task)
        with task.deadline.extended(task.time_to_act) if task.time_to_act else nullcontext():
            done = await resolved.perform(task.deadline)
        await self._held.decided()
        # Asked once, as a plugin may report each write only once.
        wrote = surface.wrote()
        sent = task.ledger.commits.state(task.position) is CommitState.SENT
        if effect is not Effect.TRIGGER and not (
            expect or fail_on or sent or (wrote and effect is Effect.INPUT)
        ):
            return _as_reported(done, resolved, sent=kind in ("commit", "append"))
        passive = effect is not Effect.TRIGGER
        unproven = kind is not None and self._run.history.may_write(task.step_id)
        # A sign-in or a search sends requests too, but no late error can undo anything.
        settle = options.settle if not passive and (kind or not wrote) else 0
        observation = Observation(
            Effects(), task.commit, passive=passive, settle=settle, linger=_DEBOUNCE if unproven else 0
        )
        early_end, on_look = self._early_end(task), self._on_look(task, kind)
        observer = Observer(waiter.surface, task.deadline, expect, fail_on, on_look, early_end)
        try:
            judgement = await observer.until_verdict(resolved, done, observation)
        finally:
            if resolved.abandon:
                await resolved.abandon()
        judgement = await self._judge.verdict(task, observer, judgement)
        if early_end and judgement.outcome.verdict is Verdict.VERIFIED and not observer.last.familiar:
            early_end.learn()
        return judgement

    def _early_end(self, task: Task) -> EarlyEnd | None:
        """None for a step that says how long to wait, or for what; and where each step is taken only once."""
        options = task.options
        stated = options.expect or options.fail_on or "settle" in options.model_fields_set
        if stated or not self._run.plan.path:
            return None
        history = self._run.history.waits.setdefault(f"{task.section} {task.step_id}", WaitHistory())
        return EarlyEnd(history, lambda effects: answer_shape(task, effects))

    async def _journal_ahead(
        self, task: Task, surface: Surface, resolved: ResolvedAction
    ) -> IntentKind | None:
        """Writes the task's intent, unless its request will be held for that. Gives its kind."""
        history, ledger, kind = self._run.history, task.ledger, intent_kind(task, resolved)
        if kind == "commit":
            self.learn(ledger.inputs)
        if kind in ("input", "trigger"):
            ledger.inputs.append(task.step_id)
        suspect = not (surface.holds_requests or self._run.plan.dry_run) and history.may_write(task.step_id)
        if kind in ("commit", "append") or (kind and suspect):
            self._gate.propose(task, kind)
            if not (surface.holds_requests and task.step_id in history.operations):
                with ledger.foreseeing(task.step.saves_as, resolved.gives):
                    await self._gate.intend(task)
        return kind

    def _on_look(self, task: Task, kind: IntentKind | None) -> Callable[[Effects], bool]:
        seen = False

        def on_look(effects: Effects) -> bool:
            nonlocal seen
            self._held.raise_refusal()
            if (
                task.options.timeout is None
                and effects.seen
                and not seen
                and (task.commit or effects.pending)
            ):
                task.deadline.allow(self._run.settings.timeout * SLOW)
            if effects.writes and kind in ("input", "trigger"):
                self._run.history.writing.update(task.ledger.inputs)
            seen = bool(effects.seen)
            return task.commit

        return on_look

    def learn(self, inputs: list[str]) -> None:
        """Records whether these input steps sent a write, at their row's commit or end."""
        wrote = [one.wrote() for one in self.surfaces.open.values() if not one.holds_requests]
        (self._run.history.writing if any(wrote) else self._run.history.quiet).update(inputs)


def _as_reported(done: Done, resolved: ResolvedAction, *, sent: bool) -> Judgement:
    if not done.evidence:
        outcome = Outcome(Verdict.UNVERIFIED, done.doubt or "Nothing can show its effect.", value=done.value)
        return Judgement(outcome, CommitState.UNCONFIRMED if sent else CommitState.WITHDRAWN)
    if not sent:
        return Judgement(Outcome(Verdict.VERIFIED, done.evidence, value=done.value), CommitState.WITHDRAWN)
    # A driver reads a file back before it says that it was written.
    if resolved.receipt:
        return Judgement(
            Outcome(Verdict.VERIFIED, done.evidence, value=done.value, proof="stored"), CommitState.STORED
        )
    return Judgement(
        Outcome(Verdict.VERIFIED, done.evidence, value=done.value, proof="accepted"), CommitState.ACCEPTED
    )
