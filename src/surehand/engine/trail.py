"""Records what a live session has performed, in a form that can be replayed without its refs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from jinja2 import TemplateError, meta

from surehand.core.actions import Effect
from surehand.core.actions.screen import FillForm, Hover
from surehand.core.deadline import Deadline
from surehand.core.driver import Effects, Surface
from surehand.core.errors import Failure
from surehand.core.outcome import Outcome, Verdict
from surehand.core.snapshot import Snapshot
from surehand.core.step import Step
from surehand.core.target import Target
from surehand.core.trail import DescribesControls, NamesControls, Performed, Surroundings, literal, spelled
from surehand.engine.conditions import settled_snapshot
from surehand.engine.context import RunContext
from surehand.engine.surfaces import Surfaces
from surehand.engine.task import Task
from surehand.engine.verdict import Expected
from surehand.flows.templates import ENVIRONMENT, is_template, render
from surehand.policy.commits import searches, signs_in

# What a step wants of a target: by the key that holds it and, for its main target, by its verb.
_PURPOSES = {
    "within": "scope", "next": "click", "of": "read", "click": "click", "hover": "click", "drag": "click",
    "download": "click", "fill": "field", "read": "read", "read_table": "table",
}  # fmt: skip
_TARGET_KEYS = {*_PURPOSES, "to", "before", "after", "near", "visible", "gone", "enabled"}
_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox", "checkbox", "switch", "group", "slider")
_NO_NAME = "Nothing but a ref names its control, and a ref does not last. Give it a target by hand."


class Trail:
    """Is called before each step, after each of its actions, and at its end."""

    def __init__(self, run: RunContext, surfaces: Surfaces) -> None:
        self._run = run
        self._surfaces = surfaces
        self.performed: list[Performed] = []
        self._targets: dict[str, list[Any]] = {}
        self._actions: list[tuple[Task, Outcome]] = []
        self._before: Snapshot | None = None
        self._around: Surroundings | None = None
        # Plain texts that screens have shown when nothing had just been committed.
        self._standing: set[str] = set()
        self._answers: set[str] = set()
        # What the fields held before they were first filled, since the last commit or page.
        self._old: dict[str, str] = {}
        self._initial: dict[str, str] = {}
        self._filling = False

    async def begin(self, step: Step, names: Mapping[str, Any]) -> None:
        """Finds readable targets for the step's refs while their controls are still there."""
        self._targets, self._actions = {}, []
        for ref, purpose in _refs(_written(step), ""):
            self._targets[ref] = await self._named(ref, purpose)
        self._before = await self._look() if step.action.effect is Effect.TRIGGER else None
        was_filling, self._filling = self._filling, step.action.effect is Effect.INPUT
        if self._filling and not was_filling and (form := await self._look()):
            fields = {one.name: one.value for one in form.elements if one.value is not None}
            self._initial = fields | self._initial
        self._standing |= {*_texts(self._before), *_clickable_texts(self._before)} - self._answers
        self._around = await self._surroundings(step, names)

    def lasting(self, step: Step) -> dict[str, Any]:
        """The step last given to `begin`, with its refs replaced by readable targets."""
        written: dict[str, Any] = self._lasting(_written(step), {})
        return written

    def note(self, task: Task, outcome: Outcome) -> None:
        for one in task.resolved.entered if task.resolved else ():
            self._old.setdefault(one.label, self._initial.get(one.label, one.old))
        if outcome.verdict is not Verdict.FAILED:
            self._actions.append((task, outcome))

    async def end(self, step: Step, number: int, names: Mapping[str, Any], *, whole: bool) -> None:
        """`names` are the call's own, which a flow will not have. `whole` says that nothing in it failed."""
        screen = self._surfaces.screen
        base = Performed({}, number, led_to=self._run.redactor.text(screen.place) if screen else "")
        written = self._with_whole_paths(self._lasting(_written(step), names))
        if self._actions and not _has_held(self._actions[-1][0]):
            written.pop("expect", None)
        if any(not found for found in self._targets.values()):
            base = replace(base, caveat=_NO_NAME)
        if step.action is FillForm and not step.blocks and isinstance(written["fill_form"], dict):
            fields = list(written["fill_form"].items())
            for index, (task, _) in enumerate(self._actions):
                last = index == len(fields) - 1
                own = {k: v for k, v in written.items() if last or k != "expect"}
                self.performed.append(self._of(task, base, own | {"fill_form": dict([fields[index]])}))
        elif step.action.effect is Effect.CONTROL:
            commit = any(task.commit for task, _ in self._actions)
            if whole or commit:
                self.performed.append(replace(base, step=written, commit=commit))
        elif self._actions:
            task, outcome = self._actions[-1]
            main = step.params.get(step.action.main or "")
            aliases = self._targets.get(main.get("ref", ""), [])[1:] if isinstance(main, dict) else []
            done = self._of(task, replace(base, aliases=aliases, around=self._around), written)
            self.performed.append(await self._with_evidence(done, task, outcome) if done.commit else done)
            if done.commit or done.browses or task.action.effect is Effect.OPEN:
                self._old, self._initial = {}, {}

    def _with_whole_paths(self, data: Any) -> Any:
        """Makes relative paths absolute, as a flow would read them from another folder."""
        if isinstance(data, dict):
            return {key: self._with_whole_paths(item) for key, item in data.items()}
        if isinstance(data, list):
            return [self._with_whole_paths(item) for item in data]
        for task, _ in self._actions if isinstance(data, str) and not is_template(data) else ():
            reaches = [*task.action.reaches(), *(task.resolved.reaches if task.resolved else ())]
            files = {one.name for one in reaches if one.kind in ("read", "write")}
            with suppress(OSError, ValueError, RuntimeError):
                if files and (path := str(task.action.file(data))) in files:
                    return literal(path + "/" * data.endswith(("/", "\\")))
        return data

    def _of(self, task: Task, base: Performed, step: dict[str, Any]) -> Performed:
        resolved, mask = task.resolved, self._run.redactor
        if resolved is None:
            return replace(base, step=step, place=base.led_to)
        trigger = task.action.effect is Effect.TRIGGER and not task.commit
        return replace(
            base,
            step=step,
            place=mask.text(resolved.place),
            commit=task.commit or resolved.appends,
            signs_in=trigger and signs_in(resolved),
            browses=trigger and (resolved.leads_away or searches(resolved)),
            form=mask.data(resolved.values, keys=True) if task.commit else {},
            label=mask.text(resolved.element.name) if resolved.element and task.action.verb == "fill" else "",
            title=mask.text(resolved.form.title),
            identified=resolved.form.identified,
        )

    async def _with_evidence(self, done: Performed, task: Task, outcome: Outcome) -> Performed:
        """A commit with what its form held before, and what appeared after it."""
        mask, effects = self._run.redactor, task.observation.effects if task.observation else None
        successes = mask.data(list(effects.signs.successes)) if effects and effects.signs else []
        proven = outcome.verdict is Verdict.VERIFIED or bool(successes)
        done = replace(done, old=mask.data(self._old, keys=True), initial=self._initial, proven=proven)
        before, after = self._before, self._before and await self._look()
        if not before or not after:
            return done
        old = {one.name for one in before.elements if one.role == "row"}
        standing = [*_texts(before), *_clickable_texts(before), *before.alerts]
        loaded = before.place != after.place or bool(effects and effects.loaded)
        shown = [*_texts(after), *_clickable_texts(after) * (not loaded)]
        new = [one for one in shown if one not in self._standing and one not in standing]
        self._answers |= set(new)
        successes = [one for one in successes if _is_unbroken(one, [*_texts(after), *after.alerts])]
        alerts = [one for one in after.alerts if one not in self._standing]
        return replace(
            done,
            proven=proven or (_got_no_word(effects) and _has_closed(before, after)),
            roles=_roles(before),
            standing=standing,
            messages=[*successes, *(one for one in alerts if one not in before.alerts), *new * (not loaded)],
            landing=new * loaded,
            rows=[one.name for one in after.elements if one.role == "row" and one.name not in old],
        )

    async def _surroundings(self, step: Step, names: Mapping[str, Any]) -> Surroundings | None:
        screen = self._surfaces.screen
        if step.action.verb in ("click", "download", "hover") and isinstance(screen, DescribesControls):
            with suppress(Failure, ValueError, KeyError):
                target = Target.model_validate(render(step.params, names)["target"])
                async with Deadline(self._run.settings.timeout).enforced():
                    return None if target.by_pixels else await screen.surroundings(target)
        return None

    async def _look(self) -> Snapshot | None:
        if screen := self._surfaces.screen:
            with suppress(Failure):
                async with Deadline(self._run.settings.timeout).enforced():
                    return await settled_snapshot(screen, self._run.redactor)
        return None

    async def _named(self, ref: str, purpose: str) -> list[Any]:
        found: list[Target] = []
        if screen := self._surfaces.screen:
            with suppress(Failure, ValueError):
                async with Deadline(self._run.settings.timeout).enforced():
                    found = await targets_for(screen, Target(ref=ref), purpose)
        return [spelled(one) for one in found if not self._run.redactor.finds(str(one))]

    def _lasting(self, data: Any, names: Mapping[str, Any], key: str = "") -> Any:
        """Written data with its refs named, and with the call's own names replaced by their values."""
        if isinstance(data, dict):
            if key in _TARGET_KEYS and self._targets.get(str(data.get("ref"))):
                return self._targets[data["ref"]][0]
            return {self._lasting(k, names): self._lasting(item, names, k) for k, item in data.items()}
        if isinstance(data, list):
            return [self._lasting(item, names, key) for item in data]
        if is_template(data):
            with suppress(Failure, TemplateError):
                if meta.find_undeclared_variables(ENVIRONMENT.parse(data)) & (names.keys() - {"row"}):
                    return literal(self._run.redactor.data(render(data, {**self._run.names, **names})))
        return data


