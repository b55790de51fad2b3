"""The results file: the user's rows, with status, reason and outputs beside them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from surehand.core.outcome import RowStatus
from surehand.core.row import Row, Sheet
from surehand.core.values import BadCell, as_text, fold
from surehand.drivers.office.new_file import write_new
from surehand.journal.records import RunRecord
from surehand.journal.store import Journal

SUFFIXES = (".xlsx", ".csv")
_OURS = "surehand "


def write_results(journal: Journal, run: RunRecord) -> None:
    rows = list(journal.rows(run.id))
    columns = run.plan.columns or []
    outputs = list(dict.fromkeys(name for row in rows for name in row.outputs))
    taken = set(map(fold, columns))
    added = [_OURS + name if fold(name) in taken else name for name in ("status", "reason", *outputs)]
    lines = sorted(
        ((line, row) for row in rows for line in row.row.members or [row.row]), key=lambda pair: pair[0].line
    )
    table = (
        [
            *(_cell(line.cells.get(name)) for name in columns),
            row.status.value,
            row.message,
            *(_cell(row.outputs.get(name)) for name in outputs),
        ]
        for line, row in lines
    )
    write_new(Path(run.plan.results), [*columns, *added], table)


def _cell(value: Any) -> Any:
    if isinstance(value, BadCell):
        # Still an error, so that the row fails again until it is corrected.
        return value
    return (
        json.dumps(value, ensure_ascii=False, default=as_text) if isinstance(value, Mapping | list) else value
    )


def without_results(sheet: Sheet, needed: Sequence[str], saved: Sequence[str]) -> Sheet:
    """A results file that is corrected and run again is the user's sheet: the columns that we added go.

    Were they kept, every row's content would be new, and so would its key. `needed` are the columns that
    the flow reads, and `saved` the names of its outputs.
    """
    bare = [name.removeprefix(_OURS) for name in sheet.columns]
    statuses = {"", *RowStatus}
    for at in reversed(range(len(bare) - 1)):
        column = sheet.columns[at]
        if bare[at : at + 2] == ["status", "reason"] and all(
            row.cells[column] in statuses for row in sheet.rows
        ):
            ours = {
                name
                for name, word in zip(sheet.columns[at:], bare[at:], strict=True)
                if word in ("status", "reason", *saved)
            }
            kept = [name for name in sheet.columns if name not in ours or fold(name) in map(fold, needed)]
            return Sheet(
                kept, [Row(row.line, {name: row.cells[name] for name in kept}) for row in sheet.rows]
            )
    return sheet
