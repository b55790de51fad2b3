"""One unit of work from the user's sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from surehand.core.errors import Code, Failure, did_you_mean, listed
from surehand.core.values import fold


class Cells(Mapping[str, Any]):
    """A row's values by column. A column is found regardless of case, spacing and width."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = dict(values)

    def __getitem__(self, column: str) -> Any:
        if column in self._values:
            return self._values[column]
        wanted = fold(str(column))
        for name, value in self._values.items():
            if fold(name) == wanted:
                return value
        raise KeyError(column)

    def cell(self, column: str) -> Any:
        """The column's value, or a failure that suggests another column."""
        try:
            return self[column]
        except KeyError:
            fix = did_you_mean(column, self) or f"The columns are {listed(self, 20)}."
            raise Failure(Code.BAD_VALUE, f'There is no column "{column}".', fix=fix) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True, slots=True)
class Row:
    """A row, named by its line in the sheet. Line 0 is the only row of a run without a sheet."""

    line: int
    cells: Mapping[str, Any]
    # Under `group_by`, the lines of the sheet that make up this unit, the first included.
    members: tuple["Row", ...] = ()

    def for_templates(self) -> Cells:
        lines = {"lines": [Cells(member.cells) for member in self.members]} if self.members else {}
        return Cells({**self.cells, **lines})


@dataclass(frozen=True)
class Sheet:
    """The rows of a file, with its columns in order."""

    columns: list[str]
    rows: list[Row] = field(default_factory=list)
    # 0 where the file has no header.
    header_line: int = 0
