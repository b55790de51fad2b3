"""Work with no written flow: `fill`, `do` and `plan`. Each writes a flow, which then runs like any other."""

import re
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from surehand.api.runs import RunsApi
from surehand.assist.agent.lessons import digest, name_for
from surehand.assist.assistant import ModelAssistant
from surehand.assist.drafts import as_yaml
from surehand.assist.models.client import Models
from surehand.assist.models.providers import endpoints
from surehand.assist.start import Start, start_at
from surehand.core.errors import SurehandError, UsageError, Where, as_usage_error
from surehand.core.files import read_text, write_file
from surehand.core.outcome import RowStatus, RunStatus
from surehand.core.row import Row, Sheet
from surehand.core.settings import Settings
from surehand.core.trail import literal
from surehand.drivers.office.rows import read_sheet
from surehand.engine.interpreter import Interpreter
from surehand.engine.ledger import Ledger
from surehand.engine.signals import AwaitingHuman, Interrupted, StepFailed
from surehand.engine.worker import SetupFailed, SharedSignIn, Worker
from surehand.flows.loader import load_flow
from surehand.flows.yaml_text import parse_yaml
from surehand.journal.records import Plan, RowRecord
from surehand.policy.hosts import host_of
from surehand.reports.results import without_results
from surehand.reports.summary import ModelUsage, Note, RunResult
from surehand.runtime.acceptance import MODEL_MARK, author_of, lessons_for, note_named_host
from surehand.runtime.library import find_flow
from surehand.runtime.plans import PathLike, encoding_for
from surehand.runtime.preflight import checked_uses, require_secrets, results_path

if TYPE_CHECKING:
    from surehand.assist.forms.assignment import Choose
    from surehand.assist.forms.layout import Layout

_ADDRESS = re.compile(r"https?://[!#-&(-;=?-~]*[\w/=#&-]", re.ASCII)
_READING = ("sheet", "header_row", "dates")


@dataclass(frozen=True)
class Planned:
    """A flow that a model wrote. It runs under the rules for a model until a person accepts it."""

    path: Path
    text: str
    model: ModelUsage


