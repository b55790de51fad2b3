"""What all the rows of a run share."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from surehand.core.driver import Driver
from surehand.core.question import Approver, Question
from surehand.core.secret import Redactor, Secret
from surehand.core.settings import Settings
from surehand.core.step import ReadBackMode
from surehand.engine.control import RunControl
from surehand.engine.early_end import WaitHistory
from surehand.engine.key_scope import KeyScope
from surehand.engine.run_policy import RunPolicy
from surehand.flows.decisions import Decisions
from surehand.journal.records import Plan
from surehand.journal.store import Journal
from surehand.journal.writer import RunWriter
from surehand.proof.acceptance import Shape


@dataclass
class StepHistory:
    """What the rows so far have shown of the flow's steps."""

    # The input steps that have been seen to send a write request, and those that have been seen not to.
    writing: set[str] = field(default_factory=set)
    quiet: set[str] = field(default_factory=set)
    # The operation that a step commits by, and how it was answered for rows that went in.
    operations: dict[str, str] = field(default_factory=dict)
    successes: dict[str, list[Shape]] = field(default_factory=dict)
    waits: dict[str, WaitHistory] = field(default_factory=dict)
    # The commits whose record has been looked for, and those of which a person was asked whether they saved.
    read_back: set[str] = field(default_factory=set)
    asked_about: set[str] = field(default_factory=set)
    # The commits whose page takes its fields' values only a moment after they are filled.
    lagging: set[str] = field(default_factory=set)
    # By target: the format in which a field's value reached the request.
    formats: dict[str, str] = field(default_factory=dict)
    # The targets whose decimal mark the application has accepted, and those that are trying a point.
    accepted_marks: set[str] = field(default_factory=set)
    trying_point: set[str] = field(default_factory=set)

    def may_write(self, step: str) -> bool:
        return step in self.writing or step not in self.quiet


@dataclass(frozen=True)
class QuestionChannel:
    """How a run reaches a person."""

    approver: Approver | None = None
    # Seconds to keep the page open for an answer from another process, where there is no approver.
    wait: float = 0
    # One question is put at a time, so that "yes to all" spares the rows that wait behind it.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Each is called with every question as it is put.
    listeners: list[Callable[[Question], None]] = field(default_factory=list)

    @property
    def is_attended(self) -> bool:
        return bool(self.approver or self.wait)


@dataclass(frozen=True)
class RunContext:
    settings: Settings
    journal: Journal
    control: RunControl
    policy: RunPolicy
    questions: QuestionChannel
    decisions: Decisions
    redactor: Redactor
    secrets: Mapping[str, Secret]
    # Gives the run's one driver of a name, starting it if need be.
    driver: Callable[[str], Driver]
    # The names that every template has: variables, `now`, `today` and `secret`.
    names: dict[str, Any]
    # Tells the user of something that is no row's result, such as a restarted browser.
    notify: Callable[[str], None]
    read_back: ReadBackMode
    # None for a live session, which has no keys.
    keys: KeyScope | None
    history: StepHistory = field(default_factory=StepHistory)
    # The flow's names whose text a stranger may have written.
    outside_names: frozenset[str] = frozenset()

    @property
    def writer(self) -> RunWriter:
        return self.control.writer

    @property
    def id(self) -> str:
        return self.writer.run.id

    @property
    def plan(self) -> Plan:
        return self.writer.run.plan

    @property
    def folder(self) -> Path:
        return self.journal.folder(self.id)
