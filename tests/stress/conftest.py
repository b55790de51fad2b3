"""Seeded, so that a failure shows on every machine. `--long` tries many more cases."""

import pytest
from hypothesis import HealthCheck, settings

from tests.apps.assisted import site  # noqa: F401


@pytest.fixture
def seeded(size):
    """`seeded(50)(test)` runs a property over that many cases."""

    def run(cases):
        chosen = settings(
            max_examples=size(cases, cases * 20),
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        return lambda test: chosen(test)()

    return run
