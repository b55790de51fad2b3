"""Records a person's work in a window. Input says when and where to look; values come from the tree."""

import asyncio
import re
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from surehand.core.driver import DriverConfig, Form
from surehand.core.errors import NotYet, UsageError, as_usage_error
from surehand.core.gesture import Gesture
from surehand.core.target import Target
from surehand.drivers.desktop.effects import EffectTracker, is_notice
from surehand.drivers.desktop.input.input_hook import InputEvent, input_hook
from surehand.drivers.desktop.session import DesktopSession
from surehand.drivers.desktop.system import factory
from surehand.drivers.desktop.targets.locator import under
from surehand.drivers.desktop.targets.names import question_of, targets_of
from surehand.drivers.desktop.tree.node import CONTROLS, FIELDS, Node
from surehand.drivers.desktop.tree.scene import Scene
from surehand.drivers.desktop.verbs import DesktopSurface
from surehand.drivers.desktop.verbs.programs import titled
from surehand.drivers.desktop.views.conditions import value_of
from surehand.drivers.desktop.words import credential_of, is_clock, kind_of

_DOUBLE_CLICK, _FRAME, _FRAMES_KEPT = 0.4, 0.05, 3
# Seconds between looks: while the person is at work, and once they have been still for a while.
_ACTIVE_POLL, _IDLE_AFTER, _IDLE_POLL = 0.02, 3.0, 0.25
_TRIGGER_KEYS = re.compile(r"F\d+|(Ctrl|Meta)\+(S|N|Enter)")


@dataclass
class _EditedField:
    """A field that the person has clicked or typed in, as it was last seen."""

    scene: Scene
    node: Node
    before: str | bool
    typed: bool = False
    # A box that was clicked. The last look before the click was heard may have shown its new state already.
    clicked: bool = False


