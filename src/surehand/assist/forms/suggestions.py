"""Asking a field whether it suggests a column's value, as evidence that the column belongs there."""

from collections.abc import Sequence
from typing import Any

from surehand.assist.forms.columns import Column
from surehand.assist.forms.concepts import meaning
from surehand.assist.forms.fields import Field
from surehand.assist.forms.matcher import is_vetoed
from surehand.assist.forms.probe import Probe
from surehand.assist.forms.screen import FormScreen
from surehand.core.text_match import DataText, has_part
from surehand.core.trail import literal

_MOST_ASKED = 10
# The click has been waited for, so a list that has not given the focus to a field by then has none.
_FOR_THE_FOCUS = 2


def candidates(sight: FormScreen, fields: Sequence[Field], column: Column) -> list[Field]:
    """The empty fields that may offer a list of their own, the plainest names first."""
    # Any list may have a 1, and nobody looks a date up.
    if column.kinds & {"flag", "number", "date"} or len(column.values[0]) < 2:
        return []

    def may_suggest(field: Field) -> bool:
        element = sight.element(field)
        traits, usable = sight.traits_of(element), "readonly" not in element.states
        # A drop-down in a table's row or header is the table's menu.
        lists = (traits.widget == "combo" and not element.row) or (
            traits.widget == "text" and traits.suggests and usable
        )
        held = element.value and traits.widget == "text"
        return lists and not (field.options or traits.searches or held or "disabled" in element.states)

    found = [one for one in fields if one.role != "group" and one.label and may_suggest(one)]
    return [one for one in found if not is_vetoed(column, one)][:_MOST_ASKED]


async def offers(probe: Probe, before: FormScreen, target: Any, column: Column) -> bool:
    """Whether the field lists the column's first value. Nothing is left in the field."""
    value = column.values[0]

    async def is_listed() -> bool:
        old = {one.name for one in before.screen.elements}
        now = (await probe.sight()).screen.elements
        return any(one.name not in old and has_part(one.name, DataText(value)) for one in now)

    if not await probe.attempt([{"click": target}]):
        await probe.attempt([{"fill": target, "value": ""}])
    found = await is_listed()
    # Without its last letter, so that a list which only repeats what was typed does not pass.
    if not found and await probe.attempt(
        [{"type": literal(value[:-1]), "timeout": _FOR_THE_FOCUS}, {"wait": 600}]
    ):
        found = await is_listed()
        await probe.attempt([{"fill": target, "value": ""}])
    elif before.screen.modal is None:
        await probe.attempt([{"press": "Escape"}])
    return found


def best_of(offering: Sequence[Field]) -> Field | None:
    """The only field, or the one that the others qualify: Party, beside Invoice party."""
    plain = [one for one in offering if all(_qualifies(other, one) for other in offering if other is not one)]
    return plain[0] if len(plain) == 1 else None


def is_decided(offering: Sequence[Field], rest: Sequence[Field]) -> bool:
    """Whether the fields that have not been asked could not change the choice."""
    best = best_of(offering)
    return best is not None and all(_qualifies(one, best) for one in rest)


def _qualifies(field: Field, plain: Field) -> bool:
    return meaning(field.label) > meaning(plain.label)
