"""One tab: calls into its frames, and real input."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from string import ascii_letters, digits
from typing import Any, Generic, TypeVar

from playwright.async_api import CDPSession, Error, Frame, Page

from surehand.core.errors import Code, Failure, NotYet
from surehand.core.text_match import matches
from surehand.drivers.browser import calls
from surehand.drivers.browser.script import page_script

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
_CALL = "request => window.__surehand?.call(request)"
_THROUGH = "(frame, [x, y]) => __surehand.throughFrame(frame, x, y)"
_ADOPT = "function () { __surehand.adopt(this); }"
_DIED = ("Target crashed", "Page crashed", "Connection closed", "Browser closed")
_REPLACED = ("context", "detached", "closed", "navigat", "was collected", "with given id", "Not attached")
# A frame that loads slowly, such as an advertisement's, must not hold up the page that embeds it.
_FOR_A_FRAME = 2.0
_ROUNDS_OF_MATCHING = 5
_KEYS = {
    " ": "Space",
    **{digit: f"Digit{digit}" for digit in digits},
    **{letter: f"Key{letter.upper()}" for letter in ascii_letters},
}


class PageChanging(NotYet):
    """The page is being replaced, so it cannot be asked."""

    def __init__(self) -> None:
        super().__init__(Code.TIMEOUT, "The page is still loading.")


@dataclass(frozen=True)
class Reply(Generic[T_co]):
    frame: Frame
    doc: str
    value: T_co


class Tab:
    def __init__(self, page: Page, navigating: Callable[[Frame], bool]) -> None:
        self.page = page
        self.id = ""
        self.crashed = False
        self._navigating = navigating
        self._session: CDPSession | None = None
        self._attaching = asyncio.Lock()
        self._waiting: dict[asyncio.Future[None], Frame] = {}

    async def session(self) -> CDPSession:
        async with self._attaching:
            if self._session is None:
                try:
                    session = await self.page.context.new_cdp_session(self.page)
                    self.id = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
                except Error as error:
                    # Only a tab that is going refuses this, and the browser has many words for that.
                    raise Error(f"closed: {error.message}") from None
                self._session = session
            return self._session

    @property
    def leaving(self) -> bool:
        return self._navigating(self.page.main_frame)

    def notice(self) -> None:
        """Gives up the calls to frames that have begun to navigate: the browser holds those until it ends."""
        for interrupt, frame in self._waiting.items():
            if not interrupt.done() and (self.crashed or self.leaving or self._navigating(frame)):
                interrupt.set_result(None)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns Playwright's errors into a crash, or into a page that changed under the call."""
        try:
            yield
        except Failure:
            raise
        except Exception as error:
            browser = self.page.context.browser
            if (
                self.crashed
                or not (browser and browser.is_connected())
                or any(one in str(error) for one in _DIED)
            ):
                raise Failure(Code.CRASHED, "The browser crashed or was closed.") from None
            if not isinstance(error, Error):
                raise
            if self.page.is_closed() or any(word in error.message for word in _REPLACED):
                raise PageChanging from None
            raise Failure(
                Code.APP_ERROR, f"The page could not be operated: {error.message.splitlines()[0]}"
            ) from error

    async def unless_leaving(self, frame: Frame, work: Awaitable[T]) -> T:
        task = asyncio.ensure_future(work)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        interrupt: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[interrupt] = frame
        self.notice()
        try:
            await asyncio.wait([task, interrupt], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
        finally:
            del self._waiting[interrupt]
        with self.explained():
            if not task.done():
                raise Error("navigating")
            return task.result()

    async def ask(self, frame: Frame, name: calls.Call[T], *args: Any) -> Reply[T]:
        reply = await self._reply(frame, name, *args)
        # A flow's regular expressions run here: they read as on the desktop, and cannot hang the page.
        for _ in range(_ROUNDS_OF_MATCHING):
            if not (untested := reply.get("untested")):
                break
            await self._reply(frame, calls.NOTE_MATCHES, [[*pair, matches(*pair)] for pair in untested])
            reply = await self._reply(frame, name, *args)
        return Reply(frame, reply["doc"], reply["value"])

    async def _reply(self, frame: Frame, name: str, *args: Any) -> dict[str, Any]:
        if self.leaving or self._navigating(frame):
            with self.explained():
                raise Error("navigating")
        request = json.dumps([name, *args])
        text = await self.unless_leaving(frame, self._evaluate(frame, request))
        if text is None:
            # The browser runs no start-up script in its own error pages, nor in some empty frames.
            await self.unless_leaving(frame, frame.evaluate(page_script()))
            text = await self.unless_leaving(frame, self._evaluate(frame, request))
        reply: dict[str, Any] = json.loads(text)
        if "refusal" in reply:
            raise Failure(Code.BAD_VALUE, reply["refusal"])
        return reply

    async def _evaluate(self, frame: Frame, request: str) -> Any:
        if frame is not self.page.main_frame:
            return await frame.evaluate(_CALL, request)
        # Playwright's own call would first load a script of its own into each new document.
        line = {"expression": f"({_CALL})({json.dumps(request)})", "awaitPromise": True, "userGesture": True}
        answer = await (await self.session()).send("Runtime.evaluate", line)
        if thrown := answer.get("exceptionDetails"):
            raise Error(thrown.get("exception", {}).get("description") or thrown["text"])
        return answer["result"].get("value")

    async def call(self, frame: Frame, name: calls.Call[T], *args: Any) -> T:
        return (await self.ask(frame, name, *args)).value

    def frames(self) -> list[Frame]:
        # A frame that loads lazily has no address yet, and would never answer.
        main = self.page.main_frame
        return [
            main,
            *(one for one in self.page.frames if one is not main and one.url and not one.is_detached()),
        ]

    async def ask_all(
        self, name: calls.Call[T], args: Callable[[Frame], list[Any]] = lambda _: []
    ) -> list[Reply[T]]:
        """The replies of all frames, the main one first. An inner frame that cannot answer is left out."""
        main, *inner = self.frames()
        if not inner:
            return [await self.ask(main, name, *args(main))]

        async def ask_inner(frame: Frame) -> Reply[T] | None:
            with suppress(PageChanging, TimeoutError):
                return await asyncio.wait_for(self.ask(frame, name, *args(frame)), _FOR_A_FRAME)
            return None

        replies = await asyncio.gather(
            self.ask(main, name, *args(main)), *map(ask_inner, inner), return_exceptions=True
        )
        for reply in replies:
            if isinstance(reply, BaseException):
                raise reply
        return [reply for reply in replies if isinstance(reply, Reply)]

    async def in_window(self, frame: Frame, x: float, y: float) -> dict[str, Any]:
        """A point of a frame as a point of the window, with what hides or covers the frames on the way."""
        if frame.parent_frame and (through_one_origin := await self.call(frame, calls.IN_WINDOW, x, y)):
            return through_one_origin
        point: dict[str, Any] = {"x": x, "y": y, "shown": True, "blocker": ""}
        with self.explained():
            while frame.parent_frame:
                element = await frame.frame_element()
                outer = await element.evaluate(_THROUGH, [point["x"], point["y"]])
                await element.dispose()
                point = outer | {
                    "shown": point["shown"] and outer["shown"],
                    "blocker": point["blocker"] or outer["blocker"],
                }
                frame = frame.parent_frame
        return point

    async def frame_node(self, frame: Frame) -> int:
        """The number by which the parent document knows a frame's element."""
        with self.explained():
            element = await frame.frame_element()
            node: int = await element.evaluate("frame => __surehand.idOf(frame)")
            await element.dispose()
        return node

    async def send(self, method: str, **params: Any) -> Any:
        with self.explained():
            return await (await self.session()).send(method, params)

    async def input(self, work: Awaitable[Any]) -> None:
        """Sends input, whose answer is lost if it makes the page leave or close."""
        with suppress(PageChanging):
            await self.unless_leaving(self.page.main_frame, work)

    async def type(self, text: str, into: Frame, *, delay: float = 0) -> None:
        """Key by key. A line end or a tab is put in as text, as its key could submit or leave the field."""
        for letter in text:
            # A frame swallows the keys that miss its field, but does not see those that go to another.
            if len(self.frames()) > 1 and (await self.call(into, calls.TYPING_STOPPED))["stopped"]:
                return
            if letter in "\n\t":
                await self.send("Input.insertText", text=letter)
            elif letter.isascii():
                with self.explained():
                    await self.page.keyboard.press(letter)
            else:
                for event in _key_events(letter):
                    await self.send("Input.dispatchKeyEvent", **event)
            await asyncio.sleep(delay)

    async def type_at_once(self, text: str, into: Frame) -> None:
        """The same keys as `type` sends, with no wait for the page to answer each."""
        if len(self.frames()) > 1:
            await self.type(text, into)
            return
        for known, letters in groupby(text, lambda letter: letter in _KEYS or not letter.isascii()):
            if not known:
                await self.type("".join(letters), into)
                continue
            events = [event for letter in letters for event in _key_events(letter)]
            session = await self.session()
            with self.explained():
                await asyncio.gather(*(session.send("Input.dispatchKeyEvent", one) for one in events))

    async def open_closed_roots(self) -> bool:
        """Shows the script the closed shadow roots that the parser made, which it did not see being made."""
        found, nodes = False, [(await self.send("DOM.getDocument", depth=-1, pierce=True))["root"]]
        while nodes:
            node = nodes.pop()
            nodes += [
                *node.get("children", ()),
                *node.get("shadowRoots", ()),
                *filter(None, [node.get("contentDocument")]),
            ]
            if node.get("shadowRootType") == "closed":
                found = True
                root = await self.send("DOM.resolveNode", backendNodeId=node["backendNodeId"])
                await self.send(
                    "Runtime.callFunctionOn", objectId=root["object"]["objectId"], functionDeclaration=_ADOPT
                )
        await self.send("DOM.disable")
        return found


def _key_events(letter: str) -> list[dict[str, Any]]:
    key: dict[str, Any] = {"key": letter}
    if letter in _KEYS:
        key |= {"code": _KEYS[letter], "windowsVirtualKeyCode": ord(letter.upper())}
    return [{"type": "keyDown", "text": letter, **key}, {"type": "keyUp", **key}]
