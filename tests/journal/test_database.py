import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from surehand import SurehandError, UsageError
from surehand.journal import database, tables
from surehand.journal.database import Database


def test_the_migrations_make_exactly_the_tables_that_the_code_uses(home, database_url):
    assert ScriptDirectory(str(Path(database.__file__).with_name("migrations"))).get_heads() == [
        tables.REVISION
    ]
    with closing(Database(home, database_url)) as opened, opened.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []
        for name, table in tables.metadata.tables.items():
            assert (
                inspect(db).get_pk_constraint(name)["constrained_columns"] == table.primary_key.columns.keys()
            )


def test_a_commit_is_synced_to_disk(home):
    with closing(Database(home)) as opened, opened.reading() as db:
        assert db.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_journal_from_a_newer_release_is_left_alone(home):
    Database(home).close()
    with closing(sqlite3.connect(home / "journal.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UsageError, match="newer Surehand"):
        Database(home)


def test_a_damaged_journal_is_named_and_not_replaced(home):
    (home / "journal.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SurehandError, match=r"journal\.db cannot be used"):
        Database(home)
    assert (home / "journal.db").read_bytes() == b"not a database" * 100


def test_a_home_or_url_that_cannot_be_used_names_its_setting(home):
    (home / "file").touch()
    with pytest.raises(UsageError, match="SUREHAND_HOME"):
        Database(home / "file" / "below")
    with pytest.raises(UsageError, match="SUREHAND_DATABASE_URL"):
        Database(home, "nonsense")


def test_the_home_may_have_any_name(home):
    Database(home / "100% 数据 #").close()
    assert (home / "100% 数据 #" / "journal.db").is_file()


def test_several_first_starts_at_once_all_succeed(database_url, monkeypatch):
    monkeypatch.setenv("SUREHAND_DATABASE_URL", database_url)
    starts = [subprocess.Popen([sys.executable, "-m", "surehand", "runs"]) for _ in range(3)]
    assert [one.wait() for one in starts] == [0, 0, 0]
