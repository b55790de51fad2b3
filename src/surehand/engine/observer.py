"""Watching the application after an action, until there is a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from surehand.core.deadline import Deadline
from surehand.core.driver import Done, Effects, ResolvedAction, Surface
from surehand.core.errors import Failure, NotYet
from surehand.engine.conditions import FreshCondition
from surehand.engine.early_end import EarlyEnd
from surehand.engine.verdict import Expected, Judgement, Observation, judge

# Verdicts also turn on time passing, so the watch looks at least this often.
_POLL = 0.1
_FOR_AN_ANSWER = 3.0


@dataclass
class Observer:
    surface: Surface
    deadline: Deadline
    expect: FreshCondition | None
    fail_on: FreshCondition | None
    # Called at every look with what was seen. It may raise. It says whether the action is a commit by now.
    on_look: Callable[[Effects], bool]
    early_end: EarlyEnd | None = None
    # The look that the verdict rests on.
    last: Observation = field(init=False)
    _collected: Done | None = field(default=None, init=False)

    async def until_verdict(self, resolved: ResolvedAction, done: Done, template: Observation) -> Judgement:
        calm_since, thorough = self.deadline.elapsed, template.commit or template.passive
        while True:
            expired = not self.deadline.left
            try:
                now = await self._look(resolved, template, thorough)
            except NotYet as unsteady:
                # The action is out. To let this pass would have it sent again.
                if expired:
                    raise Failure(unsteady.code, unsteady.message, fix=unsteady.fix) from None
                await self.surface.next_change(min(self.deadline.left, _POLL))
                continue
            # The time that the driver takes to let a request go is not the application's.
            if any(write.held for write in now.effects.writes):
                self.deadline.allow(_FOR_AN_ANSWER)
                expired = False
            if now.effects.pending:
                calm_since = self.deadline.elapsed
            commit, calm = self.on_look(now.effects), self.deadline.elapsed - calm_since
            if not thorough and (commit or now.effects.writes):
                thorough = True
                continue
            familiar = bool(self.early_end and self.early_end.allows(now.effects))
            now = replace(now, lists_files=done.lists_files, familiar=familiar)
            self.last = replace(now, commit=commit, evidence=done.evidence, calm=calm, expired=expired)
            if judgement := judge(self.last):
                return replace(
                    judgement, outcome=replace(judgement.outcome, value=(self._collected or done).value)
                )
            await self.surface.next_change(min(self.deadline.left, _POLL))

    async def _look(self, resolved: ResolvedAction, template: Observation, thorough: bool) -> Observation:
        # The expectation first: an error that comes with it is then seen too, and outweighs it.
        expected = await self.expect.look() if self.expect else Expected.NOTHING
        expectation = str(self.expect.condition) if self.expect else ""
        if resolved.collect and expected is not Expected.UNMET:
            collected = self._collected = self._collected or await resolved.collect()
            expected, expectation = (
                (Expected.MET, collected.evidence) if collected else (Expected.UNMET, "the result")
            )
        effects = await self.surface.effects(thorough=thorough)
        late = expected is Expected.UNMET and not resolved.collect
        if self.expect and late and any(map(self.expect.names, effects.errors)):
            # The expected message has come between the two looks.
            expected = await self.expect.look()
        if self.expect and expected is Expected.MET:
            # "The claim was rejected" is no error to a step that expects it.
            effects = replace(effects, errors=[one for one in effects.errors if not self.expect.names(one)])
        fails = bool(self.fail_on and await self.fail_on.look() is Expected.MET)
        if self.fail_on and fails:
            effects = replace(effects, errors=[self.fail_on.seen or str(self.fail_on.condition)])
        return replace(template, effects=effects, expected=expected, expectation=expectation, fails=fails)
