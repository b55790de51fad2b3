"""A flow and its steps as loaded: checked, with their templates not yet rendered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from surehand.core.actions import Params
from surehand.core.actions.control import Name
from surehand.core.condition import Condition
from surehand.core.errors import Where
from surehand.core.model import Model, Text

# For which rows a saved record is opened anew from the server.
ReadBackMode = Literal["first", "all", "off"]


class Options(Model):
    """What any step may have beside its verb."""

    id: Text | None = None
    """A name for the step. What it gives is saved under this name, unless `save_as` is set."""
    description: Text | None = None
    """A note for readers."""
    if_: Any = Field(None, alias="if")
    """A template or condition. Where it does not hold, the step is skipped."""
    save_as: Name | None = None
    """The name under which later steps, the outputs and the results file get what the step gives."""
    expect: Condition | None = None
    """What must appear anew after the action."""
    fail_on: Condition | None = None
    """What means that the application refused. It races with `expect`."""
    timeout: float | None = Field(None, gt=0)
    """Seconds for all the step's waits."""
    settle: float = Field(1, ge=0)
    """Seconds to watch a commit that has no `expect` and loads no new page. If given, never cut short."""
    on_error: Literal["abort", "skip", "retry"] | list[Any] = "abort"
    """Fail the row, go on, try again, or run these steps instead."""
    retries: int | None = Field(None, ge=0, le=100)
    """How often to try again; 2 under `on_error: retry`."""
    hitl: bool = False
    """Always ask a person first, even under `--yes`."""
    commit: bool | None = None
    """Overrule whether the step counts as a commit."""
    driver: Text | None = None
    """The driver to use, instead of the one last opened."""


@dataclass(frozen=True)
class Step:
    action: type[Params]
    params: dict[str, Any]
    options: dict[str, Any]
    # The step's position in its flow, such as `steps/3/then/1`. The journal knows it by this.
    path: str
    where: Where = field(default_factory=Where)
    folder: Path = Path()
    # Steps inside this one: `then`, `else`, `steps` and `on_error`.
    blocks: dict[str, list["Step"]] = field(default_factory=dict)

    @property
    def saves_as(self) -> str | None:
        name = self.options.get("save_as") or self.options.get("id")
        return None if name is None else str(name)


def every_step(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps and those inside them, in the order written."""
    for step in steps:
        yield step
        for block in step.blocks.values():
            yield from every_step(block)


@dataclass(frozen=True)
class Flow:
    name: str
    path: Path
    steps: list[Step]
    setup: list[Step] = field(default_factory=list)
    verify: list[Step] = field(default_factory=list)
    description: str = ""
    vars: dict[str, Any] = field(default_factory=dict)
    key: Any = None
    group_by: str | None = None
    profile: str | None = None
    signed_in: Any = None
    screens: dict[str, Any] = field(default_factory=dict)
    # `if` steps that clear away what may get in the way of any step.
    interruptions: list[Step] = field(default_factory=list)
    # Steps that open a place; the last gives its items as rows. `changes` says when to look again.
    watch: list[Step] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)
    # The text of this file and of those that it includes, by path. A run keeps them, to resume from.
    sources: dict[str, str] = field(default_factory=dict)
    # The line of each top-level key.
    lines: dict[str, int] = field(default_factory=dict)
    # Steps that clear away what a failed row or a dry run left on the screen.
    cleanup: list[Step] = field(default_factory=list)
    read_back: ReadBackMode = "off"
    # Steps whose last gives the rows of a run that has no sheet.
    rows: list[Step] = field(default_factory=list)
    # The `user` and `password` of an HTTP sign-in, as written.
    http_auth: dict[str, Any] = field(default_factory=dict)

    def where(self, key: str) -> Where:
        return Where(self.path.name, self.lines.get(key, 0))

    def all_steps(self) -> Iterator[Step]:
        others = [*self.verify, *self.cleanup, *self.interruptions, *self.watch, *self.rows]
        return every_step([*self.setup, *self.steps, *others])
