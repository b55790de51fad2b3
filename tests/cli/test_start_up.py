import subprocess
import sys


def test_help_names_the_commands_and_the_exit_codes(cli):
    shown = cli("--help")
    assert shown.code == 0
    for word in ("demo", "run", "resume", "approve", "settle", "doctor", "4 in doubt"):
        assert word in shown.out


def test_help_imports_nothing_heavy():
    listing = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "surehand", "--help"], capture_output=True, text=True
    ).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in listing.splitlines()}
    assert "typer" in imported
    assert not imported & {"sqlalchemy", "playwright", "pydantic", "jinja2", "openpyxl", "asyncio", "rich"}
