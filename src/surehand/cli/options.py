"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from surehand.core.errors import UsageError

_OF_A_RUN = (
    *("rows", "sheet", "header_row", "dates", "encoding", "results", "parallel", "rate"),
    *("yes", "dry_run", "again", "changed", "read_back", "cluster", "queue"),
)
TAKES_STRAYS = {"allow_extra_args": True}
FlowPath = Annotated[Path, Argument(metavar="FLOW", help="A flow's YAML file, or its name.")]
Run = Annotated[str, Argument(metavar="RUN", help='A run\'s id, the start of it, or "last".')]
Rows = Annotated[Path | None, Option(metavar="FILE", help="A spreadsheet; the steps run once per row.")]
SheetName = Annotated[
    str | None, Option("--sheet", metavar="NAME", help="The workbook's sheet; by default the first.")
]
HeaderRow = Annotated[
    int | None, Option(metavar="N", min=0, help="The line of the column names, or 0; by default it is found.")
]
Dates = Annotated[
    Literal["day-first", "month-first"] | None, Option(help="How to read text such as 03/04/2026.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of a text sheet that is not Unicode, such as gbk.")
]
Vars = Annotated[list[str] | None, Option("--var", metavar="K=V", help="Set a variable of the flow.")]
Results = Annotated[
    Path | None, Option(metavar="FILE", help="Write the rows with status, reason and outputs.")
]
Yes = Annotated[bool, Option("--yes", "-y", help="Approve the commits of this flow as written.")]
Again = Annotated[bool, Option("--again", help="Also send rows that an earlier run has done.")]
Changed = Annotated[
    bool, Option("--changed", help="Also send done rows whose values differ from those last sent.")
]
ReadBack = Annotated[
    Literal["first", "all", "off"] | None,
    Option(help="For which rows the saved record is opened anew and compared; by default the first."),
]
Queue = Annotated[
    str | None, Option(metavar="NAME", help="The workers' queue; by default what the flow needs.")
]
Headed = Annotated[bool, Option("--headed", help="Show the browser.")]
Attach = Annotated[
    bool, Option("--attach", help="Work in a new tab of your own running Chrome or Edge, with its sign-ins.")
]
Json = Annotated[bool, Option("--json", help="Print JSON on standard output.")]
Wait = Annotated[
    float,
    Option(metavar="SECONDS", help='With no terminal, keep the page open this long for "surehand approve".'),
]


def refuse_strays(context: Context) -> None:
    """Rejects extra arguments with a hint, as newcomers type `run FLOW SHEET`."""
    for given in context.args:
        raise UsageError(f'"{given}" is one argument too many.', fix=f'For a sheet, write: --rows "{given}"')


def run_options(context: Context) -> dict[str, Any]:
    """Those of a command's options that the API's `run` takes, under its names for them."""
    given = context.params
    return {name: given[name] for name in _OF_A_RUN if name in given} | {"vars": variables(given["var"])}


def window(headed: bool = False, attach: bool = False) -> dict[str, Any]:
    """The settings that `--headed` and `--attach` override."""
    return ({"headless": False} if headed else {}) | ({"attach": True} if attach else {})


def variables(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise UsageError(f'--var takes NAME=VALUE, not "{pair}".')
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs or [])}
