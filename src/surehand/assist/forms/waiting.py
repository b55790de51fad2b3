"""Waiting for a form, which an application may draw well after its page has loaded, and piece by piece."""

from collections.abc import Sequence

from surehand.assist.forms import buttons, choosers
from surehand.assist.forms.columns import Column
from surehand.assist.forms.probe import Probe
from surehand.assist.forms.screen import FormScreen
from surehand.core.deadline import Deadline

# How long a screen must stand still to count as drawn: with some of the sheet's fields, and with none.
_FOR_THE_REST, _FOR_ANY = 0.7, 2.0


async def await_a_form(probe: Probe, seconds: float | None = None) -> FormScreen:
    """The screen once it has the sheet's fields, or has stopped changing, or the time is up."""
    deadline = Deadline(seconds or probe.run.settings.timeout)
    wanted = sum(not one.idle for one in probe.columns)
    labels: list[str] | None = None
    changed = 0.0
    while True:
        sight = await probe.sight()
        covered = sight.screen.modal is not None and not sight.is_the_form
        if covered and deadline.left and await probe.close_a_banner():
            continue
        if labels != (labels := [one.label for one in sight.fields]) or sight.screen.busy:
            changed = deadline.elapsed
        still = deadline.elapsed - changed
        if not deadline.left or (sight.is_the_form and len(sight.matched) >= wanted):
            return sight
        if (sight.matched and still > _FOR_THE_REST + _FOR_ANY * (not sight.is_the_form)) or (
            still > _FOR_ANY and (_is_drawn(sight, probe.columns) or await probe.asks_for_sign_in())
        ):
            return sight
        await probe.run.control.sleep(0.25)


def _is_drawn(sight: FormScreen, columns: Sequence[Column]) -> bool:
    """Whether there is more than a site's frame with its search box: a form, or a list that opens one."""
    fields = [one for one in sight.own if not sight.traits_of(sight.element(one)).searches]
    has_form = bool(fields and buttons.other_buttons(sight.screen, fields))
    has_form = has_form or choosers.is_form_of_pickers(sight, columns)
    return has_form or len(buttons.opening_controls(sight.screen, sight.subject)) == 1