async def targets_for(surface: Surface, target: Target, purpose: str) -> list[Target]:
    """Readable targets for the control of a ref, best first. A driver may know better than its snapshot."""
    if isinstance(surface, NamesControls):
        return await surface.targets_for(target, purpose)
    elements = (await surface.observe()).elements
    own = next((one for one in elements if one.ref == target.ref), None)
    if own is None:
        return []
    label = {"name": own.name} if own.name else {}
    cells = [{"row": cell} for cell in own.row.split(" | ") if cell.strip()]
    peers = [one for one in elements if one.role == own.role and (not own.name or one.name == own.name)]
    for kind in [*([label] if label else []), {"role": own.role, **label}]:
        tried = [Target.model_validate(kind | cell) for cell in cells or [{}]]
        if good := [one for one in tried if await _resolves_like(surface, one, target)]:
            return good
    counted = Target.model_validate({"role": own.role, **label, "nth": peers.index(own) + 1})
    return [counted] if await _resolves_like(surface, counted, target) else []


async def _resolves_like(surface: Surface, one: Target, other: Target) -> bool:
    with suppress(Failure):
        found, meant = [(await surface.resolve(Hover(target=target))).element for target in (one, other)]
        return found is not None and found == meant
    return False


def _has_held(task: Task) -> bool:
    """False where the task's `expect` never came true, or was true before it."""
    return task.observation is None or task.observation.expected in (Expected.MET, Expected.NOTHING)