class TasksApi(RunsApi):
    """A part of `AsyncSurehand`. Keywords that are not named here are those of `run`."""

    async def fill(
        self,
        /,
        url: str | None,
        rows: PathLike,
        *,
        window: str | None = None,
        map: Mapping[str, str | None] | None = None,
        later: Mapping[str, str] | None = None,
        set: Mapping[str, Any] | None = None,
        open: str | Sequence[str] = (),
        submit: str | Sequence[str] = (),
        expect: str | None = None,
        key: str | None = None,
        stay: bool = False,
        existing: Literal["update", "skip", "fail"] | None = None,
        missing: Literal["create", "fail"] | None = None,
        list: str | None = None,
        edit: str | None = None,
        group_by: str | None = None,
        format: Mapping[str, str] | None = None,
        next: str | Sequence[str] = (),
        setup: PathLike | None = None,
        profile: str | None = None,
        save: PathLike | None = None,
        choose: "Choose | None" = None,
        on_layout: "Callable[[Layout], None] | None" = None,
        **options: Any,
    ) -> RunResult:
        """Matches a sheet's columns to a form's fields and enters every row, as `surehand fill` does."""
        from surehand.assist.forms.columns import columns_of
        from surehand.assist.forms.layout import EXISTED, FILLED, KEY_PARTS, FillOptions
        from surehand.assist.forms.options import check_options
        from surehand.assist.forms.steps import flow_of, name_of
        from surehand.assist.forms.survey import FormSurveyor

        if not url and not window:
            raise UsageError("Give the form's address, or --window TITLE.")
        start = self._start(url, window, setup, profile)
        name = name_of(url, window, updates=existing == "update")
        path = Path(rows).expanduser().resolve()
        sheet = _sheet(path, options, [FILLED, EXISTED, *KEY_PARTS], self.settings)
        results_path(options.get("results"), Plan(rows_file=str(path)))
        fill_options = FillOptions(
            labels=map or {},
            later=later or {},
            values=set or {},
            open=_as_list(open),
            submit=_as_list(submit),
            expect=expect,
            key=key,
            stay=stay,
            formats=format or {},
            next=_as_list(next),
            group_by=group_by,
            existing=existing,
            missing=missing,
            list=list,
            edit=edit,
        )
        check_options(fill_options, columns_of(sheet), in_window=bool(window))
        if missing == "fail":
            # Nothing can be created twice, so a record that was updated before may be updated again.
            options["changed"] = True
        places = [*start.opening, *([{"navigate": literal(list)}] if list else [])]
        async with self._visit(start, name, options.get("vars"), places) as (interpreter, models):
            surveyor = FormSurveyor(interpreter, models, sheet, choose)
            layout = await surveyor.layout(start.opening, url, fill_options)
        flow = self._save_new(as_yaml(flow_of(name, start, layout, fill_options, path)), name, save)
        if on_layout:
            on_layout(layout)
        result = await self.run(flow, rows=path, **options)
        return replace(result, model=self.show(interpreter.run.id).model + result.model)

    async def do(
        self,
        /,
        task: str,
        *,
        url: str | None = None,
        window: str | None = None,
        secrets: Sequence[str] = (),
        setup: PathLike | None = None,
        profile: str | None = None,
        save: PathLike | None = None,
        **options: Any,
    ) -> RunResult:
        """Has a model do a task, as `surehand do` does. A task that has been done here before needs none."""
        task = _nonblank(task)
        start, name = (
            self._start(url or (None if window else _address_in(task)), window, setup, profile),
            name_for(task),
        )
        goal = task if options.get("rows") or options.get("vars") else literal(task)
        if not lessons_for(self.settings).knows(goal):
            endpoints(self.settings, '"do"')
        if save:
            _require_free(Path(save), name)
        step = {"agent": goal, "save_as": "answer"} | ({"secrets": list(secrets)} if secrets else {})
        flow = start.flow(name, [*start.opening, step], description=task)
        result = await self.run(self._save_new(as_yaml(flow), name, None), **options)
        used = [event.data["flow"] for event in self._journal.events(result.run_id, "agent")]
        if used and (result.counts[RowStatus.DONE] or result.counts[RowStatus.UNVERIFIED]):
            text = _whole_flow(start, name, task, Path(used[-1]))
            saved = self._save_beside(save or self.settings.home / "flows" / f"{name}.yaml", text)
            note = Note(None, None, f"The flow is kept as {saved}")
            result = replace(result, notes=[*result.notes, note])
        return result

    async def plan(
        self,
        /,
        task: str,
        *,
        url: str | None = None,
        window: str | None = None,
        rows: PathLike | None = None,
        secrets: Sequence[str] = (),
        setup: PathLike | None = None,
        profile: str | None = None,
        save: PathLike | None = None,
        **options: Any,
    ) -> Planned:
        """Has a model write a flow for a task, as `surehand plan` does. None of its steps is run."""
        from surehand.assist.planner import plan

        task = _nonblank(task)
        endpoints(self.settings, '"plan"')
        start, name = (
            self._start(url or (None if window else _address_in(task)), window, setup, profile),
            name_for(task),
        )
        sheet = _sheet(Path(rows).expanduser().resolve(), options, [], self.settings) if rows else None
        cells = [one.cells for one in sheet.rows] if sheet else []
        if save:
            _require_free(Path(save), name)
        async with self._visit(start, name, options.get("vars")) as (interpreter, models):
            text = MODEL_MARK + await plan(
                models, interpreter, start, task, name, next(iter(cells), None), secrets, cells
            )
        path = self._save_beside(save or self.settings.home / "flows" / f"{name}.yaml", text)
        if start.opening and "navigate" in start.opening[0]:
            note_named_host(load_flow(path), self.settings.home, host_of(start.opening[0]["navigate"]))
        return Planned(path, text, self.show(interpreter.run.id).model)

    def _start(
        self, url: str | None, window: str | None, setup: PathLike | None, profile: str | None
    ) -> Start:
        settings = self.settings
        path = find_flow(setup, settings.home) if setup else None
        # Its steps are about to become part of a person's flow.
        if path and author_of(load_flow(path), settings) == "model":
            raise UsageError(f"A model wrote {path.name}.", fix=f'Read it, and run: surehand accept "{path}"')
        return start_at(url, window, path, profile)

    def _save_new(self, text: str, name: str, save: PathLike | None) -> Path:
        if save is None:
            return _write(self.settings.home / "generated" / f"{name}_{digest(text)}.yaml", text)
        path = Path(save).expanduser()
        if path.exists() and read_text(path) != text:
            raise UsageError(
                f"{path} exists, and holds another flow.", fix="Delete it, or choose another name."
            )
        return _write(path, text)

    def _save_beside(self, path: PathLike, text: str) -> Path:
        """Writes a flow, under another name if a different one is there: a person may have edited it."""
        path = Path(path).expanduser()
        if path.exists() and read_text(path) != text:
            path = path.with_stem(f"{path.stem}_{digest(text)}")
        return _write(path, text)

    @asynccontextmanager
    async def _visit(
        self, start: Start, name: str, variables: Mapping[str, Any] | None, places: Sequence[Any] = ()
    ) -> AsyncIterator[tuple[Interpreter, Models]]:
        """Signs in and opens the place, in a run of its own that only looks. It may go to `places` too."""
        factory, path = self._factory, Path(f"{name}.yaml").absolute()
        flow = load_flow(
            path, {str(path): as_yaml(start.flow(name, [*(places or start.opening)] or [{"wait": 0}]))}
        )
        secrets = factory.secrets()
        require_secrets(checked_uses(flow, plan := Plan(vars=dict(variables or {}), trial=True)), secrets)
        row = RowRecord(Row(0, {}), status=RowStatus.PENDING)
        with factory.journal.take(factory.journal.create(f"{name} (look)", plan, [row])) as writer:
            notify = factory.notifier(writer.run.id)
            async with factory.context(writer, flow, secrets, flow.profile, notify) as (run, extensions):
                writer.set_status(RunStatus.RUNNING)
                worker, status = Worker(run, flow, SharedSignIn(), extensions), RowStatus.FAILED
                try:
                    await worker.prepare()
                    interpreter = worker.interpreter(Ledger(run, row))
                    await interpreter.steps(flow.steps[:1])
                    assert isinstance(extensions.assistant, ModelAssistant)
                    yield interpreter, extensions.assistant.models
                    status = RowStatus.DONE
                except (SetupFailed, StepFailed) as failed:
                    said = replace(failed.outcome, where=Where())
                    raise SurehandError(
                        f"{'Setup failed. ' * isinstance(failed, SetupFailed)}{said}"
                    ) from None
                except AwaitingHuman as halt:
                    asked = halt.question
                    fix = "Run this in a terminal" + (
                        ", or set ALLOWED_DOMAINS." if asked.kind == "host" else "."
                    )
                    fix += ' If it only reads, list it in "read_endpoints".' * bool(asked.operation)
                    raise UsageError(
                        f"A person is needed to {asked.control}, as {asked.reason}.", fix=fix
                    ) from None
                except Interrupted:
                    raise SurehandError("Stopped. Nothing was entered.") from None
                finally:
                    await worker.executor.surfaces.close()
                    run.journal.approvals.spend(run.id, 0)
                    writer.finish(replace(row, status=status))
                    writer.set_status(RunStatus(status.value))


