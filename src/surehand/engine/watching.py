"""Watching the application after an action, until there is a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from surehand.core.deadline import Deadline
from surehand.core.driver import Aim, Done, Effects, Surface
from surehand.core.errors import Failure, NotYet
from surehand.engine.conditions import Anew
from surehand.engine.verdict import Expected, Moment, Ruling, judge

# Verdicts also turn on time passing, so the watch looks at least this often.
_LONGEST_NAP = 0.1


@dataclass
class Watch:
    surface: Surface
    deadline: Deadline
    expect: Anew | None
    fail_on: Anew | None
    # Called at every look with what was seen. It may raise, or say that the action has become a commit.
    on_look: Callable[[Effects], bool]
    _collected: Done | None = field(default=None, init=False)

    async def until_verdict(self, aim: Aim, done: Done, template: Moment) -> Ruling:
        calm_since = self.deadline.elapsed
        thorough = False
        while True:
            expired = not self.deadline.left
            try:
                expected, expectation, effects = await self._look(aim, thorough)
            except NotYet as unsteady:
                # The action is out. To let this pass would have it sent again.
                if expired:
                    raise Failure(unsteady.code, unsteady.message, fix=unsteady.fix) from None
                await self.surface.next_change(min(self.deadline.left, _LONGEST_NAP))
                continue
            if effects.pending:
                calm_since = self.deadline.elapsed
            now = replace(
                template,
                effects=effects,
                commit=self.on_look(effects),
                expected=expected,
                expectation=expectation,
                evidence=done.evidence,
                calm=self.deadline.elapsed - calm_since,
                expired=expired,
            )
            ruling = judge(now)
            if ruling is None:
                await self.surface.next_change(min(self.deadline.left, _LONGEST_NAP))
            elif effects.writes and expected is not Expected.MET and not effects.errors and not thorough:
                # Only a status code speaks for it, and many applications refuse in the body of a 200.
                thorough = True
            else:
                return replace(ruling, outcome=replace(ruling.outcome, value=(self._collected or done).value))

    async def _look(self, aim: Aim, thorough: bool) -> tuple[Expected, str, Effects]:
        # The expectation first: an error that comes with it is then seen too, and outweighs it.
        expected = await self.expect.look() if self.expect else Expected.NOTHING
        expectation = str(self.expect.condition) if self.expect else ""
        if aim.collect and expected is not Expected.UNMET:
            collected = self._collected = self._collected or await aim.collect()
            expected, expectation = (
                (Expected.MET, collected.evidence) if collected else (Expected.UNMET, "the result")
            )
        effects = await self.surface.effects(thorough=thorough)
        if self.fail_on and await self.fail_on.look() is Expected.MET:
            effects = replace(effects, errors=[self.fail_on.seen or str(self.fail_on.condition)])
        return expected, expectation, effects
