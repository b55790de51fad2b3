"""Judging what came of an action, as a pure function of what has been seen so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from surehand.core.driver import Effects
from surehand.core.errors import Code
from surehand.core.outcome import IntentStatus, Outcome, Verdict
from surehand.proof.acceptance import decisive, firm_sign, page_sign
from surehand.proof.state import CommitState

# After a refusal by status code, how long the application gets to put its own words on the screen.
_FOR_A_MESSAGE = 0.4
# In times the step's `settle`.
_FOR_A_LATE_REFUSAL = 5


class Expected(Enum):
    NOTHING = auto()  # No `expect`, or one that holds but is a mere state, such as `gone`.
    UNMET = auto()
    STALE = auto()  # It holds, but just as it did before the action.
    MET = auto()


@dataclass(frozen=True)
class Observation:
    """One look at the application after an action."""

    effects: Effects
    commit: bool = False
    expected: Expected = Expected.NOTHING
    # The expectation in words.
    expectation: str = ""
    # The step's `fail_on` has come about.
    fails: bool = False
    # What the driver itself saw: a value read back, or a state that already held.
    evidence: str = ""
    lists_files: bool = False
    # The action has no effect of its own to wait for.
    passive: bool = False
    # Seconds since the last of the action's requests finished.
    calm: float = 0
    settle: float = 1
    # The longest delay of the application's own making that is waited out after a harmless effect.
    linger: float = 0
    expired: bool = False
    # Earlier rows stood just so, and nothing more happened to them.
    familiar: bool = False


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    # What the step's commit becomes, if it has one.
    state: CommitState
    # It is unconfirmed only because the application said nothing.
    silent: bool = False

    @property
    def fate(self) -> IntentStatus | None:
        return self.state.fate


def judge(now: Observation) -> Judgement | None:
    """The verdict, or None while it is too early to say."""
    now = replace(now, effects=replace(now.effects, writes=decisive(now.effects.writes)))
    in_flight = [write for write in now.effects.writes if write.state == "pending"]
    if in_flight:
        return _doubt(Code.TIMEOUT, f"{in_flight[0].what} got no answer in time.") if now.expired else None
    if now.effects.errors or any(write.state != "accepted" for write in now.effects.writes):
        return _refused(now)
    if now.effects.sign_in_refused and now.expected is not Expected.MET:
        # It may be the first step of two, so the page gets the time to ask for more.
        waits = (now.calm < _FOR_A_MESSAGE or now.effects.scheduled) and not now.expired
        return None if waits else _refused_sign_in(now, now.effects.sign_in_refused)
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


def _refused(now: Observation) -> Judgement | None:
    effects = now.effects
    by_state = {write.state: write for write in reversed(effects.writes)}
    # The browser's own error page is not the application's word.
    said = "" if any(write.turned_away for write in effects.writes) else _says(effects.errors)
    if not said and now.calm < _FOR_A_MESSAGE and not effects.loaded and not now.expired:
        return None
    if unknown := by_state.get("unknown"):
        return _doubt(Code.APP_ERROR, f"{unknown.what} got {unknown.answer}. {said}")
    rejected = by_state.get("rejected")
    message = said or (f"{rejected.what} got {rejected.answer}." if rejected else "")
    if "accepted" in by_state and rejected:
        return _doubt(Code.APP_ERROR, f"{message} But {by_state['accepted'].what} was accepted.")
    if effects.sign_in_refused and not effects.writes:
        return _refused_sign_in(now, message)
    if against := _against_rejection(now):
        return _doubt(Code.APP_ERROR, f"{message} But {against}.")
    expired_sign_in = rejected is not None and (effects.signed_out or rejected.answer.startswith("HTTP 401"))
    return _failed(Code.SIGNED_OUT if expired_sign_in else Code.APP_ERROR, message)


def _against_rejection(now: Observation) -> str:
    """Why an error does not prove that nothing was saved; nothing where it does."""
    effects, signs = now.effects, now.effects.signs
    rejections = [write for write in effects.writes if write.state == "rejected"]
    unseen = now.commit and signs is not None and not effects.contained
    if not (effects.writes or unseen) or any(not write.by_body for write in rejections):
        return ""
    if now.expected is Expected.MET:
        return f"it showed {now.expectation}"
    if sign := firm_sign(effects):
        return sign
    if signs is None or rejections or now.fails:
        return ""
    if sign := page_sign(effects):
        return sign if effects.writes or signs.moved_to else ""
    if signs.marked_error and (signs.form == "kept" or not effects.writes):
        return ""
    sent = f"{effects.writes[0].what} got {effects.writes[0].answer}" if effects.writes else "a request left"
    return f"{sent}, and nothing proves that it was refused"


def _refused_sign_in(now: Observation, message: str) -> Judgement:
    return _failed(Code.SIGNED_OUT if "HTTP 401" in now.effects.sign_in_refused else Code.APP_ERROR, message)


def _unmet(now: Observation) -> Judgement:
    if not now.effects.seen and not now.evidence and not now.passive:
        return _no_effect(now, f" Waited for {now.expectation}.")
    said = _says([*now.effects.remarks, *now.effects.complaints])
    message = f"Waited in vain for {now.expectation}. {said}".strip()
    if now.effects.writes or (now.commit and not now.effects.contained):
        return _doubt(Code.TIMEOUT, message)
    return _failed(Code.TIMEOUT, message + (" Nothing was sent." if now.commit else ""))


def _sent_without_proof(now: Observation) -> Judgement | None:
    effects = now.effects
    confirming = effects.opened_dialog and not effects.writes
    quiet = (now.calm >= now.settle and (effects.writes or not effects.scheduled)) or (
        now.familiar and effects.writes and now.expected is Expected.NOTHING
    )
    if not (effects.loaded or confirming or quiet or now.expired or (now.passive and now.calm >= now.settle)):
        return None
    uploaded = now.lists_files and not (effects.complaints or any(one.warning for one in effects.writes))
    if now.evidence and (uploaded or not effects.writes):
        return _verified(now, now.evidence)
    if not effects.seen or (now.expected is Expected.STALE and effects.contained and not confirming):
        return _no_effect(now)
    if now.expected is Expected.STALE and effects.input_kept and not confirming:
        # On a busy machine, a refusal may take long to show beside the last row's "Saved".
        if now.calm < _FOR_A_LATE_REFUSAL * now.settle and not now.expired:
            return None
        return _doubt(
            Code.TIMEOUT, f"The form still holds its values, and {now.expectation} was there before."
        )
    if now.expected is Expected.STALE:
        return unverified(f"It was sent, but {now.expectation} was there before, so it proves nothing.")
    if effects.writes and effects.signs and now.commit:
        return _by_signs(now)
    if effects.remarks and not confirming:
        return unverified(f"It was sent. {_says(effects.remarks)}")
    if effects.complaints and effects.contained and not confirming:
        return _no_effect(now)
    if effects.writes:
        return _verified(now, f"{effects.writes[0].what} got {effects.writes[0].answer}")
    return unverified(f"Nothing confirms it: {effects.seen}.")


def _by_signs(now: Observation) -> Judgement:
    """Judges a sent commit by the signs of success in its answer or page. HTTP 200 alone is none."""
    effects = now.effects
    warnings = [write.warning for write in effects.writes if write.warning]
    # A message that may be good or bad outweighs a form that closes, but not the application's own word.
    if sign := firm_sign(effects) or ("" if warnings or effects.remarks else page_sign(effects)):
        return _verified(now, sign)
    text = [*effects.remarks, *(effects.signs.text if effects.signs else ()), *warnings]
    first = effects.writes[0]
    said = _says(list(dict.fromkeys(text))[:5]) or f"{first.what} got {first.answer}, and nothing else shows."
    return replace(unverified(f"It was sent. {said}"), silent=not text)


def _harmless(now: Observation) -> Judgement | None:
    effects = now.effects
    waiting = not now.expired and (now.calm < now.settle or effects.scheduled > 0)
    if now.expected is Expected.STALE and not now.passive:
        if waiting:
            return None
        if effects.seen and not now.evidence:
            return Judgement(
                Outcome(Verdict.UNVERIFIED, f"{now.expectation} was there before."), CommitState.WITHDRAWN
            )
    if evidence := now.evidence or effects.seen:
        lingers = 0 < effects.scheduled <= now.linger and not (now.expired or now.familiar)
        return None if lingers else _verified(now, evidence)
    if now.passive:
        return Judgement(Outcome(Verdict.UNVERIFIED, "Nothing can show its effect."), CommitState.WITHDRAWN)
    return None if waiting else _no_effect(now)


def _verified(now: Observation, evidence: str) -> Judgement:
    sent = now.commit or now.effects.writes
    return Judgement(
        Outcome(Verdict.VERIFIED, evidence), CommitState.ACCEPTED if sent else CommitState.WITHDRAWN
    )


def unverified(message: str) -> Judgement:
    return Judgement(
        Outcome(Verdict.UNVERIFIED, message, fix='Add "expect:" or "verify:".'), CommitState.UNCONFIRMED
    )


def _no_effect(now: Observation, more: str = "") -> Judgement:
    if now.effects.complaints:
        return _failed(Code.APP_ERROR, _says(now.effects.complaints))
    if now.commit and not now.effects.contained:
        # A desktop program can save with no sign at all.
        return _doubt(Code.NO_EFFECT, f"Nothing showed, and what it sends cannot be seen.{more}")
    return _failed(Code.NO_EFFECT, f"Nothing happened: no request, no new page and no change.{more}")


def _failed(code: Code, message: str) -> Judgement:
    return Judgement(Outcome(Verdict.FAILED, message, code), CommitState.REJECTED)


def _doubt(code: Code, message: str) -> Judgement:
    return Judgement(
        Outcome(Verdict.IN_DOUBT, f"{message.strip()} It may have taken effect.", code), CommitState.IN_DOUBT
    )
