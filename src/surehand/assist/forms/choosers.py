"""Learning how a value is picked where it cannot be typed: in a dialog, a pop-up window or a menu."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from surehand.assist.forms import buttons, reveals
from surehand.assist.forms.columns import Column
from surehand.assist.forms.concepts import Meaning, meaning
from surehand.assist.forms.fields import Field
from surehand.assist.forms.layout import Chooser, Steps
from surehand.assist.forms.matcher import match
from surehand.assist.forms.probe import Nameless, Probe
from surehand.assist.forms.screen import FormScreen
from surehand.assist.forms.search import search_fields, search_steps
from surehand.core.snapshot import Element
from surehand.core.text_match import DataText, has_part
from surehand.core.trail import literal
from surehand.core.values import fold, same

_LONGEST_LABEL = 40
_OPENERS = ("button", "link", "clickable")
_MOST_CONFIRMERS = 3
_MOST_PLACES = 3
# A list that is shorter, and has no pager, shows all that it has.
SHORTEST_PAGE = 10


@dataclass(frozen=True)
class Choice:
    # The value as the flow writes it, and what that gives while the chooser is tried.
    template: str
    value: str
    # The target of the field that shows it. A bare label has none.
    target: Any
    field: Field


def opener_of(sight: FormScreen, field: Field, column: Column) -> Element | None:
    """What may open the chooser of a field that cannot be typed in."""
    element = sight.element(field)
    widget = sight.traits_of(element).widget
    # Kits draw a record's picker as they do a date's.
    if widget == "date" and field.kind == "text" and not any(one[:1].isdigit() for one in column.values):
        return element
    if (
        field.kind != "text"
        or widget not in ("text", "picker")
        or not {"readonly", "disabled"} & {*element.states}
    ):
        return None
    return _control_after(sight, field.index) or (element if widget == "picker" else None)


def bare_labels(sight: FormScreen, column: Column, subject: Meaning) -> list[tuple[Field, Element]]:
    """Each place of the label that has the column's name and no field, with the control that stands by it.

    A page may repeat a label, in a table of contents or on the button itself. Links come last.
    """
    places: dict[Meaning, list[tuple[Field, Element]]] = {}
    named = {fold(one.label) for one in sight.fields}
    for at, one in enumerate(sight.screen.elements):
        if one.role in _OPENERS:
            opener = one if _may_open(sight, one) else None
        else:
            opener = _control_after(sight, at) if one.role in ("text", "heading") else None
        if opener and 0 < len(one.name) <= _LONGEST_LABEL and fold(one.name) not in named:
            label = Field(one.name, at=at, called=one.name, role="text")
            places.setdefault(meaning(one.name), []).append((label, opener))
    matches = match([column], [alike[0][0] for alike in places.values()], subject)
    found = [place for one in matches if one.field for place in places[meaning(one.field.label)]]
    return sorted(found, key=lambda place: place[1].role == "link")[:_MOST_PLACES]


def is_form_of_pickers(sight: FormScreen, columns: Sequence[Column]) -> bool:
    """Whether the screen is a form even with no field, as a column has a picker and something submits."""
    lists = any(one.role == "header" for one in sight.screen.elements)
    submits = not lists and buttons.has_named_submit(sight.screen)
    return submits and any(bare_labels(sight, one, sight.subject) for one in columns)


def _control_after(sight: FormScreen, at: int) -> Element | None:
    """The control that follows, with at most the text of the present choice between."""
    after = next((one for one in sight.screen.elements[at + 1 : at + 3] if one.ref), None)
    return after if after and after.role in _OPENERS and _may_open(sight, after) else None


def _may_open(sight: FormScreen, control: Element) -> bool:
    traits = sight.traits_of(control)
    inert = "disabled" in control.states or traits.in_chrome or traits.submits
    return not (inert or buttons.is_risky(control.name) or (traits.leads_away and not traits.scripted))


async def learn(probe: Probe, form: FormScreen, opener: Element, choice: Choice) -> Chooser | None:
    """Picks the value once, and gives the steps that did it. None where the control opens no chooser."""
    with suppress(Nameless):
        steps = await probe.click(await probe.control_target(form.screen, opener), despite_label=True)
        sight = await probe.sight()
        # A menu that a field opens by itself is one that `fill` can work.
        if not steps or not (reveals.has_left(form, sight) or opener.role in _OPENERS):
            return None
        steps += await _bring_up(probe, form, sight, choice)
        sight = await probe.sight()
        for target, options in _ways_to_pick(form, sight, choice):
            if picked := await probe.click(target, despite_label=True, **options):
                closing = await _close(probe, form, sight, choice)
                if closing is not None and (holds := _holds(form, await probe.sight(), choice)):
                    return Chooser([*steps, *picked, *closing, {"expect": holds[0]}], holds[1])
    return None


def _offering(form: FormScreen, sight: FormScreen, value: str) -> list[Element]:
    """The chooser's elements that are the value, or are in its row."""
    old = [] if reveals.has_left(form, sight) else form.screen.elements
    return [
        one
        for one in sight.screen.elements
        if one not in old and fold(value) in map(fold, [one.name, *one.row.split(" | ")])
    ]


