from tests.apps.desktop.fixtures import _display, bench, display  # noqa: F401