def _as_list(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _nonblank(task: str) -> str:
    if not task.strip():
        raise UsageError("The task is empty.")
    return task.strip()


def _address_in(task: str) -> str | None:
    found = _ADDRESS.search(task)
    return found[0] if found else None


def _sheet(path: Path, options: Mapping[str, Any], outputs: Sequence[str], settings: Settings) -> Sheet:
    encoding = encoding_for(path, options.get("encoding"), settings)
    with as_usage_error():
        sheet = read_sheet(
            path, encoding=encoding, **{name: options[name] for name in _READING if name in options}
        )
    if not sheet.rows:
        raise UsageError(f"{path.name} has no rows under its header.")
    return without_results(sheet, [], outputs)


def _require_free(path: Path, name: str) -> None:
    if path.expanduser().exists() and name not in read_text(path.expanduser()):
        raise UsageError(f"{path} exists, and holds another flow.", fix="Delete it, or choose another name.")


def _write(path: Path, text: str) -> Path:
    with as_usage_error():
        write_file(path, text)
    return path.resolve()


def _whole_flow(start: Start, name: str, task: str, lesson: Path) -> str:
    """What the agent learned, after the sign-in and the opening that it started from."""
    learned = parse_yaml(read_text(lesson), lesson.name)
    setup = [*start.head.get("setup", []), *(start.opening + learned["setup"] if "setup" in learned else [])]
    parts = {"setup": setup, "vars": learned.get("vars", {}), "verify": learned.get("verify")}
    return MODEL_MARK + as_yaml(
        start.flow(name, [*start.opening, *learned["steps"]], description=task, **parts)
    )
