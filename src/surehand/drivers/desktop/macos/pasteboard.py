"""The macOS pasteboard."""

from collections.abc import Iterator
from contextlib import contextmanager

import AppKit

# Clipboard managers leave what is marked so out of their history.
_CONCEALED = "org.nspasteboard.ConcealedType"


class MacClipboard:
    def __init__(self) -> None:
        self._board = AppKit.NSPasteboard.generalPasteboard()

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        # An item dies with the content that it came from, so it is copied.
        saved = []
        for item in self._board.pasteboardItems() or ():
            saved.append(copy := AppKit.NSPasteboardItem.alloc().init())
            for kind in item.types():
                if (data := item.dataForType_(kind)) is not None:
                    copy.setData_forType_(data, kind)
        try:
            yield
        finally:
            self._board.clearContents()
            self._board.writeObjects_(saved)

    def put(self, text: str) -> None:
        self._board.clearContents()
        self._board.setString_forType_(text, AppKit.NSPasteboardTypeString)
        self._board.setString_forType_("", _CONCEALED)

    def text(self) -> str | None:
        text = self._board.stringForType_(AppKit.NSPasteboardTypeString)
        return None if text is None else str(text)

    def close(self) -> None:
        """macOS keeps the content."""
