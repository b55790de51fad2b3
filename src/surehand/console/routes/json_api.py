"""The JSON API. Its paths and keys are public."""

import io
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import date
from tempfile import TemporaryFile
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Form, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from surehand.api.storage import Grouping
from surehand.console.flow_catalogue import CatalogueEntry
from surehand.console.responses import language_of
from surehand.console.routes.runs import Line
from surehand.console.service import ConsoleService, Missing, Service
from surehand.console.viewer import needs
from surehand.core.errors import UsageError
from surehand.core.outcome import Proof, RowStatus, Verdict
from surehand.core.question import Question
from surehand.core.values import as_text
from surehand.reports.audit import write_audit
from surehand.reports.html.run_report import run_report
from surehand.reports.summary import RunResult, proof_of

# The token is checked before any route; this only says so in the OpenAPI document.
routes = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]


@dataclass(frozen=True)
class RowState:
    run_id: str
    row: int
    status: RowStatus
    code: str | None
    message: str
    outputs: dict[str, Any]
    proof: Proof = ""


@dataclass(frozen=True)
class OpenQuestion(Question):
    id: int = 0


@dataclass(frozen=True)
class OpenRepair:
    id: str
    flow: str
    run_id: str
    reason: str
    diff: str


@dataclass(frozen=True)
class Inbox:
    questions: list[OpenQuestion]
    in_doubt: list[RowState]
    repairs: list[OpenRepair]


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    approved: bool
    for_all: bool = Field(False, description="Also approves this step for the run's remaining rows.")
    text: str = Field("", description="What a `human` step asks for.")
    only_reads: bool = Field(False, description="With a yes: the question's `operation` changes nothing.")


def _json(data: Any, status: int = 200) -> Response:
    """As `--json` spells values, which is not as pydantic would."""
    return Response(json.dumps(data, default=as_text), status, media_type="application/json")


def _state(service: ConsoleService, run: str, status: int = 200) -> Response:
    return _json(service.show(service.timeline(run).run.id).json(), status)


def _row(run: str, row: Any) -> RowState:
    return RowState(
        run, row.line, row.status, row.code, row.message, row.outputs, proof_of(row.status, row.proof)
    )


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


@routes.get("/flows")
def list_flows(service: Service) -> list[CatalogueEntry]:
    """The flows that can be started."""
    return service.catalogue.offers()


@routes.get("/runs", response_model=list[RunResult])
def list_runs(
    service: Service, flow: str = "", status: str = "", offset: Offset = 0, limit: Limit = 50
) -> Response:
    """Newest first."""
    return _json(
        [service.show(run).json() for run in service.queries.run_ids(flow, status, offset, limit)[1]]
    )


@routes.post("/runs", response_model=RunResult, status_code=202, dependencies=needs("operator"))
def start_run(
    service: Service,
    flow: Annotated[str, Form()],
    rows: UploadFile | None = None,
    var: Annotated[list[str] | None, Form(description="`NAME=VALUE`, once for each variable.")] = None,
    sheet: Annotated[str | None, Form()] = None,
    header_row: Annotated[int | None, Form(ge=0)] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Form()] = None,
    parallel: Annotated[int, Form()] = 1,
    rate: Annotated[float | None, Form()] = None,
    yes: Annotated[bool, Form()] = False,
    dry_run: Annotated[bool, Form()] = False,
    again: Annotated[bool, Form()] = False,
    changed: Annotated[bool, Form()] = False,
) -> Response:
    """Starts a flow, with the options of `surehand run`, and answers as soon as it is under way."""
    if not all("=" in pair for pair in var or []):
        raise UsageError('"var" takes NAME=VALUE.')
    options = {"sheet": sheet, "header_row": header_row, "dates": dates, "parallel": parallel, "rate": rate}
    options |= {"yes": yes, "dry_run": dry_run, "again": again, "changed": changed}
    variables = {name: value for name, _, value in (pair.partition("=") for pair in var or [])}
    upload = service.uploads.put(rows.filename, rows.file) if rows and rows.filename else ""
    try:
        run = service.start(flow, upload, vars=variables, **options)
    finally:
        service.uploads.remove(upload)
    return _state(service, run, 202)


@routes.get("/runs/{run}", response_model=RunResult)
def show_run(service: Service, run: str) -> Response:
    """The object that `surehand show --json` prints."""
    return _state(service, run)


@routes.get("/runs/{run}/rows", response_model=list[RowState])
def list_rows(
    service: Service, run: str, status: RowStatus | None = None, offset: Offset = 0, limit: Limit = 200
) -> Response:
    """In the order of the sheet."""
    run = service.timeline(run).run.id
    return _json([asdict(_row(run, row)) for row in service.queries.rows(run, status, "", offset, limit)[1]])


@routes.post("/runs/{run}/pause", response_model=RunResult)
def pause_run(service: Service, run: str) -> Response:
    """Asks a run to stop at its next safe point."""
    return _json(service.pause(service.timeline(run).run.id).json())


@routes.post("/runs/{run}/resume", response_model=RunResult, status_code=202)
def resume_run(
    request: Request, service: Service, run: str, retry_failed: Annotated[bool, Body(embed=True)] = False
) -> Response:
    """Goes on with a run, in the console's process."""
    request.state.viewer.require("operator" if retry_failed else "approver")
    service.go_on(service.timeline(run).run.id, retry_failed=retry_failed)
    return _state(service, run, 202)


