"""Importing what an extra brings."""

from collections.abc import Iterator
from contextlib import contextmanager

from surehand.core.errors import Code, Failure, to_install


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Turns a missing module into the command that adds it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Failure(
            Code.UNREACHABLE,
            f'{purpose} needs the extra "{extra}" ({error.name} is missing).',
            fix=to_install(extra),
        ) from None
