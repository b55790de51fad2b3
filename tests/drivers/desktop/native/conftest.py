"""Tests on the real desktop of Windows or macOS, or under Wine. They take its keyboard and pointer."""

import os
import sys
from contextlib import suppress

import psutil
import pytest

from tests.apps.desktop.bench import bench_session

UNDER_WINE = "WINEPREFIX" in os.environ and sys.platform == "win32"
collect_ignore = [
    *([] if sys.platform == "win32" else ["test_windows.py"]),
    *([] if sys.platform in ("win32", "darwin") and not UNDER_WINE else ["test_qt.py"]),
]
if UNDER_WINE:
    # pywinauto would load UI Automation through it, which Wine lacks.
    sys.modules["comtypes"] = None

    def _program_of(pid):
        import pywintypes
        import win32api
        import win32con
        import win32process

        try:
            rights = win32con.PROCESS_QUERY_INFORMATION | win32con.PROCESS_VM_READ
            return win32process.GetModuleFileNameEx(win32api.OpenProcess(rights, False, pid), 0)
        except pywintypes.error:
            raise psutil.NoSuchProcess(pid) from None

    # Wine 8 lacks the system call that psutil asks for a program's path.
    psutil._psplatform.Process.exe = lambda process: _program_of(process.pid)


def pytest_generate_tests(metafunc):
    if "tree" in metafunc.fixturenames:
        metafunc.parametrize("tree", ["classic"] if UNDER_WINE else ["automation", "classic"])


@pytest.fixture
async def bench(tmp_path):
    before = set(psutil.Process().children())
    async with bench_session(tmp_path / "received.jsonl") as started:
        yield started
    for child in set(psutil.Process().children()) - before:
        with suppress(psutil.Error):
            for process in (*child.children(recursive=True), child):
                process.kill()
                process.wait(30)
