"""The Windows clipboard."""

# ruff: noqa: E402

import sys

assert sys.platform == "win32"

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pywintypes
import win32clipboard
import win32con as c

from surehand.core.errors import Code, Failure

# Its type stubs are incomplete.
board: Any = win32clipboard
# These are handles, not bytes. Windows makes the first two again from the device-independent bitmap.
_NOT_BYTES = (c.CF_BITMAP, c.CF_PALETTE, c.CF_METAFILEPICT, c.CF_ENHMETAFILE, c.CF_OWNERDISPLAY)
# These point into the program that copied, which has let go by the time they would be put back.
_OLE = ("DataObject", "Ole Private Data")
_FOR_ITS_TURN = 2.0


@contextmanager
def _opened() -> Iterator[None]:
    give_up = time.monotonic() + _FOR_ITS_TURN
    while True:
        try:
            board.OpenClipboard()
            break
        except pywintypes.error:
            if time.monotonic() > give_up:
                raise Failure(Code.NOT_ACTIONABLE, "Another program keeps the clipboard open.") from None
            time.sleep(0.01)
    try:
        yield
    finally:
        board.CloseClipboard()


class WindowsClipboard:
    @contextmanager
    def borrowed(self) -> Iterator[None]:
        saved: dict[int, bytes] = {}
        left_out = (*_NOT_BYTES, *map(board.RegisterClipboardFormat, _OLE))
        with _opened():
            kind = 0
            while kind := board.EnumClipboardFormats(kind):
                with suppress(pywintypes.error):
                    if kind not in left_out:
                        saved[kind] = board.GetGlobalMemory(board.GetClipboardDataHandle(kind))
        try:
            yield
        finally:
            with _opened():
                board.EmptyClipboard()
                for kind, data in saved.items():
                    board.SetClipboardData(kind, data)

    def put(self, text: str) -> None:
        with _opened():
            board.EmptyClipboard()
            board.SetClipboardText(text.replace("\r\n", "\n").replace("\n", "\r\n"), c.CF_UNICODETEXT)
            # This keeps it out of the clipboard's history, and off the user's other devices.
            board.SetClipboardData(
                board.RegisterClipboardFormat("ExcludeClipboardContentFromMonitorProcessing"), b"\0"
            )

    def text(self) -> str | None:
        with _opened():
            if not board.IsClipboardFormatAvailable(c.CF_UNICODETEXT):
                return None
            return str(board.GetClipboardData(c.CF_UNICODETEXT))

    def close(self) -> None:
        """Windows keeps the content."""
