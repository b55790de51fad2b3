"""Asking the person at the terminal."""

import asyncio
import queue
import sys
import threading
from contextlib import suppress
from getpass import getpass

from rich.console import Console

from surehand.api.history import person
from surehand.cli.display import question_panel
from surehand.core.question import Answer, Question

_CHOICES = {
    "y": (True, False), "yes": (True, False), "是": (True, False),
    "a": (True, True), "all": (True, True), "全部": (True, True),
    "n": (False, False), "no": (False, False), "否": (False, False),
}  # fmt: skip


def has_terminal() -> bool:
    # On Windows, NUL passes for a terminal, so the output must be one too.
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


class Keyboard:
    """Lines from standard input, in a wait that can be given up when the answer comes from elsewhere."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._reader: threading.Thread | None = None

    async def line(self, *, hidden: bool = False, fresh: bool = True) -> str | None:
        """The next line; None at the end of input. With `fresh`, what was typed ahead is no answer."""
        if fresh:
            _drop_typed_ahead()
            while not self._lines.empty():
                self._lines.get()
        if not (self._reader and self._reader.is_alive()):
            self._reader = threading.Thread(target=self._read, args=(hidden,), daemon=True)
            self._reader.start()
        while self._lines.empty():
            await asyncio.sleep(0.05)
        self._reader.join()
        return self._lines.get()

    def _read(self, hidden: bool) -> None:
        try:
            # Unbuffered: a thread that waits inside the buffered stream would hold its lock at exit.
            raw = getpass("").encode() + b"\n" if hidden else sys.stdin.buffer.raw.readline()  # type: ignore[union-attr]
        except (EOFError, OSError):
            raw = b""
        self._lines.put(raw.decode(errors="replace").rstrip("\r\n") if raw else None)


def _drop_typed_ahead() -> None:
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


async def ask(console: Console, keyboard: Keyboard, question: Question) -> Answer | None:
    console.print(question_panel(question), soft_wrap=False)
    if question.input:
        console.print("Type it and press Enter (nothing: stop for now): ", end="")
        text = await keyboard.line(hidden=question.input == "secret")
        return Answer(True, text=text, by=person()) if text else None
    for_all = "[a]ll remaining rows, " if question.row > 0 and question.kind in ("commit", "step") else ""
    while True:
        console.print(
            f"{'Done' if question.kind == 'human' else 'Go ahead'}? [y]es, {for_all}[n]o, [q]uit for now: ",
            end="",
        )
        word = await keyboard.line()
        if word is None or (word := word.strip().lower()) in ("q", "quit"):
            return None
        if word in _CHOICES:
            return Answer(*_CHOICES[word], by=person())
