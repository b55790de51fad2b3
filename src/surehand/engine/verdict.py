"""Judging what came of an action, as a pure function of what has been seen so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from surehand.core.driver import Effects
from surehand.core.errors import Code
from surehand.core.outcome import Fate, Outcome, Verdict

# After a refusal by status code, how long the application gets to put its own words on the screen.
_FOR_A_MESSAGE = 0.4


class Expected(Enum):
    NOTHING = auto()  # No `expect`, or one that holds but is a mere state, such as `gone`.
    UNMET = auto()
    STALE = auto()  # It holds, but just as it did before the action.
    MET = auto()


@dataclass(frozen=True)
class Moment:
    """One look at the application after an action."""

    effects: Effects
    commit: bool = False
    expected: Expected = Expected.NOTHING
    # The expectation in words.
    expectation: str = ""
    # What the driver itself saw: a value read back, or a state that already held.
    evidence: str = ""
    # The action has no effect of its own to wait for.
    passive: bool = False
    # Seconds since the last of the action's requests finished.
    calm: float = 0
    settle: float = 1
    # The longest delay of the application's own making that is waited out after a harmless effect.
    linger: float = 0
    expired: bool = False


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    fate: Fate


def judge(now: Moment) -> Ruling | None:
    """The verdict, or None while it is too early to say."""
    in_flight = [write for write in now.effects.writes if write.state == "pending"]
    if in_flight:
        return _doubt(Code.TIMEOUT, f"{in_flight[0].what} got no answer in time.") if now.expired else None
    if now.effects.errors or any(write.state != "accepted" for write in now.effects.writes):
        return _refused(now)
    if now.effects.signed_out and now.effects.writes and now.expected is not Expected.MET:
        return _doubt(Code.SIGNED_OUT, "The application asked for a sign-in instead of confirming.")
    if now.expected is Expected.MET and (now.effects.writes or not now.commit):
        return _verified(now, f"saw {now.expectation}")
    if now.effects.pending and not now.expired:
        return None
    if now.expected is Expected.MET:
        # "Saved" with no request yet: it may be about to leave, and to fail.
        about_to_send = 0 < now.effects.scheduled <= now.settle and not now.expired
        return None if about_to_send else _verified(now, f"saw {now.expectation}")
    if now.expected is Expected.UNMET:
        return _unmet(now) if now.expired else None
    if now.commit or now.effects.writes:
        return _sent_without_proof(now)
    return _harmless(now)


def _says(texts: Sequence[str]) -> str:
    return f'The application says: "{" ".join(texts)}"' if texts else ""


def _refused(now: Moment) -> Ruling | None:
    effects = now.effects
    by_state = {write.state: write for write in reversed(effects.writes)}
    said = _says(effects.errors)
    if not said and now.calm < _FOR_A_MESSAGE and not effects.loaded and not now.expired:
        return None
    if unknown := by_state.get("unknown"):
        return _doubt(Code.APP_ERROR, f"{unknown.what} got {unknown.answer}. {said}")
    rejected = by_state.get("rejected")
    message = said or (f"{rejected.what} got {rejected.answer}." if rejected else "")
    if "accepted" in by_state and (rejected or now.expected is Expected.MET):
        return _doubt(Code.APP_ERROR, f"{message} But {by_state['accepted'].what} was accepted.")
    expired_sign_in = rejected is not None and (effects.signed_out or rejected.answer.startswith("HTTP 401"))
    return _failed(Code.SIGNED_OUT if expired_sign_in else Code.APP_ERROR, message)


def _unmet(now: Moment) -> Ruling:
    if not now.effects.seen and not now.evidence and not now.passive:
        return _no_effect(now, f" Waited for {now.expectation}.")
    said = _says([*now.effects.remarks, *now.effects.complaints])
    message = f"Waited in vain for {now.expectation}. {said}".strip()
    if now.effects.writes or (now.commit and not now.effects.contained):
        return _doubt(Code.TIMEOUT, message)
    return _failed(Code.TIMEOUT, message + (" Nothing was sent." if now.commit else ""))


def _sent_without_proof(now: Moment) -> Ruling | None:
    effects = now.effects
    confirming = effects.opened_dialog and not effects.writes
    quiet = now.calm >= now.settle and (effects.writes or not effects.scheduled)
    if not (effects.loaded or confirming or quiet or now.expired or (now.passive and now.calm >= now.settle)):
        return None
    if now.evidence and not effects.writes:
        return _verified(now, now.evidence)
    if not effects.seen or (now.expected is Expected.STALE and effects.contained and not confirming):
        return _no_effect(now)
    if now.expected is Expected.STALE:
        return _unverified(f"It was sent, but {now.expectation} was there before, so it proves nothing.")
    if effects.remarks and not confirming:
        return _unverified(f"It was sent. {_says(effects.remarks)}")
    if effects.complaints and effects.contained and not confirming:
        return _no_effect(now)
    if effects.writes:
        return _verified(now, f"{effects.writes[0].what} got {effects.writes[0].answer}")
    return _unverified(f"Nothing confirms it: {effects.seen}.")


def _harmless(now: Moment) -> Ruling | None:
    effects = now.effects
    waiting = not now.expired and (now.calm < now.settle or effects.scheduled > 0)
    if now.expected is Expected.STALE and not now.passive:
        if waiting:
            return None
        if effects.seen and not now.evidence:
            return Ruling(Outcome(Verdict.UNVERIFIED, f"{now.expectation} was there before."), Fate.VOID)
    if evidence := now.evidence or effects.seen:
        return None if 0 < effects.scheduled <= now.linger and not now.expired else _verified(now, evidence)
    if now.passive:
        return Ruling(Outcome(Verdict.UNVERIFIED, "Nothing can show its effect."), Fate.VOID)
    return None if waiting else _no_effect(now)


def _verified(now: Moment, evidence: str) -> Ruling:
    sent = now.commit or now.effects.writes
    return Ruling(Outcome(Verdict.VERIFIED, evidence), Fate.DONE if sent else Fate.VOID)


def _unverified(message: str) -> Ruling:
    return Ruling(Outcome(Verdict.UNVERIFIED, message, fix='Add "expect:" or "verify:".'), Fate.UNVERIFIED)


def _no_effect(now: Moment, more: str = "") -> Ruling:
    if now.effects.complaints:
        return _failed(Code.APP_ERROR, _says(now.effects.complaints))
    if now.commit and not now.effects.contained:
        # A desktop program can save with no sign at all.
        return _doubt(Code.NO_EFFECT, f"Nothing showed, and what it sends cannot be seen.{more}")
    return _failed(Code.NO_EFFECT, f"Nothing happened: no request, no new page and no change.{more}")


def _failed(code: Code, message: str) -> Ruling:
    return Ruling(Outcome(Verdict.FAILED, message, code), Fate.VOID)


def _doubt(code: Code, message: str) -> Ruling:
    return Ruling(Outcome(Verdict.IN_DOUBT, f"{message.strip()} It may have taken effect.", code), Fate.OPEN)