async def _bring_up(probe: Probe, form: FormScreen, sight: FormScreen, choice: Choice) -> Steps:
    """Searches the chooser, if it can be searched, and turns to the value's page."""
    page, steps = await probe.list_page(), []
    names = [one.name for one in sight.screen.elements]

    async def narrowed() -> bool:
        now = await probe.sight()
        changed = [one.name for one in now.screen.elements] != names
        return changed and bool(_offering(form, now, choice.value))

    fields = sight.fields if reveals.has_left(form, sight) else reveals.new_fields(form, sight)
    for field in search_fields(sight, fields)[:1]:
        steps = await search_steps(probe, sight, field, choice.template, narrowed)
    if reveals.has_left(form, sight) and (page.has_next or (await probe.list_page()).has_next):
        turning: Steps = [{"find_row": choice.template, "stop": True}]
        await probe.attempt(turning)
        return [*steps, *turning]
    return steps


def _ways_to_pick(
    form: FormScreen, sight: FormScreen, choice: Choice
) -> Iterator[tuple[Any, dict[str, Any]]]:
    offering, value = _offering(form, sight, choice.value), choice.template
    controls = [one for one in offering if one.ref and not buttons.is_risky(one.name)]
    if named := [one for one in controls if fold(one.name) == fold(choice.value)]:
        yield {"role": named[0].role, "name": value} if named[0].role != "clickable" else {"text": value}, {}
    elif boxes := [one for one in controls if one.role in ("radio", "checkbox")]:
        yield {"role": boxes[0].role, "row": value}, {}
    elif controls and controls[-1].name:
        yield {"name": literal(controls[-1].name), "row": value}, {}
    elif offering:
        yield {"text": value}, {}
        yield {"text": value}, {"count": 2}


async def _close(probe: Probe, form: FormScreen, chooser: FormScreen, choice: Choice) -> Steps | None:
    """The steps that bring the form back with the choice made. None where nothing does."""
    sight = await probe.sight()
    if not reveals.has_left(form, chooser):
        # A menu that takes several choices stays open.
        menu = {one.ref for one in chooser.screen.elements} - {one.ref for one in form.screen.elements}
        escape: Steps = [{"press": "Escape"}]
        still = any(one.ref in menu for one in sight.screen.elements if one.ref)
        return escape if still and await probe.attempt(escape) else []
    if not reveals.has_left(form, sight):
        return []
    for control in buttons.confirming(sight.screen)[:_MOST_CONFIRMERS]:
        if (now := sight.like(control)) and "disabled" not in now.states:
            steps = await probe.click(await probe.control_target(sight.screen, now), despite_label=True)
            if not reveals.has_left(form, sight := await probe.sight()):
                return steps
    return None


def _holds(form: FormScreen, sight: FormScreen, choice: Choice) -> tuple[Any, Any] | None:
    """The condition that shows a choice to have arrived, and the one that it is this value."""
    if choice.target is None:
        shown = any(has_part(one.value or one.name, DataText(choice.value)) for one in sight.screen.elements)
        near = {"visible": {"contains": choice.template, "near": literal(choice.field.label)}}
        return (near, near) if shown else None
    value = {"value": {"of": choice.target, "is": choice.template}}
    held = [sight.element(one).value or "" for one in sight.fields if one.label == choice.field.label]
    if any(same(choice.value, one) for one in held):
        return value, value
    # The field shows the record in another way, such as by its number.
    before = form.element(choice.field).value or ""
    return ({"not": {"value": {"of": choice.target, "is": ""}}}, value) if set(held) - {"", before} else None