def _texts(screen: Snapshot | None) -> list[str]:
    return [one.name for one in screen.elements if one.role in ("text", "heading")] if screen else []


def _clickable_texts(screen: Snapshot | None) -> list[str]:
    """A message that a click dismisses is among these."""
    return [one.name for one in screen.elements if one.role == "clickable" and not one.row] if screen else []


def _got_no_word(effects: Effects | None) -> bool:
    """Whether a commit's requests were accepted, and the page had said nothing when it was judged."""
    if not (effects and effects.writes) or effects.errors or effects.remarks or effects.complaints:
        return False
    return all(one.state == "accepted" and not one.warning for one in effects.writes)


def _has_closed(before: Snapshot, after: Snapshot) -> bool:
    """A slow page closes its form's dialog only after the step was judged."""
    return before.modal is not None and after.modal is None and not after.alerts


def _is_unbroken(message: str, shown: list[str]) -> bool:
    """False for a message that is shown in pieces, with links between them that it leaves out."""
    return any(message in one for one in shown) or not any(len(one) > 3 and one in message for one in shown)


def _roles(screen: Snapshot) -> dict[str, str]:
    """The role of each field, by label. A label that two fields have gets none."""
    fields = [one for one in screen.elements if one.role in _FIELDS and one.name]
    count = Counter(one.name for one in fields)
    return {one.name: one.role if count[one.name] == 1 else "" for one in fields}


def _written(step: Step) -> dict[str, Any]:
    """A loaded step in the flow syntax again."""
    verb, main = step.action.verb, step.action.main or ""
    blocks = {key: [_written(inner) for inner in block] for key, block in step.blocks.items()}
    rest = {key: value for key, value in step.params.items() if key != main}
    return {verb: step.params.get(main), **rest, **step.options, **({} if verb == "flow" else blocks)}


def _refs(data: Any, key: str) -> Iterator[tuple[str, str]]:
    """Each ref in written data, with the purpose of its target."""
    if isinstance(data, dict):
        if isinstance(data.get("ref"), str) and key in _TARGET_KEYS:
            yield data["ref"], _PURPOSES.get(key, "any")
        for inner, item in data.items():
            yield from _refs(item, inner)
    elif isinstance(data, list):
        for item in data:
            yield from _refs(item, key)
