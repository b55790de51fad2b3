import pytest

from tests.apps.fleet import Fleet
from tests.apps.servers import Temporal
from tests.apps.site import Site


@pytest.fixture(scope="session")
def temporal():
    with Temporal() as server:
        yield server


@pytest.fixture
def fleet(cli, tmp_path, postgres, temporal):
    with Site() as site:
        yield Fleet(cli, tmp_path, postgres.new_database(), temporal, site)
