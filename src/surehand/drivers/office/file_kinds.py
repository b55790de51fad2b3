"""Telling what a file is from its content, and refusing what is too large, locked or broken."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile, ZipInfo

from surehand.core.errors import Code, Failure, did_you_mean

MOST_BYTES = 250_000_000
MOST_UNPACKED = 1_000_000_000
MOST_IN_A_CELL = 20_000_000
MOST_IN_A_ROW = 50_000_000
MOST_ROWS = 1_048_576
MOST_CELLS = 30_000_000

Kind = Literal["xlsx", "xlsb", "ods", "xls", "docx", "text"]
_KINDS_BY_PART: dict[str, Kind] = {
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
    "content.xml": "ods",
    "word/_rels": "docx",
    "word/document": "docx",
}
_HOLDS_CELLS = re.compile(r"(?:sharedstrings|worksheets[/\\].*|^content)\.xml$", re.IGNORECASE)
_ODF_MANIFEST = "META-INF/manifest.xml"
# A broken archive or record, XML that does not parse, and XML that lacks what it must have.
_DAMAGE_ERRORS = (
    *(BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, SyntaxError),
    *(LookupError, AttributeError, TypeError, ValueError),
)
_EXPORT_AGAIN = "No spreadsheet program writes that. Export the file again."
_SPLIT_IT = "Split it into smaller files."


def kind_of(path: Path) -> Kind:
    """Exports often lie in their names: an ".xls" may be text, a web page or an xlsx."""
    if not path.exists():
        nearby = (other.name for other in path.parent.glob("*"))
        raise Failure(Code.FILE, f"There is no file {path}.", fix=did_you_mean(path.name, nearby))
    if path.stat().st_size > MOST_BYTES:
        raise Failure(Code.FILE, f"{path.name} is larger than {MOST_BYTES // 10**6} MB.", fix=_SPLIT_IT)
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PK\x03\x04"):
        return _kind_of_archive(path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise protected(path)
        return "xls"
    if start.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"Rar!")):
        raise Failure(Code.FILE, f"{path.name} is neither a spreadsheet nor a Word document.")
    return "text"


def _kind_of_archive(path: Path) -> Kind:
    with ZipFile(path) as archive:
        parts = archive.infolist()
        if _ODF_MANIFEST in archive.namelist():
            with archive.open(_ODF_MANIFEST) as manifest:
                if b"encryption-data" in manifest.read(1_000_000):
                    raise protected(path)
    if sum(part.file_size for part in parts) > MOST_UNPACKED:
        message = f"{path.name} unpacks to more than {MOST_UNPACKED // 10**6:,} MB."
        raise Failure(Code.FILE, message, fix=_SPLIT_IT)
    if any(_has_huge_text(path, part) for part in parts):
        message = f"{path.name} has a cell with more than {MOST_IN_A_CELL // 2 // 10**6} MB of text."
        raise Failure(Code.FILE, message, fix=_EXPORT_AGAIN)
    names = [part.filename.replace("\\", "/").lower() for part in parts]
    for prefix, kind in _KINDS_BY_PART.items():
        if any(name.startswith(prefix) for name in names):
            return kind
    fix = "If it is an archive, unpack it first."
    raise Failure(Code.FILE, f"{path.name} is neither a spreadsheet nor a Word document.", fix=fix)


def _has_huge_text(path: Path, part: ZipInfo) -> bool:
    """Reading it would take several times its size. A text of twice the piece's length fills some piece."""
    if part.file_size <= MOST_IN_A_CELL or not _HOLDS_CELLS.search(part.filename):
        return False
    size = MOST_IN_A_CELL // 2
    with ZipFile(path) as archive, archive.open(part) as xml:
        return any(len(piece) == size and b"<" not in piece for piece in iter(lambda: xml.read(size), b""))


def protected(path: Path) -> Failure:
    fix = "Open it, remove the password (File > Info > Protect > Encrypt with Password), and save a copy."
    return Failure(Code.FILE, f"{path.name} is protected by a password.", fix=fix)


def check_row_size(unpacked: int) -> None:
    if unpacked > MOST_IN_A_ROW:
        message = f"A row of the sheet unpacks to more than {MOST_IN_A_ROW // 10**6} MB."
        raise Failure(Code.FILE, message, fix=_EXPORT_AGAIN)


def check_extent(path: Path, rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise Failure(Code.FILE, f"{path.name} has more than {MOST_ROWS:,} rows.", fix=_SPLIT_IT)
    if rows * columns > MOST_CELLS:
        raise Failure(
            Code.FILE,
            f"{path.name} spans {rows:,} rows and {columns:,} columns: more than {MOST_CELLS:,} cells.",
            fix="Delete any stray cell far from the data (Ctrl+End finds it), or split the file.",
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Gives the errors of a broken file in the user's words."""
    try:
        yield
    except OSError as error:
        fix = "If it is open in Excel or Word, close it." if isinstance(error, PermissionError) else ""
        raise Failure(Code.FILE, f"{path} cannot be read: {error.strerror or error}.", fix=fix) from None
    except _DAMAGE_ERRORS as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: BaseException) -> Failure:
    fix = "If it opens in Excel or Word, save a copy from there; if it was downloaded, download it again."
    return Failure(Code.FILE, f"{path.name} is damaged or incomplete ({str(error)[:120]}).", fix=fix)
