"""Running `verify:` steps, and telling "not there" from "could not look"."""

import time
from dataclasses import dataclass
from typing import Literal

from surehand.core.actions import Effect
from surehand.core.errors import Code, Failure
from surehand.core.outcome import Outcome
from surehand.core.step import Flow, Step
from surehand.engine.context import RunContext
from surehand.engine.ledger import Ledger
from surehand.engine.signals import StepFailed
from surehand.engine.station import Station
from surehand.flows.templates import is_template

_NOT_THERE = (Code.TIMEOUT, Code.NOT_FOUND)
_FIRST_WAIT = 0.5


@dataclass(frozen=True)
class Lookup:
    # "different": the record is there, and a later check of its values failed.
    result: Literal["found", "absent", "different", "unknown"]
    outcome: Outcome | None = None


def _record_checks(flow: Flow) -> list[Step]:
    """The steps that look for this row's record. Any other step that fails is a lookup that did not work."""
    looking = [
        step
        for step in flow.verify
        if step.action.effect in (Effect.READ, Effect.TRIGGER) or "expect" in step.options
    ]
    particular = [step for step in looking if is_template(str(_sought(step)))]
    return particular or looking[-1:]


def _sought(step: Step) -> object:
    own = step.params if step.action.effect in (Effect.READ, Effect.TRIGGER) else {}
    return [own, step.options.get("expect")]


async def look_up(run: RunContext, flow: Flow, station: Station, ledger: Ledger) -> Lookup:
    """Repeats the lookup until the deadline, as a record may take a moment to show."""
    checks = _record_checks(flow)
    timeouts = [step.options.get("timeout") for step in checks]
    seconds = max(
        (float(one) for one in timeouts if one and not is_template(one)), default=run.settings.timeout
    )
    give_up, wait, recoveries = time.monotonic() + seconds, _FIRST_WAIT, 1
    while True:
        await station.prepare()
        started = time.monotonic()
        try:
            await station.walk(ledger, caps={step.path: wait for step in checks}).steps(flow.verify)
            return Lookup("found")
        except StepFailed as failed:
            step, outcome = failed.step, failed.outcome
        crashed = outcome.code is Code.CRASHED
        if crashed or outcome.code is Code.SIGNED_OUT or await station.signed_out(ledger):
            if not recoveries:
                return Lookup("unknown", outcome)
            recoveries -= 1
            give_up = time.monotonic() + seconds
            await station.recover(crashed=crashed)
        elif step not in checks or outcome.code not in _NOT_THERE:
            return Lookup("unknown", outcome)
        elif started < give_up - _FIRST_WAIT:
            wait = max(_FIRST_WAIT, min(wait * 2, give_up - time.monotonic()))
        elif not await _answered(station):
            return Lookup("unknown", outcome)
        else:
            return Lookup("absent" if step is checks[0] else "different", outcome)


async def _answered(station: Station) -> bool:
    """Whether the application has given its answer: it is not loading, and shows no error."""
    screen = station.hand.surfaces.screen
    try:
        return screen is None or await screen.answered()
    except Failure:
        return False
