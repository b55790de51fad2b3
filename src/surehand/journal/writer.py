"""The writes of the one process that holds a run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, select
from sqlalchemy.exc import IntegrityError

from surehand.core.outcome import Fate, RowStatus, RunStatus
from surehand.journal import tables as t
from surehand.journal.audit import AuditLog
from surehand.journal.database import Database, JournalError
from surehand.journal.records import (
    Event,
    IntentRecord,
    Plan,
    Problem,
    RowRecord,
    row_data,
    run_record,
    timestamp,
)

_CUT_OFF = "The run stopped after something of this row was sent."
_MOST_UNWRITTEN = 200


def _of_row(table: Any) -> Any:
    return (table.c.run_id == bindparam("run")) & (table.c.line == bindparam("row"))


# Built once: building a statement costs more than running it.
_OWNER = select(t.runs.c.epoch, t.runs.c.request).where(t.runs.c.id == bindparam("run"))
_SET_ROW = t.rows.update().where(_of_row(t.rows))
_AT = _of_row(t.intents) & (t.intents.c.position == bindparam("at"))
_SET_INTENT = t.intents.update().where(_AT)
_DROP_VOID = t.intents.delete().where(_AT, t.intents.c.fate == Fate.VOID)
_LAST_NUMBER = select(func.max(t.intents.c.number)).where(_of_row(t.intents))
_HOLDER = select(t.claims).where(t.claims.c.claim == bindparam("wanted"))
_RELEASE = t.claims.delete().where(
    t.claims.c.claim == bindparam("held"),
    _of_row(t.claims),
    ~exists().where(_of_row(t.intents), t.intents.c.fate != Fate.VOID),
)
_CLOSE_QUESTIONS = t.questions.update().where(_of_row(t.questions), t.questions.c.state == "open")
_SPEND_ANSWERS = t.questions.update().where(_of_row(t.questions), ~t.questions.c.for_all)


class AlreadyClaimed(Exception):
    """Another row holds the key, so this one must send nothing."""


class RunWriter:
    def __init__(self, database: Database, audit: AuditLog, run_id: str) -> None:
        self._database = database
        self._audit = audit
        self._unwritten: list[Event] = []
        # What another process has asked for, as of the last write.
        self.stop_request: RunStatus | None = None
        self._this = t.runs.c.id == run_id
        with database.writing() as db:
            stored = db.execute(select(t.runs).where(self._this).with_for_update()).one()
            self.run = run_record(stored)
            self._epoch = stored.epoch + 1
            db.execute(t.runs.update().where(self._this).values(epoch=self._epoch, request=None))
            if self.run.status is RunStatus.RUNNING:
                self._mark_cut_off(db)
                self.event(None, "run", {"flow": self.run.flow, "status": self.run.status})

    def _mark_cut_off(self, db: Connection) -> None:
        """The last holder died. Its rows that had sent something are in doubt until they are looked at."""
        sent = exists().where(
            t.intents.c.run_id == t.rows.c.run_id,
            t.intents.c.line == t.rows.c.line,
            t.intents.c.fate != Fate.VOID,
        )
        unfinished = t.rows.c.status.in_((RowStatus.PENDING, RowStatus.AWAITING_HUMAN))
        doubt = {"status": RowStatus.IN_DOUBT, "code": "crashed", "message": _CUT_OFF}
        db.execute(t.rows.update().where(t.rows.c.run_id == self.run.id, unfinished, sent).values(doubt))
        db.execute(t.runs.update().where(self._this).values(status=RunStatus.INTERRUPTED))
        self.run = replace(self.run, status=RunStatus.INTERRUPTED)

    def event(self, line: int | None, kind: str, data: dict[str, Any]) -> None:
        """Notes an event. It goes to disk with the next write: a step that sends nothing costs no sync."""
        self._unwritten.append(Event(self.run.id, line, kind, data))
        if len(self._unwritten) >= _MOST_UNWRITTEN:
            self.flush()

    def flush(self) -> None:
        if self._unwritten:
            with self._fenced():
                pass

    def intend(self, row: RowRecord, intent: IntentRecord, names: Mapping[str, Any]) -> None:
        """Claims the row's key and puts the intent on disk. Only then may the step be sent."""
        where = self._where(row)
        # The step's own event comes only once it is over. After a crash, this shows what was under way.
        facts = {"step": intent.position, "control": intent.label}
        sending = [Event(self.run.id, row.line, "intent", facts)] * (intent.kind in ("commit", "append"))
        try:
            with self._fenced(*sending) as db:
                self._claim(db, row)
                number = (db.scalar(_LAST_NUMBER, where) or 0) + 1
                db.execute(_DROP_VOID, where | {"at": intent.position})
                # An intent that is not void keeps its primary key, so no step can be sent twice.
                db.execute(
                    t.intents.insert(),
                    {"run_id": self.run.id, "line": row.line, "number": number, **vars(intent)},
                )
                if names or row.status is not RowStatus.PENDING:
                    db.execute(_SET_ROW, where | {"names": dict(names), "status": RowStatus.PENDING})
        except IntegrityError:
            raise AlreadyClaimed from None

    def claim(self, row: RowRecord) -> None:
        with self._fenced() as db:
            self._claim(db, row)

    def _claim(self, db: Connection, row: RowRecord) -> None:
        claim = row.claim(self.run.flow)
        if claim is None:
            return
        holders = [(one.run_id, one.line) for one in db.execute(_HOLDER, {"wanted": claim})]
        if (self.run.id, row.line) in holders:
            return
        if holders and not self.run.plan.again:
            raise AlreadyClaimed
        mine = {"run_id": self.run.id, "line": row.line, "repeat": self.run.id if holders else ""}
        db.execute(t.claims.insert(), {"claim": claim, **mine})

    def resolve(
        self, row: RowRecord, fates: Mapping[str, Fate], names: Mapping[str, Any] | None = None
    ) -> None:
        """Records what came of intents. The key is released once none of the row's has taken effect."""
        where = self._where(row)
        with self._fenced() as db:
            for position, fate in fates.items():
                db.execute(_SET_INTENT, where | {"at": position, "fate": fate})
            if names:
                db.execute(_SET_ROW, where | {"names": dict(names)})
            if Fate.VOID in fates.values():
                db.execute(_RELEASE, where | {"held": row.claim(self.run.flow)})

    def finish(self, row: RowRecord) -> None:
        """Stores a row's status, message and outputs."""
        result = {"status": row.status, "code": row.code, "message": row.message}
        self.event(row.line, "row", result)
        with self._fenced() as db:
            db.execute(_SET_ROW, self._where(row) | result | {"names": row.names, "outputs": row.outputs})
            if row.status is not RowStatus.AWAITING_HUMAN:
                # An answer is for one try at a row, so a row that is tried again asks again.
                closing = _CLOSE_QUESTIONS if row.status is RowStatus.PENDING else _SPEND_ANSWERS
                db.execute(closing, self._where(row) | {"state": "closed"})

    def requeue(self, rows: Sequence[RowRecord]) -> None:
        """Makes rows pending again, with the values and keys given."""
        with self._fenced() as db:
            for row in rows:
                values = {"data": row_data(row.row), "key": row.key, "destination": row.destination}
                fresh = {"status": RowStatus.PENDING, "code": None, "message": ""}
                db.execute(_SET_ROW, self._where(row) | values | fresh)

    def set_plan(self, plan: Plan) -> None:
        with self._fenced() as db:
            db.execute(t.runs.update().where(self._this).values(plan=asdict(plan)))
        self.run = replace(self.run, plan=plan)

    def set_status(self, status: RunStatus, problem: Problem | None = None) -> None:
        self.event(
            None, "run", {"flow": self.run.flow, "status": status, **(vars(problem) if problem else {})}
        )
        values = {"status": status, "problem": problem and asdict(problem), "updated": timestamp()}
        with self._fenced() as db:
            db.execute(t.runs.update().where(self._this).values(values))
            if status is RunStatus.CANCELLED:
                db.execute(
                    t.questions.update().where(t.questions.c.run_id == self.run.id).values(state="closed")
                )
        self.run = replace(self.run, status=status, problem=problem)

    def look_for_request(self) -> RunStatus | None:
        with self._database.reading() as db:
            self._check(db)
        return self.stop_request

    def _where(self, row: RowRecord) -> dict[str, Any]:
        return {"run": self.run.id, "row": row.line}

    def _check(self, db: Connection) -> None:
        owner = db.execute(_OWNER, {"run": self.run.id}).one()
        if owner.epoch != self._epoch:
            raise JournalError(f"Another process has taken run {self.run.id} over. This one sends no more.")
        self.stop_request = RunStatus(owner.request) if owner.request else None

    @contextmanager
    def _fenced(self, *events: Event) -> Iterator[Connection]:
        """A transaction that only the run's present holder can make. `events` stand or fall with it."""
        with self._database.writing() as db:
            self._check(db)
            yield db
            self._audit.insert(db, [*self._unwritten, *events])
        self._audit.copy_out([*self._unwritten, *events])
        self._unwritten = []
