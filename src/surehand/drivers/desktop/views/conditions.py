"""Conditions, one small function per key."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from surehand.core.condition import LooksLike, ValueIs
from surehand.core.driver import Sighting
from surehand.core.errors import Code, NotYet
from surehand.core.target import Target
from surehand.core.text_match import has_part
from surehand.core.titles import title_matches
from surehand.core.values import as_flag, fold, same
from surehand.drivers.desktop.effects import message_of
from surehand.drivers.desktop.targets.locator import Locator
from surehand.drivers.desktop.tree.near_misses import read_again
from surehand.drivers.desktop.tree.node import Node
from surehand.drivers.desktop.tree.scene import Scene
from surehand.drivers.desktop.views.snapshot import masked_picture
from surehand.drivers.vision.pixels import crop

_FOR_DRAWING = 0.25


def _mark(node: Node, text: str) -> str:
    # OCR may place the same text a pixel apart.
    return f"{node.window.id if node.guessed else node.key} {fold(text)}"


async def _text(locator: Locator, scene: Scene, wanted: str) -> Sighting:
    def showing() -> list[tuple[Node, str]]:
        return [
            (node, text)
            for node, text in scene.texts()
            if has_part(text, wanted, prose=not node.row and node.role != "option")
        ]

    found = showing()
    if not found and scene.partial:
        scene = await locator.foreground.read_scene(whole=True)
        found = showing()
    if not found and await locator.foreground.scene_reader.read_canvases(scene):
        found = showing()
    if not found and await read_again(locator.foreground.vision, scene, scene.nodes, wanted):
        found = showing()
    titles = {f"{one.id} {one.title}" for one in scene.windows if has_part(one.title, wanted, prose=True)}
    if found or titles:
        # A log gains a mark with each line that says it.
        marks = {
            _mark(node, f"{text.count(wanted)}" if node.role == "textbox" and wanted in text else text)
            for node, text in found
        }
        return Sighting(True, frozenset(marks | titles), found[0][1][-200:] if found else "")
    if not scene.windows:
        return Sighting(False, seen="no window")
    says = message_of(scene, scene.front) if scene.front.modal else ""
    return Sighting(
        False, seen=f'the window "{scene.front.title}"' + (f', which says "{says}"' if says else "")
    )


async def _url(locator: Locator, scene: Scene, pattern: str) -> Sighting:
    title = scene.front.title if scene.windows else ""
    return Sighting(
        bool(scene.windows) and title_matches(pattern, title), frozenset([title]), f'the title "{title}"'
    )


async def _matches(locator: Locator, scene: Scene, target: Target) -> list[Node]:
    if target.by_pixels and not (target.image or target.at):
        try:
            return [(await locator.one(scene, target))[1]]
        except NotYet:
            return []
    return (await locator.all(scene, target))[1]


async def _visible(locator: Locator, scene: Scene, target: Target) -> Sighting:
    found = await _matches(locator, scene, target)
    return Sighting(bool(found), frozenset(_mark(node, node.row_text or node.called) for node in found))


async def _gone(locator: Locator, scene: Scene, target: Target) -> Sighting:
    found = await _matches(locator, scene, target)
    return Sighting(not found and not scene.awaited, seen=str(found[0]) if found else "")


async def _single(locator: Locator, scene: Scene, target: Target) -> tuple[Scene, Node] | Sighting:
    try:
        return await locator.one(scene, target)
    except NotYet as trouble:
        if trouble.code is Code.TIMEOUT:
            raise
        return Sighting(False, seen=trouble.message.rstrip("."))


async def _enabled(locator: Locator, scene: Scene, target: Target) -> Sighting:
    if isinstance(found := await _single(locator, scene, target), Sighting):
        return found
    scene, node = found
    usable = "disabled" not in node.states and not scene.blocker(node.window)
    return Sighting(usable, seen="" if usable else f"{node} cannot be used")


def value_of(node: Node) -> str | bool:
    if node.role in ("checkbox", "radio") or "toggles" in node.states:
        return "checked" in node.states
    if node.role == "listbox":
        return ", ".join(item.text for item in node.children if "selected" in item.states)
    return node.text


async def _value(locator: Locator, scene: Scene, condition: ValueIs) -> Sighting:
    if isinstance(found := await _single(locator, scene, condition.of), Sighting):
        return found
    value = value_of(found[1])
    holds = value == as_flag(condition.is_) if isinstance(value, bool) else same(condition.is_, value)
    return Sighting(holds, seen=f'{found[1]} holds "{value}"')


async def _idle(locator: Locator, scene: Scene, wanted: bool) -> Sighting:
    return Sighting(wanted != scene.busy)


async def _looks_like(locator: Locator, scene: Scene, like: LooksLike) -> Sighting:
    if not scene.windows:
        return Sighting(False, seen="no window")
    if not (first := await _compare_picture(locator, like)).holds:
        return first
    # A program reports a control's new state before it draws it, so the first picture may be the old one.
    await asyncio.sleep(_FOR_DRAWING)
    locator.foreground.drop_scene()
    return await _compare_picture(locator, like)


async def _compare_picture(locator: Locator, like: LooksLike) -> Sighting:
    scene = await locator.foreground.open_scene()
    box = scene.front.inside
    if like.of:
        if isinstance(found := await _single(locator, scene, like.of), Sighting):
            return found
        scene, box = found[0], found[1].view
    if not box:
        return Sighting(False, seen=f"{like.of} is out of view")
    picture = crop(masked_picture(locator.foreground, scene), box.relative_to(scene.area))
    return locator.foreground.vision.compare(picture, like)


SIGHTS: dict[str, Callable[[Locator, Scene, Any], Awaitable[Sighting]]] = {
    "text": _text,
    "url": _url,
    "visible": _visible,
    "gone": _gone,
    "enabled": _enabled,
    "value": _value,
    "idle": _idle,
    "looks_like": _looks_like,
}
