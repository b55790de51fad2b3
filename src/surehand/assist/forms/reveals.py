"""Which controls may bring up more of a form, and what a click has brought up."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from surehand.assist.forms import buttons
from surehand.assist.forms.fields import Field
from surehand.assist.forms.screen import FormScreen
from surehand.core.snapshot import Element
from surehand.core.values import fold

# In levels of the page above the form's own box.
_NEAR, _AROUND = 2, 4
_CLICKED = ("button", "link", "clickable", "tab")


def clickable(sight: FormScreen, reach: int = _AROUND) -> list[Element]:
    """The controls about the form that stay on its page, and that nothing warns against."""
    return [
        one
        for one in sight.screen.elements
        if one.ref
        and one.role in _CLICKED
        and "disabled" not in one.states
        and sight.traits_of(one).distance <= reach
        and (one.role == "tab" or not (sight.traits_of(one).leads_away or buttons.is_risky(one.name)))
    ]


def declared(sight: FormScreen) -> list[Element]:
    """The controls that say that they show a hidden part. Sections come first, as a tab may hide them."""
    shut = [one for one in clickable(sight) if not {"selected", "expanded"} & set(one.states)]
    folded = [one for one in sight.folded() if not sight.traits_of(one).opens_menu]
    found = [one for one in shut if one.role == "tab" or one in folded or sight.traits_of(one).reveals]
    return sorted(found, key=lambda one: one.role == "tab")


def scripted(sight: FormScreen, *, unfinished: bool) -> list[Element]:
    """Other controls that may show more. `unfinished` says that nothing on this page submits the form."""
    elements, known, found = list(sight.screen.elements), declared(sight), []
    for one in clickable(sight, _NEAR):
        traits = sight.traits_of(one)
        if not one.name or one in known or traits.in_chrome or traits.opens_menu or traits.column:
            continue
        if unfinished or ((traits.near_hidden or traits.among_peers) and not traits.submits):
            found.append(one)
    last = max((one.index for one in sight.own), default=0)
    # What leads to the next page closes this one, so the last control after the fields is tried first.
    after = [one for one in found if unfinished and elements.index(one) > last]
    return [*reversed(after), *(one for one in found if one not in after)]


def has_left(before: FormScreen, after: FormScreen) -> bool:
    """Whether another dialog or another window is in front."""
    return before.screen.modal != after.screen.modal or before.window != after.window


def is_another_page(before: FormScreen, after: FormScreen) -> bool:
    """Whether the address has changed, and no button is left. A form's own tabs share its buttons."""

    def nodes(sight: FormScreen) -> set[str]:
        found = [sight.traits_of(one) for one in sight.screen.elements if one.role == "button"]
        return {one.node for one in found if not one.in_chrome}

    moved = urlsplit(before.screen.place).path != urlsplit(after.screen.place).path
    return moved and not nodes(before) & nodes(after)


def new_fields(before: FormScreen, after: FormScreen) -> list[Field]:
    """The fields that are there now and were not. One that is only drawn again is not new."""
    nodes = {before.node(one) for one in before.fields}
    fresh = [one for one in after.fields if after.node(one) not in nodes]
    gone = [one for one in before.fields if before.node(one) not in {*map(after.node, after.fields)}]
    if Counter(map(_name, gone)) - Counter(map(_name, fresh)):
        # Some have really gone, so only the page's own name shows that a field is the same.
        return [one for one in fresh if not (one.key and _name(one) in map(_name, gone))]
    redrawn, new = Counter(map(_name, gone)), []
    for one in fresh:
        redrawn[_name(one)] -= 1
        new += [one] * (redrawn[_name(one)] < 0)
    return new


def hides_fields(before: FormScreen, after: FormScreen) -> bool:
    return len(after.fields) < len(before.fields) + len(new_fields(before, after))


def are_alike(one: Sequence[Field], other: Sequence[Field]) -> bool:
    return [*map(_name, one)] == [*map(_name, other)]


def are_among(fields: Sequence[Field], shown: Sequence[Field]) -> bool:
    return not Counter(map(_name, fields)) - Counter(map(_name, shown))


def first_tab(sight: FormScreen) -> Element | None:
    return next((one for one in declared(sight) if one.role == "tab"), None)


def _name(field: Field) -> tuple[str, str]:
    return fold(field.label), field.key
