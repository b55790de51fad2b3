"""What the journal needs of PostgreSQL, which several machines share."""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import (
    URL,
    BigInteger,
    Connection,
    Dialect,
    Engine,
    Text,
    TypeDecorator,
    create_engine,
    event,
    literal,
)
from sqlalchemy import func as sql
from sqlalchemy.exc import DBAPIError

from surehand.core.errors import UsageError, to_install
from surehand.journal import codec

# A machine that vanishes must not be waited for, by either end, for the system's two hours.
_CLIENT = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_SESSION = (
    "SET tcp_keepalives_idle = 15",
    "SET tcp_keepalives_interval = 5",
    "SET tcp_keepalives_count = 3",
    # A process that freezes inside a transaction must not keep its locks.
    "SET idle_in_transaction_session_timeout = '10s'",
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'",
)

# PostgreSQL takes neither NUL nor half an emoji. Each is kept as a noncharacter and four hex digits.
_UNFIT = re.compile("[\0\ud800-\udfff\ufdd0]")
_FITTED = re.compile("\ufdd0([0-9a-f]{4})")
_UNFIT_IN_JSON = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|\\u(0000|d[89a-f]..|fdd0)")
_FITTED_IN_JSON = re.compile(r"\\\\|\\ufdd0([0-9a-f]{4})")


class AnyText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNFIT.sub(lambda found: f"\ufdd0{ord(found[0]):04x}", value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _FITTED.sub(lambda found: chr(int(found[1], 16)), value)


def _dumps(value: Any) -> str:
    return _UNFIT_IN_JSON.sub(
        lambda found: rf"\ufdd0{found[1]}" if found[1] else found[0], codec.dumps(value)
    )


def _loads(stored: str | bytes) -> Any:
    text = stored if isinstance(stored, str) else stored.decode()
    return codec.loads(_FITTED_IN_JSON.sub(lambda found: rf"\u{found[1]}" if found[1] else found[0], text))


def engine_for(url: URL) -> Engine:
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={name: value for name, value in _CLIENT.items() if name not in url.query},
            client_encoding="utf8",
            # The fences rely on a locking read seeing what was committed while it waited.
            isolation_level="READ COMMITTED",
            json_serializer=_dumps,
            json_deserializer=_loads,
            hide_parameters=True,
            pool_pre_ping=True,
        )
    except ImportError:
        raise UsageError(
            'A journal on PostgreSQL needs the extra "cluster".', fix=to_install("cluster")
        ) from None
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: Any, _: object) -> None:
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        connection.close()
        fix = "Create it with: createdb --encoding=UTF8 --template=template0 NAME"
        raise UsageError(f"The journal's database is in {encoding}, which cannot hold all text.", fix=fix)
    connection.execute("; ".join(_SESSION))
    connection.commit()


def _number(name: str) -> Any:
    digest = hashlib.sha256(f"surehand {name}".encode()).digest()
    return literal(int.from_bytes(digest[:8], signed=True), BigInteger)


def take_turns(db: Connection, name: str) -> None:
    """Waits for any other transaction that has asked for this name."""
    db.execute(sql.pg_advisory_xact_lock(_number(name)).select())


def take_time(db: Connection) -> None:
    """Lets this transaction stand idle, while a large sheet is read."""
    db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")


@contextmanager
def advisory_lock(engine: Engine, name: str, patience: float) -> Iterator[bool]:
    """Whether the lock was had. It is lost with its connection, so it shows life, and never proves death."""
    give_up = time.monotonic() + patience
    db = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    try:
        db.detach()
        while not (held := db.scalar(sql.pg_try_advisory_lock(_number(name)).select())):
            if time.monotonic() >= give_up:
                break
            time.sleep(0.05)
        yield bool(held)
    finally:
        with suppress(DBAPIError):
            # The server would notice the closing only a moment later.
            db.execute(sql.pg_advisory_unlock_all().select())
        with suppress(DBAPIError):
            db.close()
