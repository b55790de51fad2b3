"""What can go wrong, in words that a user can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum


@dataclass(frozen=True)
class Where:
    """A line of a flow file."""

    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class SurehandError(Exception):
    """An error that is shown to the user as it is, with no traceback."""

    def __init__(self, message: str, *, fix: str = "", where: Where | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix
        self.where = where

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where and self.where.file else ""
        return f"{place}{self.message} {self.fix}".strip()


class UsageError(SurehandError):
    """A command, setting, flow or file cannot be used as given."""


class SignInNeeded(UsageError):
    """The application shows its sign-in, and nothing says how to pass it."""


class Code(StrEnum):
    """Why a step failed."""

    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    NOT_ACTIONABLE = "not_actionable"
    NO_EFFECT = "no_effect"
    MISMATCH = "mismatch"
    APP_ERROR = "app_error"
    TIMEOUT = "timeout"
    DENIED = "denied"
    BAD_VALUE = "bad_value"
    UNREACHABLE = "unreachable"
    CRASHED = "crashed"
    SIGNED_OUT = "signed_out"
    FILE = "file"


class Failure(SurehandError):
    """A step did not do what it says."""

    def __init__(self, code: Code, message: str, *, fix: str = "", where: Where | None = None) -> None:
        super().__init__(message, fix=fix, where=where)
        self.code = code


class NotYet(Failure):
    """The step cannot act now and nothing was sent. It becomes the step's failure at the deadline."""


class Closed(Failure):
    """A program shows no window any more, and has not crashed."""


class NoWindowYet(Closed, NotYet):
    """It goes on running, so it may open another."""


class Doubt(Failure):
    """Something was sent, and whether it took effect is not known."""


@contextmanager
def as_usage_error(where: Where | None = None) -> Iterator[None]:
    """Outside a step, a failure is a mistake in what the user gave."""
    try:
        yield
    except Failure as failure:
        raise UsageError(failure.message, fix=failure.fix, where=where) from None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing where no known word is close."""
    by_fold = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), by_fold, n=1)
    return f'Did you mean "{by_fold[close[0]]}"?' if close else ""


def to_install(extra: str) -> str:
    """How to add an extra, wherever Surehand was installed from."""
    return f'With the Python that Surehand runs in: pip install "surehand[{extra}]"'


def listed(names: Iterable[object], most: int = 8) -> str:
    """Names in quotes, cut short with a count."""
    every = [f'"{name}"' for name in names]
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


class NoOption(NotYet):
    """The field is there, but does not offer the value."""
