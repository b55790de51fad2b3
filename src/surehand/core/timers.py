"""Learning which of an application's timers need not be waited for, as those that only end an animation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

# Its number in the page, and its delay in milliseconds.
Timer = tuple[int, float]
# Stands for a running animation among the delays.
ANIMATION = -1
_WAITS_TO_LEARN = 2
_MOST_KEPT = 200


@dataclass
class TimerHistory:
    """What followed the timers of one step or address. A timer is known by its delay."""

    # In how many whole waits nothing followed it. Minus infinity once something has.
    _harmless: dict[float, float] = field(default_factory=dict)

    def count(self, delay: float, waits: float) -> None:
        if delay in self._harmless or len(self._harmless) < _MOST_KEPT:
            self._harmless[delay] = self._harmless.get(delay, 0) + waits

    def can_skip(self, delays: Iterable[float]) -> bool:
        return all(self._harmless.get(one, 0) >= _WAITS_TO_LEARN for one in delays)


class TimerWait:
    """One wait, which adds to a history."""

    def __init__(self, history: TimerHistory) -> None:
        self._history = history
        self._progress = 0
        self._running: set[Timer] = set()
        # The delays of the timers that have run or been cancelled.
        self._ended: set[float] = set()

    def look(self, timers: Iterable[Timer], progress: int) -> bool:
        """Notes a look, and says whether none of these timers need be waited for.

        `progress` is a count that changes when the application makes a request or changes its content.
        """
        running = {(number, delay) for number, delay in timers}
        self._ended.update(delay for _, delay in self._running - running)
        if progress != self._progress:
            for delay in self._ended:
                self._history.count(delay, -math.inf)
        self._running, self._progress = running, progress
        return self._history.can_skip([delay for _, delay in running])

    def finish(self) -> None:
        """The wait has ended well."""
        for delay in self._ended:
            self._history.count(delay, 1)