class DesktopRecorder:
    def __init__(self, surface: DesktopSurface, scene: Scene, title: str) -> None:
        self.gestures = [Gesture("focus", surface.place, argument=title)]
        self._surface, self._scene = surface, scene
        self._edited: dict[str, _EditedField] = {}
        # Each with its time and, where there is no tree, the picture from just before it.
        self._events: list[tuple[InputEvent, float, Scene | None]] = []
        self._frames: deque[Scene] = deque(maxlen=_FRAMES_KEPT)
        # A drop-down has been clicked, whether or not a look has shown its list yet.
        self._choosing = False
        # Pixels do not tell which field has the focus, so it is followed through clicks and Tab.
        self._pixel_focus: Node | None = None
        self._input_arrived = asyncio.Event()
        self._last_input = self._last_click = 0.0
        # The last click or key that may have sent something, with what has come of it.
        self._last_trigger: tuple[Gesture, EffectTracker] | None = None
        self._closed = asyncio.Event()

    async def until_closed(self) -> None:
        await self._closed.wait()

    def on_input(self, event: InputEvent) -> None:
        screen, own = self._surface.foreground.desktop.screen, {one.id for one in self._scene.windows}
        at = screen.window_at(event.point) if event.button else screen.keyboard_window()
        # A window that a click has closed is no longer under the pointer.
        gone = own - {one.id for one in self._surface.foreground.scene_reader.windows()}
        if at in own or gone:
            self._last_input = time.monotonic()
            # A click is heard a moment late, when the newest picture may show its effect already.
            frame = self._frames[0 if event.button else -1] if self._frames else None
            self._events.append((event, self._last_input, frame))
            self._input_arrived.set()

    async def follow(self) -> None:
        try:
            while self._scene.windows:
                await self.catch_up()
                still = time.monotonic() - self._last_input > _IDLE_AFTER
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._input_arrived.wait(), _IDLE_POLL if still else _ACTIVE_POLL)
                self._input_arrived.clear()
        finally:
            self._closed.set()

    async def film(self) -> None:
        """OCR is slower than a person, so pictures are kept, and read when their input's turn comes."""
        scene_reader = self._surface.foreground.scene_reader
        while self._scene.treeless:
            with suppress(NotYet):
                self._frames.append(await scene_reader.read_scene(guessing=False))
            await asyncio.sleep(_FRAME)

    async def catch_up(self) -> None:
        while self._events:
            event, when, frame = self._events[0]
            if frame and frame.windows and (event.button or event.keys):
                await self._surface.foreground.scene_reader.read_canvases(frame)
                self._take(frame)
            del self._events[0]
            self._clicked(event, when) if event.button else self._keyed(event.keys)
        with suppress(NotYet):
            scene = await self._surface.foreground.read_scene()
            # A Save may have emptied the form while it was being read.
            if not any(event.button or event.keys for event, *_ in self._events):
                self._take(scene)

    def _take(self, scene: Scene) -> None:
        self._scene = scene
        for edited in self._edited.values():
            if not (edited.node.guessed and scene.popups) and (node := scene.find(edited.node)):
                edited.scene, edited.node = scene, node
        if self._last_trigger and not self._edited and scene.windows:
            gesture, effect_tracker = self._last_trigger
            had = {text for _, text in effect_tracker.before.texts()}
            said = [text for node, text in scene.texts() if node.role in ("text", "status") and not node.row]
            new = [text for text in said if text not in had and not is_clock(text)]
            gesture.messages = list(dict.fromkeys([*gesture.messages, *new]))
            gesture.refused |= bool(effect_tracker.effects(scene).errors)

    def _clicked(self, event: InputEvent, when: float) -> None:
        scene, last = self._scene, self.gestures[-1]
        node = hit = under(scene, event.point)
        node = node and next((one for one in node.ancestors() if one.role in ("button", "combobox")), node)
        opens = node and node.role == "combobox" and ("editable" not in node.states or hit is not node)
        self._choosing = bool(opens and hit and hit.role != "textbox" and not hit.window.popup)
        if node and node.guessed:
            # In pixels, a checkbox's label is a text of its own.
            flags = (one for one in scene.nodes if one.role == "checkbox" and one.neighbour is hit)
            node = self._pixel_focus = next(flags, node)
        if node is None or (node.role not in CONTROLS and not node.guessed) or "disabled" in node.states:
            return
        if node.window.popup and node.role != "combobox" and self._edited and not self._in_a_menu(node):
            return
        if node.role in FIELDS:
            self._note_edit(node).clicked |= node.role in ("checkbox", "radio")
        elif is_notice(scene, node.window) and last.refused:
            return
        elif (
            (last.verb, last.element) == ("click", node.element()) or last.targets == self._named(node)
        ) and when - self._last_click < _DOUBLE_CLICK:
            last.options["count"] = 2
        else:
            options = {"button": event.button} if event.button != "left" else {}
            self._add_trigger(
                Gesture("click", targets=self._named(node), argument=node.called, options=options), node
            )
        self._last_click = when

    def _in_a_menu(self, node: Node) -> bool:
        """The items of a field's own list only operate that field."""
        return (
            any(one.role == "menubar" for one in node.ancestors())
            or self.gestures[-1].options.get("button") == "right"
        )

    def _named(self, node: Node) -> list[Target]:
        return targets_of(self._scene, node, "use")

    def _keyed(self, keys: str) -> None:
        choosing, self._choosing = self._choosing, self._choosing and keys not in ("Enter", "Escape", "Tab")
        if choosing and keys != "Tab":
            return
        focused = self._scene.focused() or (self._pixel_focus and self._scene.find(self._pixel_focus))
        node = focused and next((one for one in focused.ancestors() if one.role == "combobox"), focused)
        in_line = node and node.role == "textbox" and "multiline" not in node.states
        if node and node.role == "button" and keys in ("Enter", "Space"):
            self._add_trigger(Gesture("click", targets=self._named(node), argument=node.called), node)
        elif _TRIGGER_KEYS.fullmatch(keys) or (keys == "Enter" and in_line and not self._scene.popups):
            self._add_trigger(Gesture("press", argument=keys), node, submits="post" * (keys[0] != "F"))
        elif node and node.role in FIELDS:
            self._note_edit(node).typed |= keys in ("", "Space") and node.role in ("textbox", "spinbutton")
        if keys == "Tab":
            # The first letters may come before the next look has shown where the focus went.
            fields = [one for one in self._scene.in_reach() if one.role in FIELDS and not one.row]
            after = fields[fields.index(node) + 1 :] if node in fields else []
            self._pixel_focus = after[0] if after and after[0].guessed else None
            for one in after[:2]:
                self._note_edit(one)

    def _note_edit(self, node: Node) -> _EditedField:
        siblings = node.parent.children if node.role == "radio" and node.parent else ()
        if known := next((one for one in self._edited.values() if self._scene.find(one.node) is node), None):
            return known
        # The arrow keys move the choice to another of the group.
        for one in (*(one for one in siblings if one.role == "radio"), node):
            self._edited.setdefault(one.key, _EditedField(self._scene, one, value_of(one)))
        return self._edited[node.key]

    def _add_trigger(self, gesture: Gesture, node: Node | None, submits: str = "") -> None:
        self.flush()
        scene = self._scene
        fields = [
            one for one in scene.in_window(scene.front) if one.role in FIELDS and one.view and not one.row
        ]
        gesture.place, gesture.element = self._surface.place, node.element() if node else None
        gesture.form = Form(submits, [kind_of(one) for one in fields if "disabled" not in one.states])
        gesture.values = self._surface.fills.values(scene)
        gesture.roles = {one.element().name: one.role for one in fields}
        if gesture.verb == "click" and not gesture.targets:
            gesture.caveat = "No target names its control alone. Give it one by hand."
        self.gestures.append(gesture)
        self._last_trigger = gesture, EffectTracker(scene, self._surface.changing_texts, node)

    def flush(self) -> None:
        """One `fill` for each field that was changed."""
        edited, self._edited = self._edited, {}
        for one in edited.values():
            node, value = one.node, value_of(one.node)
            changed = value != one.before or (one.typed and value) or one.clicked
            if not changed or (node.role == "radio" and not value):
                continue
            targets = targets_of(one.scene, node, "fill")
            if node.role == "radio" and (question := question_of(one.scene, node)):
                targets, value = [question], node.element().name
            gesture = Gesture("fill", self._surface.place, targets, node.called, {"value": value})
            gesture.element, gesture.credential = node.element(), credential_of(node)
            if node.guessed and isinstance(value, str):
                gesture.caveat = "OCR has read its value, which may be a letter off."
            self.gestures.append(gesture)


@asynccontextmanager
async def watching(config: DriverConfig, title: str) -> AsyncIterator[DesktopRecorder]:
    desktop = DesktopSession(await factory.open_platform())
    try:
        surface = DesktopSurface(desktop, config)
        with as_usage_error():
            window, surface.foreground.scene_reader.attachment = titled(surface, title)
            await surface.foreground.activate(window)
            scene = await surface.foreground.read_scene()
        if scene.front.id in scene.treeless and not surface.foreground.scene_reader.can_read_pixels:
            fix = f'The extra "vision" would read its pixels. {desktop.tree.obstacle()}'.strip()
            raise UsageError(f'"{window.title}" has no control tree, so it cannot be recorded.', fix=fix)
        recorder, loop = DesktopRecorder(surface, scene, title), asyncio.get_running_loop()

        def listener(event: InputEvent) -> None:
            loop.call_soon_threadsafe(recorder.on_input, event)

        with input_hook(listener):
            following = asyncio.gather(recorder.follow(), recorder.film())
            try:
                yield recorder
            finally:
                following.cancel()
                with suppress(asyncio.CancelledError):
                    await following
        await recorder.catch_up()
        recorder.flush()
    finally:
        await desktop.close()
