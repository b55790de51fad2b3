"""One deadline for all the waits of a step."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from surehand.core.errors import Code, Failure

# Waits end themselves at the deadline, with their reason. This much later, the application has hung.
_GRACE = 10.0
_ENFORCED: ContextVar["Deadline | None"] = ContextVar("enforced", default=None)


@contextmanager
def own_work() -> Iterator[None]:
    """However long the block takes, the application is not taken to have hung, as it is not waited for."""
    deadline = _ENFORCED.get()
    if deadline:
        deadline._own_work += 1
        deadline._rearm()
    try:
        yield
    finally:
        if deadline:
            deadline._own_work -= 1
            deadline._rearm()


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._start = time.monotonic()
        self._pauses = 0
        self._paused_at = 0.0
        self._own_work = 0
        self._watchdog: asyncio.Timeout | None = None

    @property
    def elapsed(self) -> float:
        """Seconds since the step began, less the time that a person took."""
        return (self._paused_at if self._pauses else time.monotonic()) - self._start

    @property
    def left(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def allow(self, seconds: float) -> None:
        """Makes sure that this much time is left."""
        self.seconds = max(self.seconds, self.elapsed + seconds)
        self._rearm()

    @contextmanager
    def extended(self, seconds: float) -> Iterator[None]:
        """Gives the block at least this much time, and takes none from what was left before it."""
        left = self.left
        self.allow(seconds)
        try:
            yield
        finally:
            self.seconds = self.elapsed + left
            self._rearm()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the clock while a person is asked."""
        if not self._pauses:
            self._paused_at = time.monotonic()
        self._pauses += 1
        self._rearm()
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._start += time.monotonic() - self._paused_at
            self._rearm()

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        """Ends a call into an application that never answers."""
        token = _ENFORCED.set(self)
        try:
            async with asyncio.timeout(self.left + _GRACE) as self._watchdog:
                yield
        except TimeoutError:
            raise Failure(Code.CRASHED, "The application stopped responding.") from None
        finally:
            self._watchdog = None
            _ENFORCED.reset(token)

    def _rearm(self) -> None:
        if self._watchdog and not self._watchdog.expired():
            now = asyncio.get_running_loop().time()
            self._watchdog.reschedule(None if self._pauses or self._own_work else now + self.left + _GRACE)
