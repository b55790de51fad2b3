"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from surehand.cli.commands import (
    answers,
    backups,
    cluster,
    console,
    history,
    mcp,
    recorder,
    reports,
    runs,
    schedules,
    setup,
    tasks,
    users,
)
from surehand.cli.help_groups import GroupedCommands
from surehand.core.errors import SurehandError, UsageError

app = typer.Typer(
    cls=GroupedCommands,
    help="Surehand operates web applications, desktop programs and Office files, and checks every action.\n\n"
    "New here? Run: surehand demo",
    epilog="Exit codes: 0 done, 1 a step or row failed, 2 bad usage, flow or file, "
    "3 awaiting a person, 4 in doubt.",
    no_args_is_help=True,
    add_completion=False,
    # Rich's help and tracebacks would double the start-up time, and the tracebacks would print secrets.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for group in (runs, tasks, recorder, answers, history, reports, console, schedules, setup, mcp, cluster):
    app.add_typer(group.commands)
app.add_typer(backups.commands)
app.add_typer(users.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"surehand {version('surehand')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # At the usual 700, collecting takes a tenth of the start-up time, and finds next to nothing.
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a redirected stream the local code page, which cannot hold everyone's text.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="surehand")
    except SurehandError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("SUREHAND_DEBUG"):
            raise
        print(f"Surehand has a fault: {type(error).__name__}. SUREHAND_DEBUG=1 shows more.", file=sys.stderr)
        print('The journal is whole: "surehand resume last" goes on with a run.', file=sys.stderr)
        sys.exit(1)
