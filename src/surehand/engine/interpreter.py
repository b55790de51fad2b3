"""Runs a list of steps for one row: templates, the control verbs and `on_error`."""

import asyncio
from collections import ChainMap
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from surehand.core.actions import Effect, Params
from surehand.core.actions.control import FailRow, Flow, ForEach, Human, If, Set, SkipRow, Wait, While
from surehand.core.actions.model import Agent, Ask
from surehand.core.actions.screen import Expect, Fill
from surehand.core.backoff import backoff
from surehand.core.condition import Condition
from surehand.core.deadline import Deadline
from surehand.core.errors import Code, Failure, did_you_mean
from surehand.core.outcome import IntentStatus, Outcome, Verdict
from surehand.core.question import Question
from surehand.core.secret import Secret
from surehand.core.step import Options, Step
from surehand.core.values import as_flag, as_text, is_blank
from surehand.engine import checkpoints
from surehand.engine.conditions import ConditionWaiter, settled
from surehand.engine.context import RunContext
from surehand.engine.data_checks import is_data_check
from surehand.engine.executor import StepExecutor
from surehand.engine.hooks import StepHooks
from surehand.engine.ledger import Ledger
from surehand.engine.questions import approval
from surehand.engine.replay import Replay
from surehand.engine.signals import CannotGoOn, Interrupted, RowSkipped, StepFailed
from surehand.engine.task import SLOW, Task
from surehand.flows.built_paths import folders_of
from surehand.flows.templates import render
from surehand.flows.validation import validated

# No step's `on_error` may swallow what concerns the whole run, or work around a refusal.
_BEYOND_THE_STEP = (Code.CRASHED, Code.SIGNED_OUT, Code.DENIED)
_DEFAULT_RETRIES = 2
_PLAIN = Options()
After = Callable[[Task, Outcome], Awaitable[None]]


class Assistant(Protocol):
    """Models and recovery. They act only by giving steps to the interpreter."""

    # The flow has steps in which a model drives the screen.
    drives: bool

    async def takes(self, interpreter: "Interpreter", step: Step, action: Params) -> bool:
        """Called before a step acts. True where the assistant has performed the step itself."""

    async def perform(self, interpreter: "Interpreter", step: Step, action: Params) -> None:
        """Performs `ask` or `agent`."""

    async def recover(self, interpreter: "Interpreter", step: Step, failed: Outcome) -> bool:
        """Tries to clear the cause of a failure that sent nothing. True if the step is worth a retry."""


@dataclass(frozen=True)
class Extensions:
    """What the layers above the engine add to a run."""

    assistant: Assistant
    hooks: StepHooks


