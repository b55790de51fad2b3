"""Fixtures for the conftest.py of any folder whose tests need a desktop."""

import pytest

from tests.apps.desktop.bench import bench_session
from tests.apps.desktop.display import private_display


@pytest.fixture(scope="session")
def _display():
    with private_display() as started:
        yield started


@pytest.fixture
def display(_display):
    """A desktop with no windows, which Surehand takes for the user's."""
    with _display.current():
        _display.run("xdotool", "mousemove", "30", "700")
        yield _display


@pytest.fixture
async def bench(display, tmp_path):
    async with bench_session(tmp_path / "received.jsonl") as started:
        yield started
