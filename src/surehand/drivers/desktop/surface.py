"""The desktop driver's `Surface`."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from surehand.core.actions import Params
from surehand.core.actions.screen import Fill
from surehand.core.driver import DriverConfig, Effects, ResolvedAction, Sighting, Surface
from surehand.core.errors import Failure, NotYet
from surehand.core.fingerprint import Candidates
from surehand.core.shown_record import OnlyReads, Page, Wanted
from surehand.core.snapshot import Snapshot
from surehand.core.target import Target
from surehand.drivers.desktop.attachment import Attachment
from surehand.drivers.desktop.effects import ChangingTexts, EffectTracker
from surehand.drivers.desktop.fills import Filled, Fills
from surehand.drivers.desktop.input.foreground import Foreground
from surehand.drivers.desktop.leftovers import Leftovers, close_messages, close_window
from surehand.drivers.desktop.row_input import RowInput
from surehand.drivers.desktop.session import DesktopSession
from surehand.drivers.desktop.system.platform import AnnouncingTree, Unresponsive
from surehand.drivers.desktop.targets.locator import Locator
from surehand.drivers.desktop.targets.names import PURPOSES, lineup_in, targets_of
from surehand.drivers.desktop.tree.scene_cache import SceneCache
from surehand.drivers.desktop.views.conditions import SIGHTS
from surehand.drivers.desktop.views.records import page_of
from surehand.drivers.desktop.views.snapshot import masked_picture, snapshot_of
from surehand.drivers.desktop.words import kind_of
from surehand.drivers.vision.pixels import encode


class DesktopSurface(Surface):
    def __init__(self, desktop: DesktopSession, config: DriverConfig) -> None:
        self.config = config
        self.foreground = Foreground(desktop, config)
        self.locator = Locator(self.foreground)
        self.fills = Fills()
        self.row_input = RowInput()
        # The programs that the row has been in.
        self._visited: list[Attachment] = []
        self._abandoned = False
        self._inherited: dict[str, Filled] = {}
        self.scene_cache = SceneCache(self.locator)
        self.changing_texts = ChangingTexts()
        self.effect_tracker: EffectTracker | None = None
        # What this surface has launched, by its command line.
        self.launched: dict[tuple[str, ...], Attachment] = {}
        # A model or a dry run is at work, and nothing that a desktop program sends can be held back.
        self.holds_writes = False
        self.closed = False
        self._sightings: dict[str, Sighting] = {}

    @property
    def place(self) -> str:
        # Not the title, which changes from record to record: an approval for all rows is bound to this.
        attachment = self.foreground.scene_reader.attachment
        return attachment.name if attachment else ""

    async def effects(self, *, thorough: bool = False) -> Effects:
        if self.effect_tracker is None:
            return Effects()
        try:
            scene = await self.foreground.recent_scene()
        except NotYet as busy:
            return Effects(pending=busy.message)
        if not scene.windows:
            # A process closes its windows a moment before its end can be seen.
            await asyncio.sleep(0.2)
            if crash := self.foreground.scene_reader.attached.crash():
                raise crash
        return replace(self.effect_tracker.effects(scene), input_kept=self.fills.are_kept(scene))

    async def shown_record(self, wanted: Wanted) -> list[Page]:
        tracker = self.effect_tracker
        return [page_of(tracker.before, await self.foreground.recent_scene())] if tracker else []

    async def reopened_record(self, address: str, wanted: Wanted, only_reads: OnlyReads) -> list[Page]:
        """A record in a program has no address."""
        return []

    def attach(self, attachment: Attachment) -> None:
        self.foreground.scene_reader.attachment = attachment
        self.foreground.drop_scene()
        if all(attachment.pid != one.pid for one in self._visited):
            self._visited.append(attachment)
            self.row_input.met |= RowInput.among(self.foreground.desktop.windows_of(attachment.pid)).met

    async def sight(self, key: str, argument: Any) -> Sighting:
        if key not in SIGHTS:
            return await super().sight(key, argument)
        asked, give_up = f"{key} {argument!r}", time.monotonic() + self.config.settings.timeout
        while True:
            try:
                found = await SIGHTS[key](self.locator, await self.foreground.recent_scene(), argument)
            except NotYet as trouble:
                if not isinstance(trouble, Unresponsive):
                    return Sighting(False, seen=trouble.message.rstrip("."))
                # Of a busy program nothing is known, and "not there" would be a guess: the last look stands.
                if key == "idle":
                    return Sighting(not argument)
                if asked in self._sightings:
                    return self._sightings[asked]
                if time.monotonic() > give_up:
                    raise Failure(trouble.code, trouble.message) from None
            else:
                self._sightings[asked] = found
                return found

    async def resolve(self, action: Params) -> ResolvedAction:
        self._sightings.clear()
        if not isinstance(action, Fill):
            self.scene_cache.end()
        return await super().resolve(action)

    async def next_change(self, at_most: float) -> None:
        self.foreground.drop_scene()
        self.scene_cache.end()
        await super().next_change(at_most)

    async def changed(self, seconds: float, ignore: list[str]) -> bool | None:
        tree, scene_reader = self.foreground.desktop.tree, self.foreground.scene_reader
        if not scene_reader.windows():
            raise scene_reader.gone()
        if isinstance(tree, AnnouncingTree) and scene_reader.attached.pid in scene_reader.with_trees:
            return await tree.changed(scene_reader.attached.pid, seconds)
        return None

    async def observe(self) -> Snapshot:
        return await snapshot_of(self.foreground, self.locator.refs, self.place)

    async def targets_for(self, target: Target, purpose: str) -> list[Target]:
        wanted = PURPOSES.get(purpose, "use")
        return targets_of(
            *await self.locator.one(await self.foreground.recent_scene(), target, wanted), wanted
        )

    async def lineup(self, target: Target, purpose: str) -> Candidates:
        scene = await self.foreground.recent_scene()
        if not scene.windows:
            return Candidates(self.place)
        return lineup_in(scene, self.locator.refs, target, PURPOSES.get(purpose, "use"), self.place)

    async def picture(self, *, whole: bool = False) -> bytes | None:
        if self.foreground.scene_reader.attachment is None:
            return None
        # A picture has no use for what OCR would make of a window with no tree.
        scene = await self.foreground.recent_scene(guessing=False)
        return encode(masked_picture(self.foreground, scene)) if scene.area else None

    async def answered(self) -> bool:
        return await super().answered() and bool(self.foreground.scene_reader.windows())

    async def asks_for_sign_in(self) -> bool:
        with suppress(Failure):
            scene = await self.foreground.recent_scene()
            fields = [node for node in scene.in_reach() if node.role == "textbox"] if scene.windows else []
            return sorted(map(kind_of, fields)) in (["password"], ["password", "user"])
        return False

    async def hold_writes(self, hold: bool) -> None:
        self.holds_writes = hold

    async def take_over(self, other: Surface) -> None:
        assert isinstance(other, DesktopSurface)
        self.foreground.scene_reader.attachment = other.foreground.scene_reader.attachment
        self.launched = other.launched

    async def begin_row(self) -> None:
        """Closes the message box that refused the last row, as a window stays as that row left it."""
        refusal, self.effect_tracker = self.effect_tracker.refusal if self.effect_tracker else None, None
        self.fills.begin_row()
        self.scene_cache.end()
        with suppress(Failure):
            if refusal:
                await close_window(self.foreground, refusal)
        if not self._abandoned:
            self.row_input, self._visited, self._inherited = RowInput(), [], dict(self.fills.earlier)
            if attachment := self.foreground.scene_reader.attachment:
                self.attach(attachment)

    def note_commit(self, *, saves: bool) -> None:
        self.row_input.note_commit(saves=saves)
        if saves:
            self.fills.saved = set(self.fills.filled)

    async def abandon_row(self) -> None:
        self._abandoned = True
        await self.begin_row()
        with suppress(Failure):
            await close_messages(self.foreground, self.row_input)
        for attachment in reversed(self._visited) if self.row_input.edits else ():
            with self._attached_to(attachment), suppress(Failure):
                self.row_input.note_abandoned(await self.foreground.read_scene())

    @contextmanager
    def _attached_to(self, attachment: Attachment) -> Iterator[None]:
        """Attaches to a program that the row has been in, and then goes back."""
        scene_reader = self.foreground.scene_reader
        current, scene_reader.attachment = scene_reader.attachment, attachment
        try:
            yield
        finally:
            scene_reader.attachment = current
            self.foreground.drop_scene()

    async def clear_leftovers(self, *, cleaned: bool) -> str:
        self._abandoned, left = False, []
        leftovers = Leftovers(self.locator, self.row_input, self.config.settings.timeout, cleaned=cleaned)
        for attachment in reversed(self._visited):
            try:
                with self._attached_to(attachment):
                    left.append(await leftovers.clear())
            except Failure as failure:
                if self.row_input.edits and attachment.running:
                    left.append(f"Its input could not be taken back. {failure.message}")
        self.fills.take_back(self.row_input.edits, self._inherited)
        return " ".join(filter(None, left))

    async def close(self) -> None:
        self.closed = True
