"""The desktop driver."""

from typing import TYPE_CHECKING

from surehand.core.driver import Permit, Surface, Workplace
from surehand.core.errors import Code, Failure
from surehand.drivers.extras import needing

if TYPE_CHECKING:
    from surehand.drivers.desktop.desk import Desk
    from surehand.drivers.desktop.surface import DesktopSurface


class DesktopDriver:
    def __init__(self, workplace: Workplace) -> None:
        self._workplace = workplace
        self._desk: Desk | None = None
        self._surface: DesktopSurface | None = None
        self._opening = False

    async def open(self, permit: Permit) -> Surface:
        if self._opening or (self._surface and not self._surface.closed):
            fix = 'Run it without "--parallel".'
            raise Failure(
                Code.UNREACHABLE, "A desktop has one keyboard, so it takes one row at a time.", fix=fix
            )
        self._opening = True
        try:
            with needing("desktop", "Operating desktop programs"):
                from surehand.drivers.desktop import systems, verbs
                from surehand.drivers.desktop.desk import Desk

                self._desk = self._desk or Desk(await systems.open_platform())
        finally:
            self._opening = False
        self._surface = verbs.DesktopSurface(self._desk, self._workplace)
        return self._surface

    async def close(self) -> None:
        desk, self._desk = self._desk, None
        if desk:
            await desk.close()
