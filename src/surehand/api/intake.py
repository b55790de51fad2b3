"""Checking a flow, its variables, its secrets and its sheet against each other, before anything is opened."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from surehand.core.errors import Failure, UsageError, did_you_mean
from surehand.core.row import Sheet
from surehand.core.step import Flow
from surehand.drivers.office.rows import read_sheet
from surehand.engine.keys import units_of_work
from surehand.engine.start import starting_names
from surehand.flows.loader import FlowMistakes
from surehand.flows.names import Uses, find_uses
from surehand.journal.records import Plan, RowRecord
from surehand.policy.secrets import Secrets
from surehand.reports.results import SUFFIXES, without_results


def checked_uses(flow: Flow, plan: Plan) -> Uses:
    uses = find_uses(flow, plan.vars)
    text = "\n".join(flow.sources.values())
    unused = [
        UsageError(f'The flow has no variable "{name}".', fix=did_you_mean(name, flow.vars))
        for name in plan.vars
        if name not in text
    ]
    if uses.problems or unused:
        raise FlowMistakes(uses.problems + unused)
    return uses


def require_secrets(uses: Uses, secrets: Secrets) -> None:
    missing = []
    for name, where in uses.secrets.items():
        if problem := secrets.missing(name):
            problem.where = where
            missing.append(problem)
    if missing:
        raise FlowMistakes(missing)


def take_in(flow: Flow, plan: Plan, uses: Uses, secrets: Secrets) -> tuple[Plan, Iterator[RowRecord]]:
    """The plan with its sheet's columns, and the units of work. Those raise at their end if keys are bad."""
    sheet = _sheet(flow, plan, uses) if plan.rows_file else None
    if sheet is None and uses.needs_rows:
        raise UsageError(
            "This flow works on rows.", fix="Give it a sheet with --rows FILE.", where=uses.needs_rows
        )
    plan = replace(plan, columns=sheet.columns if sheet else None)
    return plan, units_of_work(flow, sheet, starting_names(flow, plan, secrets))


def _sheet(flow: Flow, plan: Plan, uses: Uses) -> Sheet:
    path = Path(plan.rows_file)
    try:
        sheet = read_sheet(path, **plan.reading)
    except Failure as failure:
        raise UsageError(failure.message, fix=failure.fix) from None
    sheet = without_results(
        sheet, list(uses.columns), [step.saves_as for step in flow.all_steps() if step.saves_as]
    )
    if missing := uses.missing_columns(sheet.columns, path.name):
        raise FlowMistakes(missing)
    return sheet


def results_path(given: str | Path | None, plan: Plan) -> str:
    if given is None:
        return plan.results
    path = Path(given).expanduser().resolve()
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"The results file {path.name} must end in {' or '.join(SUFFIXES)}.")
    if str(path) == plan.rows_file:
        raise UsageError(f"The results would overwrite the sheet {path.name}.", fix="Give them another name.")
    return str(path)
