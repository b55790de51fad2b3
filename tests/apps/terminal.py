"""The command in a real pseudo-terminal."""

import os
import re
import select
import sys
import time

# Makes the terminal the child's own, so that Ctrl-C goes to all its processes, as it does for a user.
_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


class Screen:
    def __init__(self, cli, arguments):
        self._ours, theirs = os.openpty()
        self._bytes, self._matched = b"", 0
        self.process = cli.start(
            *arguments,
            env={"TERM": "xterm", "COLUMNS": "100", "LINES": "40"},
            through=(sys.executable, "-c", _TAKE_TERMINAL),
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        os.close(theirs)

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self._bytes.decode(errors="replace"))

    def _read(self):
        """False once the command has ended and all is read."""
        if not select.select([self._ours], [], [], 0.1)[0]:
            return self.process.poll() is None
        try:
            more = os.read(self._ours, 65536)
        except OSError:
            return False
        self._bytes += more
        return bool(more)

    def expect(self, words):
        give_up = time.monotonic() + 120
        while (found := self.text.find(words, self._matched)) < 0:
            assert self._read() and time.monotonic() < give_up, f"No {words!r} in:\n{self.text}"
        self._matched = found + len(words)

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def converse(self, answers):
        """Types each answer whenever its words appear. Gives the exit code."""
        give_up = time.monotonic() + 60
        while self._read():
            assert time.monotonic() < give_up, f"It still waits:\n{self.text}"
            for words, keys in list(answers.items()):
                if self.text.find(words, self._matched) >= 0:
                    self._matched = len(self.text)
                    self.type(keys)
                    # A second Ctrl-C would stop it at once.
                    answers = {} if keys == "\x03" else answers
        return self.process.wait()

    def exit_code(self):
        while self._read():
            pass
        return self.process.wait()

    def echoes(self):
        import termios

        return bool(termios.tcgetattr(self._ours)[3] & termios.ECHO)

    def close(self):
        os.close(self._ours)
