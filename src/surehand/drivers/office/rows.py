"""Reading a user's file as rows."""

import io
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from surehand.core.errors import Code, Failure, did_you_mean, listed
from surehand.core.files import read_text
from surehand.core.row import Row, Sheet
from surehand.core.values import BadCell, as_text, fold, is_blank


def read_sheet(path: Path, *, sheet: str | None = None) -> Sheet:
    try:
        grid = _workbook(path, sheet) if path.suffix.lower() in (".xlsx", ".xlsm") else _delimited(path)
    except (OSError, BadZipFile) as error:
        raise Failure(Code.FILE, f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    lines = [(line, cells) for line, cells in enumerate(grid, 1) if not all(map(is_blank, cells))]
    if not lines:
        raise Failure(Code.FILE, f"{path.name} is empty.")
    columns = [as_text(cell).strip() for cell in lines[0][1]]
    named = [name for name in columns if name]
    if len(set(map(fold, named))) < len(named):
        raise Failure(Code.FILE, f"{path.name} has a header twice: {listed(named, 20)}.")
    rows = [
        Row(
            line,
            {
                name: "" if i >= len(cells) or cells[i] is None else cells[i]
                for i, name in enumerate(columns)
                if name
            },
        )
        for line, cells in lines[1:]
    ]
    return Sheet(named, rows)


def _delimited(path: Path) -> list[list[Any]]:
    import clevercsv

    text = read_text(path)
    dialect = clevercsv.Sniffer().sniff(text[:20_000], delimiters=list(",;\t|"))
    return list(clevercsv.reader(io.StringIO(text, newline=""), dialect or "excel"))


def _workbook(path: Path, name: str | None) -> list[list[Any]]:
    from openpyxl import load_workbook

    book = load_workbook(path, data_only=True)
    if name and name not in book.sheetnames:
        raise Failure(
            Code.FILE, f'{path.name} has no sheet "{name}".', fix=did_you_mean(name, book.sheetnames)
        )
    sheet = book[name] if name else book.worksheets[0]
    grid = [[_value(cell) for cell in row] for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:
        for row in range(merged.min_row, merged.max_row):
            grid[row][merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return grid


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return BadCell(f"Cell {cell.coordinate} holds the error {value}.")
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else value
    if type(value) is int and set(cell.number_format) == {"0"} and len(cell.number_format) > 1:
        return str(value).zfill(len(cell.number_format))
    return Decimal(as_text(value)) if isinstance(value, float) else value
