"""One fill under way: the field, the value, and the input that the widgets' strategies are made of."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from surehand.core.actions.screen import Fill
from surehand.core.deadline import Deadline
from surehand.core.errors import Code, Failure, NotYet
from surehand.core.formats import Clues, Spelling, spellings_for
from surehand.core.secret import Secret, revealed
from surehand.core.values import as_text, is_blank
from surehand.drivers.browser import calls
from surehand.drivers.browser.replies import Facts, FieldFacts, Typed
from surehand.drivers.browser.session.found import Found
from surehand.drivers.browser.surface import BrowserSurface

T = TypeVar("T")
# Masks move the caret in a timer after each key.
_BETWEEN_SLOW_KEYS = 0.015
_TRIES_WHILE_SLIDING = 10


class Replaced(Exception):
    """The field has answered the focus by putting an editor in its own place."""

    def __init__(self, editor: Facts) -> None:
        self.editor = editor


def _unless_replaced(started: Typed) -> Typed:
    if "editor" in started:
        raise Replaced(started["editor"])
    return started


@dataclass
class Entry:
    surface: BrowserSurface
    found: Found
    action: Fill
    deadline: Deadline

    @property
    def field(self) -> FieldFacts:
        return self.found.facts["field"]

    @property
    def name(self) -> str:
        """What the field is known by from row to row."""
        return self.found.facts["identity"].rsplit("\n", 2)[0]

    @property
    def value(self) -> Any:
        return revealed(self.action.value)

    @property
    def blank(self) -> bool:
        return is_blank(self.value)

    def spellings(self, *, dated: bool = False) -> list[Spelling]:
        """The texts to try for the value, as the field wants a number or a date."""
        field = self.field
        if isinstance(self.action.value, Secret) or self.found.facts["credential"]:
            return [Spelling(as_text(self.value))]
        own, beside = field.get("samples", ()), field.get("samplesBeside", ())
        textual = field["search"] or field["type"] not in ("text", "tel")
        numeric, label = field.get("numeric", False), self.found.facts["name"]
        clues = Clues(own, beside, field["language"], numeric, dated, textual, label)
        try:
            return spellings_for(self.value, clues, self.action.format)
        except Failure as unclear:
            raise Failure(unclear.code, f"{self.found.called}: {unclear.message}", fix=unclear.fix) from None

    async def start(self, *, typing: bool = False) -> None:
        """Checks the field's identity again. For typing, also focuses it and selects its content."""
        _unless_replaced(await self.start_with(calls.START_FILL, typing))

    async def start_with(self, call: calls.Call[T], *args: Any) -> T:
        """Begins the fill by a call that checks the field's identity again."""
        number = self.surface.effect_tracker.begin(trigger=False)
        return await self.found.call(call, self.found.facts["identity"], number, *args)

    async def enter(self, text: str, patience: float, *, slowly: bool) -> Typed:
        """Replaces a text field's content. Gives what it then holds, and whether it offers suggestions."""
        found, keys = self.found, self.field["keyed"] or slowly
        after = (patience, self.deadline.left * 1000, self.field["search"])
        typed: Typed = {}
        if text and not (keys or isinstance(self.action.value, Secret)):
            typed = _unless_replaced(await self.start_with(calls.FILL_TEXT, text, *after))
        else:
            await self.start(typing=True)
        if not typed:
            await self.write(text, keys=keys, slowly=slowly)
            typed = await found.call(calls.TYPED, *after)
        return typed

    async def click(self, node: int | None = None, label: str | None = None, count: int = 1) -> None:
        """Clicks the field, or a part of its widget that must still have this label."""
        found = self.found
        x, y = await found.in_window(await found.call(calls.AIM_AT, label, node=node))
        await found.tab.input(found.tab.page.mouse.click(x, y, click_count=count))
        found.refuse(await found.tab.call(found.frame, calls.DISARM))

    async def click_when_still(self, node: int) -> None:
        """Clicks a part of a picker, which may still be sliding into its place."""
        for _ in range(_TRIES_WHILE_SLIDING):
            with suppress(NotYet):
                return await self.click(node)
            await self.settle()
            await self.surface.next_change(0.05)
        return await self.click(node)

    async def settle(self, milliseconds: float = 500) -> None:
        """Waits, for at most so long, until the page has answered the last input."""
        await self.found.tab.call(self.found.frame, calls.SETTLE, 20, milliseconds)

    async def press(self, key: str) -> None:
        await self.found.tab.input(self.found.tab.page.keyboard.press(key))

    async def write(self, text: str, *, keys: bool = False, slowly: bool = False) -> None:
        """Replaces the selected content of the field that has the focus."""
        tab = self.found.tab
        if not text or keys:
            await self.press("Backspace")
        if keys and not slowly and self.name in self.surface.verbatim_fields:
            await tab.type_at_once(text, self.found.frame)
        elif keys:
            await tab.type(text, self.found.frame, delay=_BETWEEN_SLOW_KEYS * slowly)
        elif text:
            await tab.send("Input.insertText", text=text)

    async def refuse_stray_text(self, since: float) -> None:
        """Fails where a part of the value has gone into another field, which a second try would not undo."""
        found = self.found
        # The page is given no secret but by its keys.
        text = "" if isinstance(self.action.value, Secret) else as_text(self.value)
        with suppress(NotYet):
            for reply in await found.tab.ask_all(
                calls.STRAY_TEXT, lambda _: [found.doc, found.node, text, since]
            ):
                if reply.value:
                    message = f'Text that was meant for {found.called} went into "{reply.value}".'
                    raise Failure(
                        Code.MISMATCH, message, fix='The page moves the focus. Try a "wait" before.'
                    )

    async def wait(self) -> None:
        await self.surface.next_change(self.deadline.left)

    async def leave(self, *, popups: bool = False) -> Any:
        """Leaves the field, and gives what it then holds."""
        return (await self.found.call(calls.LEAVE, self.found.facts["group"], popups))["content"]

    def mismatch(self, content: Any, wanted: Any = None, fix: str = "") -> Failure:
        held, meant = as_text(content), as_text(self.value if wanted is None else wanted)
        limit = self.field["limit"]
        fix = f"The field accepts {limit} characters." if 0 < limit < len(meant) else fix
        if isinstance(self.action.value, Secret) or self.found.facts["credential"]:
            # A part of a secret is not masked as the whole is.
            return Failure(Code.MISMATCH, f"{self.found.called} did not take the value as it is.", fix=fix)
        return Failure(
            Code.MISMATCH, f'{self.found.called} holds "{held}" but should hold "{meant}".', fix=fix
        )
