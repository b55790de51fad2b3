"""Cells and ranges as a spreadsheet names them. Rows and columns count from 0 inside Surehand."""

import re
from functools import lru_cache
from typing import NamedTuple

LAST_ROW = 1_048_575
LAST_COLUMN = 16_383
_CORNER = re.compile(r"\$?([A-Z]{1,3})?\$?([1-9][0-9]*)?")

Position = tuple[int, int]


class Area(NamedTuple):
    """A rectangle of cells, its edges included."""

    top: int = 0
    left: int = 0
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN

    def __str__(self) -> str:
        return f"{name_of(self.top, self.left)}:{name_of(self.bottom, self.right)}"

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


@lru_cache(maxsize=1024)
def letters_of(column: int) -> str:
    return (letters_of(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


@lru_cache(maxsize=1024)
def column_of(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters))) - 1


def name_of(row: int, column: int) -> str:
    return f"{letters_of(column)}{row + 1}"


def _corner(text: str) -> tuple[int | None, int | None]:
    match = _CORNER.fullmatch(text.strip().upper())
    if match and any(match.groups()):
        row, column = int(match[2]) - 1 if match[2] else None, column_of(match[1]) if match[1] else None
        if (row or 0) <= LAST_ROW and (column or 0) <= LAST_COLUMN:
            return row, column
    raise ValueError(f'"{text}" is not a cell such as B2')


def position_of(text: str) -> Position:
    row, column = _corner(text)
    if row is None or column is None:
        raise ValueError(f'"{text}" is not a cell such as B2')
    return row, column


def area_of(text: str) -> Area:
    """`B2`, `B2:D9`, `B2:D`, `B:D` or `2:9`."""
    first, _, last = text.replace("：", ":").partition(":")
    if not last:
        position_of(first)
    (top, left), (bottom, right) = _corner(first), _corner(last or first)
    rows = sorted((top or 0, LAST_ROW if bottom is None else bottom))
    columns = sorted((left or 0, LAST_COLUMN if right is None else right))
    return Area(rows[0], columns[0], rows[1], columns[1])
