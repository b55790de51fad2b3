"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from surehand.core.errors import Code, Failure


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path beside `path`, which takes its place when the block ends without an error."""
    draft = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def check_writable(path: Path) -> None:
    """Fails now where writing `path` would fail later. It changes no file."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            path.open("rb+").close()
        probe = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> Failure:
    fix = "If it is open in Excel or Word, close it." if isinstance(error, PermissionError) else ""
    return Failure(Code.FILE, f"{path} cannot be written: {error.strerror or error}.", fix=fix)


def read_text(path: Path) -> str:
    """A text file in whichever of the usual encodings it was saved."""
    from charset_normalizer import from_bytes

    best = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if best is None:
        raise Failure(Code.FILE, f"{path.name} is not text in a known encoding.", fix="Save it as UTF-8.")
    return str(best)
