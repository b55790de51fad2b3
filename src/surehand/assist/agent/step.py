"""The `agent` step: replay what is known to work, or else let the model work it out and keep that."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import meta

from surehand.assist.agent.lessons import Lesson, Lessons, NotRepeatable, digest
from surehand.assist.agent.notes import Notes
from surehand.assist.agent.pursuit import Errand, Pursuit
from surehand.assist.agent.tools import Done
from surehand.assist.models.client import Models
from surehand.assist.screens import position_of, under_a_models_rules
from surehand.core.actions.model import Agent
from surehand.core.errors import Code, Failure, Where
from surehand.core.outcome import Verdict
from surehand.core.step import Flow, Step
from surehand.core.trail import Performed
from surehand.core.values import as_text, fold
from surehand.engine.signals import CannotGoOn, DryRunEnd, StepFailed
from surehand.engine.walk import Walk
from surehand.flows.loader import load_steps
from surehand.flows.templates import ENVIRONMENT
from surehand.policy.includes import refuse_includes

ANSWER = "answer"
_LEARNED = re.compile(r"/learned-(\w+)-\w+/")


class AgentSteps:
    def __init__(self, models: Models, lessons: Lessons, flow: Flow | None) -> None:
        self._models, self._lessons = models, lessons
        self._saved = frozenset(one.saves_as or "" for one in flow.all_steps()) if flow else frozenset()
        self._read: dict[Path, Lesson | None] = {}
        # The pages on which a lesson's sign-in has been made.
        self._signed_in: list[tuple[object, Path]] = []

    async def perform(self, walk: Walk, step: Step, action: Agent) -> None:
        run, position = walk.run, position_of(walk, step)
        if action.secrets and run.rules.author == "model":
            raise Failure(Code.DENIED, "A model may not lend secrets to an agent.")
        resumed = walk.replay is not None and not walk.replay.caught_up
        if resumed and walk.replay and not walk.replay.leads_through(position):
            raise CannotGoOn(f"{step.where} needs the page that was lost")
        for name in action.secrets:
            if name not in run.secrets:
                raise Failure(Code.BAD_VALUE, f"The secret {name} is not set.")
        lent = {name: run.secrets[name] for name in action.secrets}
        walk = replace(walk, local={**walk.local, "secret": lent})
        reserved = frozenset({*walk.names, *self._saved} - {step.saves_as})
        errand = Errand(walk, step, action, _folder(walk, step), reserved)
        notebook = run.folder / "agent" / f"{walk.ledger.row.line}-{re.sub(r'[^a-z0-9]', '-', position)}.json"
        path = self._path(errand, resumed)
        lesson = None if notebook.is_file() or path is None else self._lesson(path)
        if lesson and (resumed or lesson.covers(_row(walk))):
            return await self._replay(errand, lesson)
        async with under_a_models_rules(walk, step):
            try:
                return await self._work_out(errand, path, notebook, resumed)
            except (StepFailed, DryRunEnd, Failure) as ending:
                # Another try starts afresh, unless the model was only out of reach.
                if not walk.ledger.sent and getattr(ending, "code", None) is not Code.UNREACHABLE:
                    notebook.unlink(missing_ok=True)
                if isinstance(ending, StepFailed):
                    raise StepFailed(step, replace(ending.outcome, where=step.where)) from None
                raise

    def _path(self, errand: Errand, resumed: bool) -> Path | None:
        """Where the lesson for this goal and place is, or is to go."""
        walk, goal = errand.walk, as_text(errand.step.params["goal"])
        path = self._lessons.path(goal, _place(walk), list(_row(walk)))
        if not resumed:
            return path
        # The page is lost, so only the journal can tell which lesson it was.
        found = _LEARNED.search(next(reversed(walk.ledger.sent)))
        return path.with_stem(f"{path.stem.rpartition('_')[0]}_{found[1]}") if found else None

    def _lesson(self, path: Path) -> Lesson | None:
        if path not in self._read:
            self._read[path] = self._lessons.read(path)
        return self._read[path]

    async def _replay(self, errand: Errand, lesson: Lesson) -> None:
        walk, step, flow = errand.walk, errand.step, lesson.flow
        own = {name: value for name, value in flow.get("vars", {}).items() if name not in _variables(errand)}
        inner = replace(walk, local={**walk.local, **own})
        # An approval of all rows is bound to a step's position, so other steps get other positions.
        path = f"{step.path}/learned-{lesson.path.stem.rpartition('_')[2]}-{digest(lesson.text)}"
        parts = ["setup"] * ((walk.hand, lesson.path) not in self._signed_in) + ["steps", "verify"]
        had = {ANSWER: walk.ledger.names.pop(ANSWER)} if ANSWER in walk.ledger.names else {}
        walk.ledger.event("agent", step=position_of(walk, step), flow=str(lesson.path))
        try:
            async with nullcontext() if lesson.accepted else under_a_models_rules(walk, step):
                for part in parts:
                    refuse_includes(flow.get(part))
                    await inner.steps(load_steps(flow.get(part, []), errand.folder, f"{path}/{part}"))
                    self._signed_in += [(walk.hand, lesson.path)] * (part == "setup")
        except StepFailed as failed:
            outcome = replace(failed.outcome, where=Where(lesson.path.name, failed.step.where.line))
            if outcome.code in (Code.NOT_FOUND, Code.AMBIGUOUS):
                fix = f"{outcome.fix} If the application has changed, delete {lesson.path} and run again."
                outcome = replace(outcome, fix=fix.strip())
            raise StepFailed(failed.step, outcome) from None
        answer = walk.ledger.names.pop(ANSWER, None)
        walk.ledger.names.update(had | ({step.saves_as: answer} if step.saves_as else {}))

    async def _work_out(self, errand: Errand, path: Path | None, notebook: Path, resumed: bool) -> None:
        walk, step, notes = errand.walk, errand.step, Notes.read(notebook)
        pursuit = Pursuit(self._models, errand, notes, notebook)
        if not resumed:
            await pursuit.agree_on_a_plan()
        await pursuit.hands.catch_up()
        if walk.replay and not walk.replay.caught_up:
            if notes.finished and not walk.replay.leads_through(position_of(walk, step)):
                return
            raise CannotGoOn(f"the agent of {step.where} needs the page that was lost")
        pursuit.hands.facts.changed |= resumed
        done = await pursuit.reach_the_goal()
        notes.finished = True
        notes.write(notebook)
        if step.saves_as:
            walk.ledger.names[step.saves_as] = done.answer or None
        facts = {"step": position_of(walk, step), "where": str(step.where), "control": errand.action.goal}
        walk.ledger.event(
            "step", verb="agent", verdict=Verdict.VERIFIED, message=f'saw "{done.evidence}"', **facts
        )
        if path and not resumed:
            self._learn(errand, path, pursuit, done)

    def _learn(self, errand: Errand, path: Path, pursuit: Pursuit, done: Done) -> None:
        walk, goal = errand.walk, as_text(errand.step.params["goal"])
        try:
            trail = _giving_the_answer(pursuit.hands.trail.performed, pursuit.hands.last_read, done)
            notes = self._lessons.write(path, goal, trail, _row(walk), _variables(errand))
        except NotRepeatable as reason:
            return walk.run.notify(f"These steps are not kept, so the model will be asked again: {reason}")
        self._read.pop(path, None)
        self._signed_in.append((walk.hand, path))
        walk.ledger.event("agent", step=position_of(walk, errand.step), flow=str(path))
        return walk.run.notify(" ".join(["The steps are kept, and need no model from now on.", *notes]))


def _giving_the_answer(trail: list[Performed], read: tuple[int, Any] | None, done: Done) -> list[Performed]:
    if not done.answer:
        return trail
    if read and fold(as_text(read[1])) == fold(done.answer):
        return [
            replace(one, step=one.step | {"save_as": ANSWER}) if one.number == read[0] else one
            for one in trail
        ]
    # Models also put a mere "It is saved" there.
    if any(one.commit for one in trail):
        return trail
    raise NotRepeatable("the answer is the model's own, not something that a step read.")


def _row(walk: Walk) -> Mapping[str, Any]:
    return walk.ledger.row.row.cells


def _place(walk: Walk) -> str:
    screen = walk.hand.surfaces.screen
    return screen.place if screen else ""


def _variables(errand: Errand) -> dict[str, Any]:
    """The names in the goal, whose values will differ another time."""
    names = meta.find_undeclared_variables(ENVIRONMENT.parse(as_text(errand.step.params["goal"])))
    return {name: errand.walk.names[name] for name in names - {"row"} if name in errand.walk.names}


def _folder(walk: Walk, step: Step) -> Path:
    allowed = walk.run.rules.folders
    usable = (one for one in (step.folder, Path.cwd()) if any(map(one.is_relative_to, allowed)))
    return next(usable, allowed[0] if allowed else step.folder)
