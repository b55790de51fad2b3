"""Waiting for a screen to change, and saying what has."""

import asyncio
import time
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

from surehand.core.changes import AnnouncesChanges, Changes
from surehand.core.driver import DriverConfig, Surface
from surehand.drivers.extras import needing
from surehand.drivers.vision.box import Box
from surehand.drivers.vision.vision import Vision
from surehand.engine.context import RunContext

if TYPE_CHECKING:
    from surehand.drivers.vision.change_detector import ChangeDetector
    from surehand.drivers.vision.ocr import Line
    from surehand.drivers.vision.pixels import Picture

# Seconds between two pictures, and the longest wait for an event.
_FRAME = 1.0
_MARGIN = 12


@dataclass(frozen=True)
class ScreenChange:
    """What has changed, as a model is shown it."""

    text: str
    picture: bytes | None = None


class ChangeWaiter:
    def __init__(self, run: RunContext, wanted: Changes) -> None:
        self._run, self._wanted = run, wanted
        self._vision = Vision(DriverConfig(run.settings, run.redactor, run.folder))
        self._by_pixels = bool(wanted.region) or any(isinstance(one, tuple) for one in wanted.ignore)
        self._detector: ChangeDetector | None = None
        self._patches: list[Box] = []
        # The lines that a model has been shown, and those that it is being shown.
        self._shown: set[str] = set()
        self._showing: set[str] = set()
        self.skipped = 0

    async def from_now(self, screen: Surface) -> None:
        await self._changed(screen, 0)

    async def wait_for_change(self, screen: Surface) -> bool:
        """Waits briefly for a change. After one, returns True once the screen is still."""
        if not await self._changed(screen, _FRAME):
            self.skipped += 1
            return False
        give_up = time.monotonic() + 10 * self._wanted.debounce
        while time.monotonic() < give_up and await self._changed(screen, self._wanted.debounce):
            pass
        return True

    async def _changed(self, screen: Surface, seconds: float) -> bool:
        if not self._by_pixels and isinstance(screen, AnnouncesChanges):
            selectors = [one for one in self._wanted.ignore if isinstance(one, str)]
            if (announced := await screen.changed(seconds, selectors)) is not None:
                return announced
        await asyncio.sleep(seconds)
        return await self._compare(screen) is not None

    async def _compare(self, screen: Surface) -> "Picture | None":
        """Gives a picture that differs from the last."""
        picture = await self._picture(screen)
        found = [] if picture is None else await self._pixels().patches(picture)
        self._patches = [Box.around([*self._patches, *found])]
        return picture if found else None

    async def _picture(self, screen: Surface) -> "Picture | None":
        png = await screen.picture()
        return self._vision.decode(png) if png else None

    def _pixels(self) -> "ChangeDetector":
        if self._detector is None:
            with needing("vision", "Watching pixels"):
                from surehand.drivers.vision.change_detector import ChangeDetector
            self._detector = ChangeDetector(self._wanted, self._read if find_spec("rapidocr") else None)
        return self._detector

    async def _read(self, picture: "Picture") -> "list[Line]":
        return await self._vision.read(picture, object())

    async def unseen_change(self, screen: Surface, *, pictured: bool) -> ScreenChange | None:
        """What has changed since the last `mark_shown`, for a model."""
        if not (self._by_pixels or pictured):
            snapshot = (await screen.observe()).redacted(self._run.redactor)
            lines = [(one.role, one.name or one.value or "") for one in snapshot.elements if not one.row]
            # A row's own name keeps its empty cells, so that the others stay under their headers.
            whole = {one.row: one.name for one in snapshot.elements if one.role == "row"}
            rows = dict.fromkeys(one.row for one in snapshot.elements)
            lines += [("row", whole.get(row) or row) for row in rows if row]
            self._showing = {text for _, text in lines}
            new = [text for _, text in lines if text and text not in self._shown]
            heads = [one.name for one in snapshot.elements if one.role == "header" and one.name not in new]
            return ScreenChange("\n".join([*heads, *new])) if new else None
        from surehand.drivers.vision.pixels import crop, encode

        await self._compare(screen)
        picture, changed = await self._picture(screen), Box.around(self._patches)
        if picture is None or not changed:
            return None
        # Whole lines, or a word that changed would be read without its sentence.
        region = self._pixels().region(picture)
        part = crop(picture, Box(region.x, changed.y, region.width, changed.height).grown(_MARGIN) & region)
        if pictured:
            return ScreenChange("", encode(part))
        read = sorted(await self._read(part), key=lambda line: (line.box.y, line.box.x))
        text = self._run.redactor.text("\n".join(line.text for line in read))
        return ScreenChange(text) if text else None

    def mark_shown(self) -> None:
        self._shown, self._patches = self._showing, []
