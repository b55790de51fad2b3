"""Which programs and windows an entry of ALLOWED_APPS stands for."""

import ntpath
import os
from collections.abc import Iterable

from surehand.core.actions import Reach
from surehand.core.titles import title_matches


def program_name(path: str) -> str:
    """`C:\\Windows\\Notepad.exe` is `notepad`."""
    return ntpath.basename(path).casefold().removesuffix(".exe")


def allows_program(entries: Iterable[str], reach: Reach) -> bool:
    """An entry is a program's name or path, optionally followed by `|` and the title of its windows."""
    for entry in entries:
        program, _, title = (part.strip() for part in entry.partition("|"))
        titled = not title or reach.kind == "app" or title_matches(title, reach.title, whole=True)
        if titled and _is_program(program, reach):
            return True
    return False


def _is_program(entry: str, reach: Reach) -> bool:
    if ntpath.dirname(entry):
        return bool(reach.program) and _real(entry) == _real(reach.program)
    if reach.kind == "app":
        # A name allows what the PATH gives for it, not any file of that name.
        return not ntpath.dirname(reach.name) and program_name(entry) == program_name(reach.name)
    return program_name(entry) == program_name(reach.program)


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(os.path.expanduser(path)))
