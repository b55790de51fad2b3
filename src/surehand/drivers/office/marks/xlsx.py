"""The marks of an xlsx sheet.

Its XML is searched, not parsed: on 80,000 cells, lxml takes four times as long and openpyxl twelve.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from surehand.core.addresses import Position, area_of, column_of, name_of
from surehand.drivers.office.cells import Shape, error_cell, shape_of, uncomputed_cell
from surehand.drivers.office.file_kinds import check_row_size
from surehand.drivers.office.marks import Marks
from surehand.drivers.office.xlsx.package import Package
from surehand.drivers.office.xlsx.styles import Styles

_CHUNK = 4_000_000
_AFTER_ROWS = (b"</sheetData>", b"<sheetData/>")
_PREFIX = re.compile(rb"<(\w+:)worksheet\b")
_CELL = re.compile(rb"""<c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*>""")
_UNNAMED = re.compile(rb"""<c(?:>| (?!r=)(?![^>]*\br=))""")
_ROW_OR_CELL = re.compile(rb"""<(row|c)\b(?:(?=[^>]*?\br=["']([A-Z]*)(\d+)))?""")
_ERROR = re.compile(rb""" t=["']e["'](?:[^>]*[^/])?>(?:(?!</c>).)*?<v>([^<]*)""", re.DOTALL)
_NO_VALUE = re.compile(rb"<f\b(?:[^>]*/>|[^<]*</f>)(?!\s*<v[^>/]*>[^<])")
_WIDE = re.compile(rb""" r=["']([A-Z]{2,3})\d+["'](?:[^>]*[^/])?>(?!</c>)""")
_ENDS = (b"</v>", b"</is>", b"</f>")


def read_marks(path: Path, sheet: str) -> Marks:
    marks = Marks()
    with Package(path) as package:
        formats = Styles(package).number_formats()
        shapes = {b"%d" % style: shape for style, one in enumerate(formats) if (shape := shape_of(one))}
        tables = map(package.tree, package.linked(package.sheets[sheet], "table"))
        marks.tables = [area_of(one.get("ref")) for one in tables if one.get("headerRowCount") != "0"]
        with package.stream(package.sheets[sheet]) as stream:
            for xml in _whole_rows(stream):
                _find_bad_cells(xml, marks)
                if shapes:
                    marks.shapes += _shaped(xml, shapes)
    return marks


def extent(path: Path, sheet: str) -> tuple[int, int]:
    """How many rows and columns the filled cells span. Up to 26 columns are not told apart."""
    marks = Marks()
    with Package(path) as package, package.stream(package.sheets[sheet]) as stream:
        for xml in _whole_rows(stream):
            if (last := max(xml.rfind(end, -50_000) for end in _ENDS)) < 0:
                last = max(map(xml.rfind, _ENDS))
            if last >= 0:
                marks.reach(*_cell_before(xml, last)[0])
            for letters in set(_WIDE.findall(xml)):
                marks.reach(0, column_of(letters.decode()))
    return marks.rows, marks.columns


def _shaped(xml: bytes, shapes: dict[bytes, Shape]) -> Iterator[tuple[int, int, Shape]]:
    for found in re.finditer(rb""" s=["'](%s)["']""" % b"|".join(shapes), xml):
        if cell := _CELL.match(xml, xml.rfind(b"<", 0, found.start())):
            yield int(cell[2]) - 1, column_of(cell[1].decode()), shapes[found[1]]


def _cell_before(xml: bytes, at: int) -> tuple[Position, bytes]:
    cell = _CELL.match(xml, xml.rfind(b"<c ", 0, at + 1))
    if cell is None:
        raise SyntaxError("a cell has no address")
    return (int(cell[2]) - 1, column_of(cell[1].decode())), cell[0]


def _find_bad_cells(xml: bytes, marks: Marks) -> None:
    for found in _ERROR.finditer(xml) if b'"e"' in xml or b"'e'" in xml else ():
        position, _ = _cell_before(xml, found.start())
        marks.values.append((*position, error_cell(name_of(*position), found[1].decode() or "#N/A")))
    for found in _NO_VALUE.finditer(xml):
        position, tag = _cell_before(xml, found.start())
        # A formula that gave empty text says so.
        if b"str" not in tag:
            marks.values.append((*position, uncomputed_cell(name_of(*position))))


def _whole_rows(stream: IO[bytes]) -> Iterator[bytes]:
    """The XML up to its last row, in pieces that split no cell, spelled as Excel spells it."""
    rest, prefix, addresses = b"", None, _Addresses()
    while True:
        more = stream.read(_CHUNK)
        if prefix is None:
            prefix = found[1] if (found := _PREFIX.search(more, 0, 2000)) else b""
        xml = rest + more
        if prefix:
            xml = xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
        end = max(map(xml.find, _AFTER_ROWS)) if more else len(xml)
        # An empty row that has a format has no closing tag.
        cut = end if end >= 0 else max(xml.rfind(b"</row>"), xml.rfind(b"<row "), 0)
        xml, rest = xml[:cut], xml[cut:]
        check_row_size(len(rest))
        yield _ROW_OR_CELL.sub(addresses.add, xml) if addresses.used or _UNNAMED.search(xml) else xml
        if end >= 0:
            return


class _Addresses:
    """Some programs leave out the address of a row or a cell that follows the one before."""

    def __init__(self) -> None:
        self.used = False
        self._row = self._column = -1

    def add(self, tag: re.Match[bytes]) -> bytes:
        self.used = True
        if tag[1] == b"row":
            self._row, self._column = int(tag[3]) - 1 if tag[3] else self._row + 1, -1
            return tag[0]
        if tag[3]:
            self._row, self._column = int(tag[3]) - 1, column_of(tag[2].decode())
            return tag[0]
        self._column += 1
        return b'<c r="%s"' % name_of(self._row, self._column).encode()
