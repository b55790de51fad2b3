import pytest

from surehand.demo.records import PASSWORD
from surehand.demo.server import serving
from tests.apps.assisted import model, person, site  # noqa: F401
from tests.apps.desktop.fixtures import _display, display  # noqa: F401


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setenv("SUREHAND_SECRET_DEMO", PASSWORD)
    with serving(0) as served:
        yield served