@dataclass(frozen=True)
class Interpreter:
    run: RunContext
    executor: StepExecutor
    assistant: Assistant
    ledger: Ledger
    # Names beneath the row's own: the run's, what `setup` saved, and `row`.
    outer: Mapping[str, Any]
    screens: Mapping[str, Any] = field(default_factory=dict)
    # For a resumed row: passes over what was done before the page was lost.
    replay: Replay | None = None
    # Caps how long these steps wait for something to show, for a lookup that is repeated.
    caps: Mapping[str, float] = field(default_factory=dict)
    # Called with each task that went through the one path, and its outcome.
    after: After | None = None
    # A loop's item, or an included flow's variables.
    local: Mapping[str, Any] = field(default_factory=dict)
    iterations: tuple[tuple[str, int], ...] = ()
    # For each path that data has helped to build, the folder that it must stay under.
    bounds: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> Mapping[str, Any]:
        return ChainMap(self.local, self.ledger.names, self.outer)  # type: ignore[arg-type]

    @property
    def _folder(self) -> Path:
        return Path(self.run.plan.path).parent

    async def steps(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._stop_if_safe()
            if not (self.replay and self.replay.passes_over(step, self._position(step))):
                await self._with_recovery(step)

    async def holds(self, test: Any, timeout: float | None = None, folder: Path | None = None) -> bool:
        """The truth of an `if`: a template's value, or a condition once the screen has settled."""
        if isinstance(test, dict | list):
            return await self.shows(test, timeout, folder)
        value = render(test, self.names)
        flag = as_flag(value) if isinstance(value, str) else None
        return bool(value) if flag is None else flag

    async def shows(self, condition: Any, timeout: float | None = None, folder: Path | None = None) -> bool:
        """Whether a condition holds once the screen has settled. Here a string is visible text."""
        value = render(condition, self.names)
        waiter = ConditionWaiter(await self.executor.surfaces.for_action(Expect), self._screen)
        deadline = Deadline(timeout or self.run.settings.timeout)
        async with deadline.enforced():
            await settled(waiter.surface, deadline)
            return (await waiter.sight(validated(Condition, value, folder or self._folder, condition))).holds

    def _stop_if_safe(self) -> None:
        if self.run.control.should_stop() and not self.ledger.sent:
            raise Interrupted

    async def _pause(self, seconds: float) -> None:
        await (asyncio.sleep if self.ledger.sent else self.run.control.sleep)(seconds)
        self._stop_if_safe()

    async def _with_recovery(self, step: Step) -> None:
        options, tries = _PLAIN, 0
        while True:
            sent = set(self.ledger.sent)
            try:
                if not await self._applies(step):
                    return self.ledger.event(
                        "step", step=self._position(step), verb=step.action.verb, verdict="skipped"
                    )
                options = self._options(step)
                return await self._step(step, options)
            except Failure as failure:
                message, fix = map(self.run.redactor.text, (failure.message, failure.fix))
                outcome = Outcome(Verdict.FAILED, message, failure.code, fix, where=step.where)
                facts = {"verb": step.action.verb, "code": outcome.code, "message": outcome.message}
                self.ledger.event("step", step=self._position(step), verdict=outcome.verdict, **facts)
                failed = StepFailed(step, outcome)
            except StepFailed as inner:
                failed = inner
            # Neither another try nor another way may follow something that may have taken effect.
            unsafe = self.ledger.with_status(IntentStatus.OPEN) or failed.outcome.code in _BEYOND_THE_STEP
            partly_sent = set(self.ledger.sent) - sent
            retries = (
                options.retries
                if options.retries is not None
                else _DEFAULT_RETRIES * (options.on_error == "retry")
            )
            if not unsafe and not partly_sent and tries < retries:
                tries += 1
                self.ledger.event(
                    "retry", step=self._position(step), attempt=tries, message=failed.outcome.message
                )
                await self._pause(backoff(tries - 1, 0.5, 5))
            elif not unsafe and options.on_error == "skip":
                return self.ledger.passed_over.append(str(replace(failed.outcome, picture="", fix="")))
            elif not unsafe and not partly_sent and "on_error" in step.blocks:
                return await self.steps(step.blocks["on_error"])
            elif unsafe or partly_sent or not await self._recovered(step, failed):
                raise failed

    async def _recovered(self, step: Step, failed: StepFailed) -> bool:
        return failed.step is step and await self.assistant.recover(self, step, failed.outcome)

    async def _applies(self, step: Step) -> bool:
        if "if" not in step.options or (self.replay and self.replay.leads_through(self._position(step))):
            return True
        return await self.holds(step.options["if"], folder=step.folder)

    def _options(self, step: Step) -> Options:
        given = {key: value for key, value in step.options.items() if key not in ("if", "description")}
        return validated(Options, render(given, self.names), step.folder, given) if given else _PLAIN

    async def _step(self, step: Step, options: Options) -> None:
        if self.replay and self.replay.leads_through(f"{self._position(step)}/on_error"):
            return await self.steps(step.blocks["on_error"])
        # `if` and `set` render their own parameters: one waits for the screen, the other goes in order.
        if step.action is While:
            # Its condition is rendered anew for each round.
            params = render({**step.params, "condition": None}, self.names)
        else:
            params = step.params if step.action in (If, Set) else render(step.params, self.names)
        if is_data_check(step):
            return self._check(step, params["condition"])
        action = validated(step.action, params, step.folder, step.params)
        self._note_paths(step.params, params)
        action.in_folder(step.folder, self.bounds)
        if await self.assistant.takes(self, step, action):
            return None
        if action.effect is Effect.CONTROL:
            if options.hitl:
                await self._human(step, Question("step", 'the step says "hitl: true"', "", action.verb))
            await self._control(step, action, options)
            if not options.expect:
                return None
            action = Expect(condition=options.expect)
            step, options = replace(step, options={}), options.model_copy(update={"hitl": False})
        parts = action.parts()
        for number, part in enumerate(parts, 1):
            part.in_folder(step.folder, self.bounds)
            own = (
                options
                if number == len(parts)
                else options.model_copy(update={"expect": None, "commit": None})
            )
            task = self._task(step, part, own, f".{number}" if part is not action else "")
            outcome = await self.executor.perform(task)
            if self.after:
                await self.after(task, outcome)
            if not outcome.ok:
                raise StepFailed(step, outcome, field_missing=task.lacks_a_fixed_field)
            if isinstance(part, Fill) and part.count_in:
                self._count(part.count_in, filled=not is_blank(part.value) and outcome.value is not False)
        return None

    def _count(self, name: str, *, filled: bool) -> None:
        if not isinstance(count := self.names.get(name), int):
            raise Failure(Code.BAD_VALUE, f'"{name}" is no count.', fix=f'Begin with "set: {{{name}: 0}}".')
        self.ledger.names[name] = count + filled

    def _note_paths(self, written: Any, rendered: Any) -> None:
        trusted = self.run.names.keys() - self.local.keys() - self.ledger.names.keys()
        self.bounds.update(folders_of(written, rendered, self.names, trusted, self.run.outside_names))

    def _check(self, step: Step, holds: object) -> None:
        written = step.params["condition"]
        if not holds:
            raise Failure(Code.MISMATCH, f"{written} does not hold.")
        facts = {"step": self._position(step), "where": str(step.where), "message": f"{written} holds"}
        self.ledger.event("step", verb=step.action.verb, verdict=Verdict.VERIFIED, **facts)

    async def _control(self, step: Step, action: Params, options: Options) -> None:
        match action:
            case If():
                taken = [
                    b
                    for b in step.blocks
                    if self.replay and self.replay.leads_through(f"{self._position(step)}/{b}")
                ]
                branch = (
                    taken[0]
                    if taken
                    else "then"
                    if await self.holds(action.condition, options.timeout, step.folder)
                    else "else"
                )
                await self.steps(step.blocks.get(branch, []))
            case ForEach():
                for index, item in enumerate(action.items, 1):
                    loop = {"index": index, "first": index == 1, "last": index == len(action.items)}
                    local = {**self.local, action.as_: item, "loop": loop}
                    iterations = (*self.iterations, (f"{step.path}/steps", index))
                    await replace(self, local=local, iterations=iterations).steps(step.blocks["steps"])
            case While():
                await self._while(step, action.max, options)
            case Flow():
                await replace(self, local={**self.local, **action.vars}).steps(step.blocks["steps"])
            case Set():
                for name, value in action.values.items():
                    rendered = render(value, self.names)
                    self._note_paths(value, rendered)
                    self.ledger.names[name] = rendered
            case SkipRow():
                raise RowSkipped(action.reason)
            case FailRow():
                raise Failure(Code.BAD_VALUE, action.reason)
            case Wait():
                await self._pause(action.ms / 1000)
            case Ask() | Agent():
                await self.assistant.perform(self, step, action)
            case Human():
                place = self.executor.surfaces.screen.place if self.executor.surfaces.screen else ""
                text = await self._human(
                    step, Question("human", "the flow asks", place, action.message, input=action.input)
                )
                if action.input == "secret":
                    self.run.redactor.add(text)
                if step.saves_as:
                    self.ledger.names[step.saves_as] = Secret("", text) if action.input == "secret" else text

    async def _while(self, step: Step, most: int, options: Options) -> None:
        async def after(task: Task, outcome: Outcome) -> None:
            checkpoints.save(self.ledger, task.position)
            if self.after:
                await self.after(task, outcome)

        test = step.params["condition"]
        resumed = self.replay.round_in(f"{self._position(step)}/steps") if self.replay else 0
        if resumed:
            checkpoints.restore(self.ledger, step)
        for index in count(resumed or 1):
            local = {**self.local, "loop": {"index": index, "first": index == 1}}
            iterations = (*self.iterations, (f"{step.path}/steps", index))
            inner = replace(self, local=local, iterations=iterations, after=after)
            if index != resumed:
                if isinstance(test, dict | list) and self.replay and not self.replay.caught_up:
                    raise CannotGoOn(f"{step.where} needs the page that was lost")
                if not await inner.holds(test, options.timeout, step.folder):
                    return
                if index > most:
                    fix = 'If it needs more, raise "max".'
                    raise Failure(Code.TIMEOUT, f'"while" still holds after {most:,} rounds.', fix=fix)
            await inner.steps(step.blocks["steps"])
            # Steps that await nothing must leave Ctrl-C its turn.
            await asyncio.sleep(0)

    async def _human(self, step: Step, question: Question) -> str:
        task = self._task(step, Wait(ms=0), _PLAIN, "")
        question = replace(question, row=self.ledger.row.line, step=task.position)
        answer, _ = await approval(
            self.run, question, step.path, lambda: self.executor.surfaces.picture(task, "question")
        )
        return answer.text

    def _task(self, step: Step, action: Params, options: Options, part: str) -> Task:
        usual = self.run.settings.timeout * (SLOW if action.slow else 1)
        seconds = options.timeout or usual
        deadline = Deadline(min(seconds, self.caps.get(step.path, seconds)))
        time_to_act = max(seconds, usual) if step.path in self.caps else 0
        position = self._position(step) + part
        return Task(step, action, options, position, self.ledger, self._screen, deadline, time_to_act)

    def _position(self, step: Step) -> str:
        position = step.path
        for loop, index in reversed(self.iterations):
            position = f"{loop}#{index}{position.removeprefix(loop)}"
        return position

    def _screen(self, name: str) -> Condition:
        if name not in self.screens:
            raise Failure(
                Code.BAD_VALUE, f'"screens:" has no "{name}".', fix=did_you_mean(as_text(name), self.screens)
            )
        written = self.screens[name]
        return validated(Condition, render(written, self.names), self._folder, written)
