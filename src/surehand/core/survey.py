"""An interface as the inspector sees it: the same form for a page and a window."""

from collections.abc import Sequence
from dataclasses import dataclass

# Left, top, width and height, in the pixels of the survey's picture.
Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Part:
    """A control, a form, a message, a dialog or the whole page. Drivers state traits; rules judge them."""

    role: str
    name: str = ""
    traits: frozenset[str] = frozenset()
    box: Box | None = None
    # How a developer finds it in the source, such as `button#save.primary`.
    selector: str = ""
    id: str = ""
    # The row, or the named section, that tells it from others of its name.
    group: str = ""
    # Where it leads or what it submits. Two controls with the same deed are one.
    deed: str = ""

    def __str__(self) -> str:
        return f'{self.role} "{self.name[:80]}"' if self.name else self.role


@dataclass(frozen=True)
class Survey:
    place: str
    title: str
    parts: Sequence[Part]
    picture: bytes | None = None
