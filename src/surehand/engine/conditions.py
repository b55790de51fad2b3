"""Testing conditions on a surface, and waiting for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from surehand.core.condition import Condition
from surehand.core.deadline import Deadline
from surehand.core.driver import Sighting, Surface
from surehand.core.errors import Code, Failure
from surehand.core.secret import Redactor
from surehand.core.snapshot import Snapshot
from surehand.core.values import fold
from surehand.engine.verdict import Expected

# Gives the condition of a name under `screens:`, rendered for the current row.
Screens = Callable[[str], Condition]
_DEEPEST = 20
_LONGEST_SETTLING = 5.0
# How long a look at the screen waits for it to load.
FOR_LOADING = 2.0


@dataclass(frozen=True)
class ConditionWaiter:
    surface: Surface
    screens: Screens

    async def sight(self, condition: Condition, depth: int = 0) -> Sighting:
        if depth > _DEEPEST:
            raise Failure(Code.BAD_VALUE, "A screen's condition refers to itself.")
        return _all([await self._part(key, argument, depth + 1) for key, argument in condition.parts()])

    async def _part(self, key: str, argument: Any, depth: int) -> Sighting:
        if key == "screen":
            return await self.sight(self.screens(argument), depth)
        if key == "not":
            return Sighting(not (await self.sight(argument, depth)).holds)
        if key not in ("any", "all"):
            return await self.surface.sight(key, argument)
        found = [await self.sight(option, depth) for option in argument]
        holding = [one for one in found if one.holds]
        return _all(holding if key == "any" and holding else found)

    async def wait_for(self, condition: Condition, unless: Condition | None, deadline: Deadline) -> str:
        """Waits for a condition, in a race with its opposite. Gives the evidence."""
        while True:
            if unless and (refusal := await self.sight(unless)).holds:
                raise Failure(Code.APP_ERROR, f'The application says: "{refusal.seen or unless}"')
            now = await self.sight(condition)
            if now.holds:
                return f"saw {condition}"
            if not deadline.left:
                seen = f" Seen: {now.seen}." if now.seen else ""
                raise Failure(Code.TIMEOUT, f"Waited {deadline.seconds:g} s in vain for {condition}.{seen}")
            await self.surface.next_change(deadline.left)


async def settled(surface: Surface, deadline: Deadline) -> None:
    """Waits for loading to end. A page that never rests is judged as it is."""
    give_up = deadline.elapsed + min(deadline.left, _LONGEST_SETTLING)
    while deadline.elapsed < give_up and not (await surface.sight("idle", True)).holds:
        await surface.next_change(give_up - deadline.elapsed)


async def settled_snapshot(surface: Surface, redactor: Redactor, seconds: float = FOR_LOADING) -> Snapshot:
    """The screen once it has loaded, with secrets masked."""
    await settled(surface, Deadline(seconds))
    return (await surface.observe()).redacted(redactor)


def _all(found: list[Sighting]) -> Sighting:
    holds = all(one.holds for one in found)
    seen = "; ".join(one.seen for one in found if one.seen and one.holds == holds)
    return Sighting(holds, frozenset().union(*(one.marks for one in found)), seen)


def _texts(condition: Condition) -> list[str]:
    texts: list[str] = []
    for key, argument in condition.parts():
        if key in ("any", "all"):
            texts += [text for option in argument for text in _texts(option)]
        elif key == "text":
            texts.append(argument)
    return texts


class FreshCondition:
    """A condition that counts only if it becomes true after this object is made."""

    def __init__(self, waiter: ConditionWaiter, condition: Condition, before: Sighting) -> None:
        self._waiter = waiter
        self.condition = condition
        self._old = before.marks if before.holds else None
        self.seen = ""

    @classmethod
    async def from_now(cls, waiter: ConditionWaiter, condition: Condition | None) -> "FreshCondition | None":
        return cls(waiter, condition, await waiter.sight(condition)) if condition else None

    def names(self, message: str) -> bool:
        """Whether a message contains a text that the condition waits for."""
        return any(fold(text) in fold(message) for text in _texts(self.condition))

    async def look(self) -> Expected:
        now = await self._waiter.sight(self.condition)
        self.seen = now.seen
        if not now.holds:
            self._old = None
            return Expected.UNMET
        if self._old is None or now.marks - self._old:
            return Expected.MET
        return Expected.STALE if now.marks else Expected.NOTHING
