"""A private X display with a window manager and an accessibility bus, for tests and benchmarks."""

import os
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil

_UNSET = ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "QT_QPA_PLATFORM")


def until(check, what, seconds=60):
    """Gives the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.02)
    return result


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()


class Display:
    def __init__(self, stack, size):
        self._stack = stack
        self.home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.variables = {
            "HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "XDG_RUNTIME_DIR": str(self.home),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/bus",
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_VFS": "local",
            "LANG": "C.UTF-8",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        self.variables["DISPLAY"] = ":" + self._first_line(*server)
        address = self.variables["DBUS_SESSION_BUS_ADDRESS"]
        self._first_line("dbus-daemon", "--session", "--nofork", "--print-address", f"--address={address}")
        self.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately")
        self.start("openbox", "--startup", f"touch {self.home}/managed")
        until((self.home / "managed").exists, "the window manager")
        until(
            lambda: "AT_SPI_BUS(STRING)" in self.run("xprop", "-root", "AT_SPI_BUS"), "the accessibility bus"
        )

    @property
    def environment(self):
        return {name: value for name, value in os.environ.items() if name not in _UNSET} | self.variables

    def start(self, *command, stdout=subprocess.DEVNULL, **variables):
        """Starts a program that ends with the display, if not before."""
        process = subprocess.Popen(
            command,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._stack.callback(lambda: process.poll() is None and _end(process))
        return process

    def run(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=60)
        return done.stdout

    def _first_line(self, *command):
        with self.start(*command, stdout=subprocess.PIPE).stdout as output:
            return output.readline().decode().strip()

    @contextmanager
    def current(self):
        """Makes this the desktop that Surehand sees, and afterwards ends the programs started on it."""
        before = set(psutil.process_iter())
        with mock.patch.dict(os.environ, self.environment, clear=True):
            try:
                yield self
            finally:
                # A program outlives the command that launched it, so it is known by the display's folder.
                for process in set(psutil.process_iter()) - before:
                    with suppress(psutil.Error):
                        ours = process.environ().get("XDG_RUNTIME_DIR") == str(self.home)
                        if ours and not process.name().startswith("at-spi"):
                            process.kill()
                until(lambda: "0x" not in self.run("xprop", "-root", "_NET_CLIENT_LIST"), "windows to close")


@contextmanager
def private_display(size="1920x1600"):
    with ExitStack() as stack:
        yield Display(stack, size)