@routes.post("/runs/{run}/cancel", response_model=RunResult, dependencies=needs("operator"))
def cancel_run(service: Service, run: str) -> Response:
    """Ends a run for good. What it has entered stays."""
    return _json(service.cancel(service.timeline(run).run.id).json())


@routes.post("/runs/{run}/questions/{number}", response_model=RunResult)
def answer_question(service: Service, run: str, number: int, reply: Reply) -> Response:
    """Passes on a person's answer. After a yes, a run that was stored goes on."""
    if reply.approved:
        service.say_yes(run, number, for_all=reply.for_all, text=reply.text, only_reads=reply.only_reads)
    else:
        service.reject(service.timeline(run).run.id, question=number)
    return _state(service, run)


@routes.post("/runs/{run}/rows/{line}/settle", response_model=RunResult)
def settle_row(service: Service, run: str, line: Line, done: Annotated[bool, Body(embed=True)]) -> Response:
    """Records whether a row in doubt is in the application."""
    return _json(service.settle(service.timeline(run).run.id, line, done=done).json())


@routes.get("/inbox", response_model=Inbox)
def show_inbox(service: Service, limit: Limit = 200) -> Response:
    """What waits for a person, in all runs."""
    asked = [OpenQuestion(**vars(one), id=number) for number, one in service.queries.open_questions().items()]
    repairs = [
        OpenRepair(name, one.repair.flow, one.repair.run_id, one.repair.reason, one.diff)
        for name, one in service.repairs().items()
    ]
    return _json(asdict(Inbox(asked, [_row(*doubt) for doubt in service.queries.doubts(limit)[1]], repairs)))


@routes.post("/repairs/{name}", status_code=204, dependencies=needs("editor"))
def review_repair(service: Service, name: str, apply: Annotated[bool, Body(embed=True)]) -> None:
    """Writes a repair into its flow, or forgets it."""
    service.review(name, apply=apply)


@routes.get("/repairs/{name}/{when}", response_class=Response)
def download_repair_picture(service: Service, name: str, when: Literal["before", "after"]) -> Response:
    """A PNG of the control, outlined."""
    if path := getattr(service.repair(name), when):
        return FileResponse(path, media_type="image/png")
    raise Missing("There is no such picture.")


@routes.get("/runs/{run}/report", response_class=Response)
def download_report(request: Request, service: Service, run: str) -> Response:
    """The file that `surehand report` writes. `lang` is `en` or `zh`."""
    timeline = service.timeline(run)
    html = run_report(timeline, language_of(request)).encode(errors="replace")
    return Response(html, media_type="text/html", headers=_saved_as(f"report-{timeline.run.id}.html"))


@routes.get("/runs/{run}/results", response_class=Response)
def download_results(service: Service, run: str) -> Response:
    """A workbook of the rows, with status, reason and outputs beside them."""
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    run = service.timeline(run).run.id
    return Response(service.results(run), media_type=kind, headers=_saved_as(f"results-{run}.xlsx"))


@routes.get("/runs/{run}/pictures/{name}", response_class=Response)
def download_picture(service: Service, run: str, name: str) -> Response:
    """A PNG, by the last part of the path that a question or an event gives."""
    if path := service.timeline(run).picture(name):
        return FileResponse(path, media_type="image/png")
    raise Missing("There is no such picture.")


def _filters(
    run: str | None = None,
    flow: str | None = None,
    since: date | None = None,
    until: date | None = None,
    verdict: Verdict | None = None,
    text: str | None = None,
    kind: str | None = None,
) -> dict[str, Any]:
    days = {"since": since, "until": until}
    return {"run": run, "flow": flow, **days, "verdict": verdict, "text": text, "kind": kind}


Filters = Annotated[dict[str, Any], Depends(_filters)]


@routes.get("/audit", response_class=Response)
def export_audit(service: Service, filters: Filters, format: Literal["jsonl", "csv"] = "jsonl") -> Response:
    """The events, oldest first, as JSON Lines or CSV."""
    # Without the mark, Excel reads Chinese in the local code page.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    export = io.TextIOWrapper(TemporaryFile(dir=service.settings.home), encoding, "replace", newline="")  # noqa: SIM115
    write_audit(service.audit(**filters), format, export)
    return _download(
        export.detach(), "text/csv" if format == "csv" else "application/jsonl", f"audit.{format}"
    )


@routes.get("/audit/sent", response_class=Response)
def export_sent(service: Service, filters: Filters) -> Response:
    """A ZIP file: each commit that was sent, with its approval, and the pictures that were approved."""
    export = TemporaryFile(dir=service.settings.home)  # noqa: SIM115
    service.export_sent(filters, export)
    return _download(export, "application/zip", "sent.zip")


def _download(file: IO[bytes], kind: str, name: str) -> Response:
    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    return StreamingResponse(chunks(), media_type=kind, headers=_saved_as(name))


@routes.get("/audit/totals")
def total_audit(service: Service, filters: Filters, by: Grouping = "flow") -> list[dict[str, str | int]]:
    """Actions, commits, verdicts and milliseconds for each group."""
    return service.audit_totals(by, **filters)
