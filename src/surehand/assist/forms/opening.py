"""Telling a list from the form for a new record, and getting from the one to the other."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from surehand.assist.forms import buttons
from surehand.assist.forms.columns import Column
from surehand.assist.forms.fields import header_fields
from surehand.assist.forms.layout import FillOptions, Steps
from surehand.assist.forms.matcher import match
from surehand.assist.forms.probe import Nameless, Probe
from surehand.assist.forms.screen import FormScreen
from surehand.assist.forms.waiting import await_a_form
from surehand.core.snapshot import Element
from surehand.core.trail import literal
from surehand.policy.commits import sounds_like_commit

_MOST_TRIED = 3


async def click_named(probe: Probe, labels: Sequence[str]) -> Steps:
    """Clicks what the person has named as opening the form, and gives the steps."""
    opened: Steps = []
    for label in labels:
        steps = []
        if probe.in_browser and sounds_like_commit(label):
            steps = await _click_unless_it_sends(probe, literal(label))
        if not steps:
            await probe.perform(steps := [{"click": literal(label)}])
        opened += steps
    return opened


async def find_form(
    probe: Probe, opening: Steps, sight: FormScreen, options: FillOptions
) -> tuple[Steps, FormScreen]:
    """The steps that open the form, where the screen is not it already, and the screen after them."""
    found = buttons.opening_controls(sight.screen, sight.subject)
    if len(found) == 1 and found[0].name not in options.submit and not _is_meant(sight):
        opened: Steps = [{"click": await probe.control_target(sight.screen, found[0])}]
        await probe.perform(opened)
        return opened, await await_a_form(probe)
    for opener in _possible_openers(sight, probe.columns)[:_MOST_TRIED] if probe.in_browser else ():
        if better := await _try(probe, sight, opener):
            return better
        await probe.restart(opening)
        sight = await await_a_form(probe)
    return [], sight


def _possible_openers(sight: FormScreen, columns: Sequence[Column]) -> list[Element]:
    """The controls above a table that may open a form. The table's filter can look just like one."""
    elements = sight.screen.elements
    head = next((at for at, one in enumerate(elements) if one.role == "header"), 0)
    if len(sight.matched) >= sum(not one.idle for one in columns) or (
        sight.matched and not _has_table_after(sight)
    ):
        return []
    found = buttons.opening_controls(sight.screen, sight.subject, or_making=True)
    above = elements[: sight.own[0].at if sight.is_the_form else head]
    # The site's menu has a "New" for every other kind of record.
    traits = {one: sight.traits_of(one) for one in found if one in above}
    return [one for one, its in traits.items() if not (its.submits or (its.in_chrome and its.leads_away))]


async def _try(probe: Probe, sight: FormScreen, opener: Element) -> tuple[Steps, FormScreen] | None:
    """The click and what it shows, if that is another form that takes more of the sheet."""
    if not (now := sight.like(opener)):
        return None
    with suppress(Nameless):
        if not (steps := await _click_unless_it_sends(probe, await probe.control_target(sight.screen, now))):
            probe.run.notify(f'If "{opener.name}" opens the form, say so with --open "{opener.name}".')
            return None
        after = await await_a_form(probe)
        # A form that only gains a line keeps its fields.
        replaced = not {*map(sight.node, sight.own)} & {*map(after.node, after.own)}
        if replaced and after.is_the_form and len(after.matched) > len(sight.matched):
            return steps, after
    return None


async def _click_unless_it_sends(probe: Probe, target: Any) -> Steps:
    """Goes by the requests of a click, and not by its label."""
    steps = await probe.click(target, despite_label=True)
    await probe.release()
    return steps


def _is_meant(sight: FormScreen) -> bool:
    """Whether the screen is the form itself, and not a list with filters of the same names."""
    several = len(sight.matched) > 1 and not any(one.role == "header" for one in sight.screen.elements)
    return sight.is_the_form or (several and not buttons.is_aside(sight.screen.elements[sight.own[-1].at :]))


def _has_table_after(sight: FormScreen) -> bool:
    """Whether a table follows the first of the best fields."""
    after = sight.screen.elements[sight.own[0].at :] if sight.own else []
    return any(one.role == "header" for one in after)


def is_filter(sight: FormScreen) -> bool:
    """Whether the best fields have nothing but a search after them, and then a table."""
    return (
        _has_table_after(sight)
        and buttons.is_aside(sight.screen.elements[sight.own[-1].at :])
        and not buttons.submit_controls(sight.screen, sight.own)
    )


def is_list(sight: FormScreen, columns: Sequence[Column]) -> bool:
    """Whether a table has more of the sheet's columns than any form has."""
    for header in (one for one in sight.screen.elements if one.role == "header"):
        names = header_fields(header.name.split(" | "))
        if len(match(columns, names, sight.subject)) > max(len(sight.matched), 1):
            return True
    return False
