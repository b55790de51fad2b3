"""One action of one row, rendered and ready for the one path."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from surehand.core.actions import Effect, Params
from surehand.core.deadline import Deadline
from surehand.core.driver import ResolvedAction
from surehand.core.secret import Secret
from surehand.core.step import Options, Step
from surehand.core.values import as_text
from surehand.engine.conditions import Screens
from surehand.engine.ledger import Ledger
from surehand.engine.verdict import Observation
from surehand.flows.templates import is_template, templates_in

# Commits, page loads and downloads get this many times the default timeout.
SLOW = 3


def without_iterations(position: str) -> str:
    """The step of a position: `steps/4/steps#2/1` is an iteration of `steps/4/steps/1`."""
    return re.sub(r"#\d+", "", position)


@dataclass
class Task:
    step: Step
    action: Params
    options: Options
    # The step, its iteration, and which of its parts this is.
    position: str
    ledger: Ledger
    screens: Screens
    deadline: Deadline
    # For a check of `verify:`, whose deadline only limits its waits: the time that its action may take.
    time_to_act: float = 0
    # What has come to light on the way.
    resolved: ResolvedAction | None = None
    # When it began to act, in seconds since the epoch.
    began: float = 0
    commit: bool = False
    # Its label, or its step, says that it commits.
    named_commit: bool = False
    # It is taken for a commit only because nothing shows that it is none.
    suspected: bool = False
    decision: str = "allow"
    approver: str = ""
    approved: str = ""
    # What a person saw who was asked about it, and a picture taken in case one will be.
    approved_values: dict[str, str] | None = None
    picture: str = ""
    # For the button that confirms: what the commit that opened its dialog was about to send.
    earlier_values: dict[str, str] = field(default_factory=dict)
    # For a fill: the address and operation of a request that only refreshed the form.
    refresh: tuple[str, str] | None = None
    # Why a person must see its new target, after a repair.
    repaired: str = ""
    # A guess at a repair is made only after the deadline, so one look must begin after it.
    owed_a_look: bool = False
    # It waited in vain for its target.
    target_missing: bool = False
    refills: int = 0
    # The look that its verdict rests on, where it had to be watched.
    observation: Observation | None = None
    waits: list[str] = field(default_factory=list)

    @property
    def section(self) -> str:
        return self.step.path.partition("/")[0]

    @property
    def step_id(self) -> str:
        """Identifies the step across rows and iterations."""
        return without_iterations(self.position)

    @property
    def lacks_a_fixed_field(self) -> bool:
        """True for a fill that did not find a field which every row needs, under the same name."""
        params: dict[str, Any] = {**self.step.params, "value": None}
        if isinstance(fields := params.get("fields"), dict):
            params["fields"] = list(fields)
        always = self.step.path.count("/") == 1 and "if" not in self.step.options
        return self.target_missing and self.action.verb == "fill" and always and not any(templates_in(params))

    @property
    def row_texts(self) -> list[str]:
        """The text of each of its row's cells, the empty ones too."""
        return [as_text(cell) for cell in self.ledger.row.row.cells.values()]

    @property
    def uploads(self) -> bool:
        reaches = self.resolved.reaches if self.resolved and self.action.effect is Effect.INPUT else ()
        return any(one.kind == "read" for one in reaches)

    @property
    def label(self) -> str:
        """The action as a person would say it."""
        if self.resolved and self.resolved.element:
            return f"{self.action.verb} {self.resolved.element.label()}"
        main = getattr(self.action, self.action.main or "", None)
        if isinstance(main, list) and main and isinstance(main[0], Mapping):
            return f"{self.action.verb} {len(main):,} rows"
        return (
            self.action.verb
            if main is None or self.typed is not None
            else f"{self.action.verb} {as_text(main)}"
        )

    @property
    def typed(self) -> Any:
        """What the action puts into a field, if it is that kind of action."""
        return getattr(self.action, "text" if self.action.verb == "type" else "value", None)

    @cached_property
    def secrets(self) -> list[str]:
        return [value.name for value in _leaves(vars(self.action)) if isinstance(value, Secret)]

    @property
    def source(self) -> Literal["literal", "data", "secret"]:
        if self.secrets:
            return "secret"
        written = [value for value in _leaves(self.step.params) if not is_template(value)]
        return "literal" if self.typed in written else "data"


def _leaves(data: dict[str, Any] | list[Any]) -> list[Any]:
    leaves = []
    for item in data.values() if isinstance(data, dict) else data:
        if isinstance(item, (dict, list)):
            leaves += _leaves(item)
        else:
            leaves.append(item)
    return leaves
