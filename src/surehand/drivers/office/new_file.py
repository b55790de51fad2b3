"""Writing rows as a new workbook or CSV file."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from surehand.core.files import replacing
from surehand.core.values import as_number, as_text


def write_new(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows([csv_text(value) for value in row] for row in [columns, *rows])
            return
        from openpyxl import Workbook

        book = Workbook()
        sheet = book.worksheets[0]
        for line, row in enumerate([columns, *rows], 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(line, column, value)
                if isinstance(value, str):
                    cell.data_type = "s"
        book.save(draft)


def csv_text(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and as_number(text) is None else text
