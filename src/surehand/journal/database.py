"""Opening the journal's database, bringing it up to date, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from surehand.core.errors import SurehandError, UsageError
from surehand.journal import codec
from surehand.journal.tables import REVISION

_BUSY_MILLISECONDS = 20_000


class JournalError(SurehandError):
    """The journal cannot be read or written. Nothing more may be sent."""


class Database:
    def __init__(self, home: Path, url: str = "") -> None:
        self.name = "The journal" if url else f"The journal {home / 'journal.db'}"
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._engine = create_engine(
                url or URL.create("sqlite", database=str(home / "journal.db")),
                json_serializer=codec.dumps,
                json_deserializer=codec.loads,
                hide_parameters=True,
            )
            self._sqlite = self._engine.dialect.name == "sqlite"
            if self._sqlite:
                event.listen(self._engine, "connect", _configure_sqlite)
            # Two first starts must not both switch SQLite to WAL, which does not wait for a lock.
            with FileLock(home / "journal.lock"):
                self._upgrade()
        except OSError as error:
            fix = "Set SUREHAND_HOME to a folder that you can write."
            raise UsageError(f"{home} cannot be used: {error.strerror}.", fix=fix) from None
        except (ArgumentError, ImportError) as error:
            raise UsageError(f"SUREHAND_DATABASE_URL cannot be used: {error}.") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        with self._explained(), self._engine.begin() as connection:
            if self._sqlite:
                # Take the write lock first: SQLite fails, and does not wait, when a reader turns writer.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            fix = "Nothing more was sent. Once that is put right, resume the run."
            raise JournalError(f"{self.name} cannot be used: {error.orig}.", fix=fix) from None

    def _upgrade(self) -> None:
        with self.reading() as connection:
            known = inspect(connection).has_table("alembic_version")
            stored = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None
        if stored == REVISION:
            return
        if stored and stored > REVISION:
            raise UsageError(f"{self.name} was written by a newer Surehand.", fix="Upgrade Surehand.")
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
        )
        with self.writing() as config.attributes["connection"]:
            command.upgrade(config, "head")


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in (f"busy_timeout={_BUSY_MILLISECONDS}", "journal_mode=WAL", "synchronous=FULL"):
        connection.execute(f"PRAGMA {pragma}")
