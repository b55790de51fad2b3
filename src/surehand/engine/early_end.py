"""Ending a step's wait early, where it stands as it stood in earlier rows to which nothing more happened."""

from collections.abc import Callable
from dataclasses import dataclass, field

from surehand.core.driver import Effects
from surehand.core.timers import ANIMATION, TimerHistory, TimerWait
from surehand.proof.acceptance import Shape

# The answer's shape, and the number of requests that may have written.
_Ending = tuple[Shape, int]
_ROWS_TO_LEARN = 2
_MOST_ENDINGS = 20


@dataclass
class WaitHistory:
    """How one step's whole waits have ended."""

    timers: TimerHistory = field(default_factory=TimerHistory)
    # For a commit that went in: the timers that ran while it stood as it ended, one set for each row.
    endings: dict[_Ending, list[set[float]]] = field(default_factory=dict)
    # After its commit, the page has been seen to poll or to have a socket, by which a refusal could come.
    listens: bool = False


class EarlyEnd:
    """Follows one wait of a step."""

    def __init__(self, history: WaitHistory, shape_of: Callable[[Effects], Shape | None]) -> None:
        self._history, self._shape_of = history, shape_of
        self._wait: TimerWait | None = TimerWait(history.timers)
        self._ending: _Ending | None = None
        self._timers: set[float] = set()

    def allows(self, effects: Effects) -> bool:
        """Notes a look, and says whether earlier rows show that nothing more will come."""
        if effects.timers is None:
            return False
        if effects.writes:
            self._wait = None
            return self._ends_as_before(effects, {delay for _, delay in effects.timers})
        harmless = self._wait and self._wait.look(effects.timers, effects.progress)
        # After another click, a timer may store a choice where nothing shows it.
        return bool(harmless and effects.timers and effects.opened_dialog)

    def _ends_as_before(self, effects: Effects, timers: set[float]) -> bool:
        shape = None if effects.pending or effects.errors or effects.remarks else self._shape_of(effects)
        ending = (shape, len(effects.writes)) if shape else None
        self._timers = timers | self._timers if ending == self._ending else timers
        self._ending = ending
        self._history.listens |= effects.listening and not effects.pending
        rows = self._history.endings.get(ending, []) if ending and not self._history.listens else []
        # Another timer may be about to show a refusal, and what is still zooming in may be one.
        return len(rows) >= _ROWS_TO_LEARN and ANIMATION not in timers and timers <= set().union(*rows)

    def learn(self) -> None:
        """The wait has run its whole time, and the step is verified."""
        endings = self._history.endings
        if self._ending and (self._ending in endings or len(endings) < _MOST_ENDINGS):
            endings[self._ending] = [*endings.get(self._ending, [])[-_ROWS_TO_LEARN:], self._timers]
        elif self._wait:
            self._wait.finish()
