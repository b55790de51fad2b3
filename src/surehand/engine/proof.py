"""Seeks further proof of a commit, from the answers to earlier rows and from the saved record."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from surehand.core.driver import Effects, Entered, Surface
from surehand.core.errors import Code
from surehand.core.outcome import Outcome, Proof, RunStatus, Verdict
from surehand.core.question import Question
from surehand.engine.context import RunContext
from surehand.engine.questions import approval_in_person
from surehand.engine.read_back import read_back
from surehand.engine.task import Task
from surehand.engine.verdict import Expected, Judgement, Observation, unverified
from surehand.journal.records import Problem
from surehand.proof.acceptance import Shape, shape_of
from surehand.proof.state import CommitState

Picture = Callable[[Task, str], Awaitable[str]]
_MOST_SHAPES = 20
_PROOFS: dict[CommitState, Proof] = {CommitState.STORED: "stored", CommitState.ACCEPTED: "accepted"}


async def prove(
    run: RunContext, task: Task, surface: Surface, seen: Observation, judgement: Judgement, picture: Picture
) -> Judgement:
    """Gives an accepted or unconfirmed commit the best proof that can be had."""
    entered, shape, value = _entered(task), answer_shape(task, seen.effects), judgement.outcome.value
    step = f"{task.step_id} {run.history.operations.get(task.step_id, '')}"
    # A live session's steps are each taken once.
    known = run.history.successes.setdefault(step, []) if run.plan.path else []
    if shape and seen.expected is Expected.NOTHING:
        judgement = _by_shape(run, judgement, seen, shape, step, known)
    if entered:
        judgement = await _by_record(run, task, surface, entered, judgement, picture)
    if shape and judgement.state is CommitState.UNCONFIRMED and not known:
        judgement = await _by_person(run, task, judgement, f"{step} | {shape}", picture)
    if shape and judgement.outcome.verdict is Verdict.VERIFIED and shape not in known:
        known[_MOST_SHAPES:] = [shape]
    proof = _PROOFS.get(judgement.state, "")
    return replace(judgement, outcome=replace(judgement.outcome, value=value, proof=proof))


def _entered(task: Task) -> list[Entered]:
    every = task.resolved.entered if task.resolved else ()
    return [one for one in every if one.kind not in ("search", "secret")]


def answer_shape(task: Task, effects: Effects) -> Shape | None:
    return shape_of(effects, [*task.row_texts, *(one.shown for one in _entered(task))])


def _by_shape(
    run: RunContext, judgement: Judgement, seen: Observation, shape: Shape, step: str, known: list[Shape]
) -> Judgement:
    if judgement.state is CommitState.UNCONFIRMED:
        alike = shape in known or run.decisions.has("successes", run.redactor.text(f"{step} | {shape}"))
        return _accepted("it was answered like a row that is known to have gone in") if alike else judgement
    marked = bool(seen.effects.signs and seen.effects.signs.successes)
    if not known or any(
        shape.is_answered_like(one) or (marked and shape.has_response_like(one)) for one in known
    ):
        return judgement
    text = " ".join(seen.effects.signs.text)[:300] if seen.effects.signs else ""
    said = f' The application says: "{text}"' if text else ""
    how = judgement.outcome.message
    return unverified(f"It was sent, and {how}, but the rows that went in were answered otherwise.{said}")


async def _by_record(
    run: RunContext,
    task: Task,
    surface: Surface,
    entered: list[Entered],
    judgement: Judgement,
    picture: Picture,
) -> Judgement:
    accepted = judgement.state is CommitState.ACCEPTED
    found = await read_back(task, run, surface, entered, lambda: picture(task, "question"), accepted=accepted)
    if found.result == "unseen":
        return judgement
    if found.result == "stored":
        how = f"{judgement.outcome.message}; " if accepted else ""
        return Judgement(Outcome(Verdict.VERIFIED, how + found.message), CommitState.STORED)
    if found.first and run.plan.path:
        stops = f"The first row was not stored as given, so the run paused. {found.message}"
        run.control.stop(RunStatus.PAUSED, Problem(Code.MISMATCH, stops))
    return Judgement(Outcome(Verdict.FAILED, found.message, Code.MISMATCH, found.fix), CommitState.DIFFERS)


async def _by_person(
    run: RunContext, task: Task, judgement: Judgement, subject: str, picture: Picture
) -> Judgement:
    """Asks a person at the terminal, once for a step, whether the application's answer means success."""
    if task.step_id in run.history.asked_about:
        return judgement
    run.history.asked_about.add(task.step_id)
    reason = f"nothing shows whether it was saved. {judgement.outcome.message} Say yes only if it was"
    place = task.resolved.place if task.resolved else ""
    question = Question(
        "step",
        reason,
        place,
        f"count {task.label} as saved",
        row=task.ledger.row.line,
        step=f"{task.position}+saved",
    )
    with task.deadline.paused():
        answer = await approval_in_person(run, question, question.step, lambda: picture(task, "question"))
    if answer is None:
        return judgement
    run.decisions.add("successes", run.redactor.text(subject), answer.by)
    return _accepted(f"{answer.by or 'a person'} saw that it was saved")


def _accepted(evidence: str) -> Judgement:
    return Judgement(Outcome(Verdict.VERIFIED, evidence), CommitState.ACCEPTED)
