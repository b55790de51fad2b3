"""The first format."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, LargeBinary, String, Text

revision = "0001"
down_revision = None


def _required(**types: object) -> list[Column[object]]:
    return [Column(name, kind, nullable=False) for name, kind in types.items()]  # type: ignore[arg-type]


def _primary(**types: object) -> list[Column[object]]:
    return [Column(name, kind, primary_key=True) for name, kind in types.items()]  # type: ignore[arg-type]


def upgrade() -> None:
    short, name = String(16), String(32)
    op.create_table(
        "runs",
        *_primary(id=name),
        *_required(flow=Text, status=short, plan=JSON, epoch=Integer, created=name, updated=name),
        Column("problem", JSON),
        Column("request", short),
        Column("workflow", Text),
    )
    op.create_table(
        "rows",
        *_primary(run_id=name, line=Integer),
        *_required(destination=Text, data=JSON, status=short, message=Text),
        Column("key", Text),
        Column("code", name),
        Column("names", JSON),
        Column("outputs", JSON),
        Column("holder", Text),
    )
    op.create_table(
        "intents",
        *_primary(run_id=name, line=Integer, position=String(512)),
        *_required(number=Integer, kind=short, fate=short, label=Text, sender=Text, sending=Boolean),
    )
    op.create_table("claims", *_primary(claim=String(64), repeat=name), *_required(run_id=name, line=Integer))
    op.create_table(
        "questions",
        *_primary(id=Integer),
        *_required(run_id=name, line=Integer, position=String(512), fingerprint=String(64), breadth=Text),
        *_required(question=JSON, state=short, for_all=Boolean, answered_by=Text, answer=Text),
    )
    op.create_index("questions_by_run", "questions", ["run_id", "state"])
    op.create_table(
        "events",
        *_primary(id=Integer().with_variant(BigInteger(), "postgresql")),
        *_required(run_id=name, time=name, kind=name, version=Integer, data=JSON),
        Column("line", Integer),
    )
    op.create_index("events_by_run", "events", ["run_id", "line"])
    op.create_table("items", *_primary(run_id=name, claim=String(64)))
    op.create_table("pictures", *_primary(run_id=name, name=Text), *_required(png=LargeBinary))
    op.create_table("schedules", *_primary(name=Text), *_required(flow=Text, plan=JSON))
