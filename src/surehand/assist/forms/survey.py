"""Looking at a form, and working out how a sheet goes into it. Nothing is sent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from surehand.assist.forms import assignment, buttons, choosers
from surehand.assist.forms.columns import Column, columns_of, varying_columns
from surehand.assist.forms.explorer import FormExplorer
from surehand.assist.forms.fields import Field
from surehand.assist.forms.grid import grid_entry
from surehand.assist.forms.layout import Entry, FillOptions, Layout, RecordList, Steps, in_form_order
from surehand.assist.forms.lines import LineFinder
from surehand.assist.forms.matcher import Match, match
from surehand.assist.forms.matching import Matching
from surehand.assist.forms.opening import click_named, find_form, is_filter, is_list
from surehand.assist.forms.probe import Probe
from surehand.assist.forms.records import ListSurveyor
from surehand.assist.forms.screen import FormScreen
from surehand.assist.forms.steps import StepWriter, value_of
from surehand.assist.forms.waiting import await_a_form
from surehand.assist.models.client import Models
from surehand.core.errors import SignInNeeded, SurehandError, UsageError, listed
from surehand.core.row import Sheet
from surehand.core.snapshot import Element, Snapshot
from surehand.core.trail import literal
from surehand.core.values import fold
from surehand.engine.interpreter import Interpreter


class NoForm(UsageError):
    """The screen neither is a form for a new record, nor opens one."""


class FormSurveyor:
    def __init__(
        self, interpreter: Interpreter, models: Models, sheet: Sheet, choose: assignment.Choose | None
    ) -> None:
        self._models, self._choose, self._sheet = models, choose, sheet
        self._columns = columns_of(sheet)
        self._probe = Probe(interpreter, self._columns, sheet.rows[0])

    async def layout(self, opening: Steps, address: str | None, options: FillOptions) -> Layout:
        """`opening` are the steps that have brought up the screen at `address`."""
        rows, create = len(self._sheet.rows), None
        if options.existing and options.key and not self._probe.in_browser:
            return Layout(rows, await grid_entry(self._probe, options.key, options))
        try:
            create = await self._creating(opening, options) if options.missing != "fail" else None
        except NoForm as absent:
            if options.existing != "update" or options.list or options.open:
                raise
            self._probe.run.notify(f"{absent.message} So a row that is not in the list will fail.")
        if not (options.existing and options.key and address):
            return Layout(rows, create)
        key = assignment.column_named(options.key, self._columns, "--key")
        label = next(
            (field.label for column, field in (create.filled if create else ()) if column == key), None
        )
        surveyor = ListSurveyor(self._probe, options.list or address, key, options)
        records = await surveyor.survey(label)
        if not surveyor.sample and not create:
            raise UsageError(f'{records.place} lists no record by "{key.name}", so there is none to update.')
        update = None
        if options.existing == "update" and surveyor.sample:
            update = await self._updating(surveyor, records, key, create, options)
        return Layout(rows, create, update, records)

    async def _creating(self, opening: Steps, options: FillOptions) -> Entry:
        probe = self._probe
        if options.open and not probe.in_browser:
            sight = await probe.sight()
            if sight.screen.modal and sight.is_the_form:
                message = f'The form "{sight.screen.modal}" is open already.'
                raise UsageError(message, fix="Close it, and run this again.")
        opened = await click_named(probe, options.open)
        sight = await await_a_form(probe)
        if not opened:
            opened, sight = await find_form(probe, opening, sight, options)
        await self._require_a_form(sight, options)
        varying = varying_columns(self._sheet, options.group_by) if options.group_by else frozenset()
        matching = Matching(self._columns, options, sight.subject, varying)
        entry = await self._entry(FormExplorer(probe, [*opening, *opened], sight, matching), opened, new=True)
        return replace(entry, dialog=(sight.screen.modal or "") if opened and not probe.in_browser else "")

    async def _updating(
        self,
        surveyor: ListSurveyor,
        records: RecordList,
        key: Column,
        create: Entry | None,
        options: FillOptions,
    ) -> Entry:
        finding, opened, sight = await surveyor.open_record(records)
        # The key finds the record, so it is the one thing that must not change.
        labels = {name: label for name, label in options.labels.items() if fold(name) != fold(key.name)}
        for one in create.matches if create else ():
            if not one.column.fixed and one.column != key and one.because not in assignment.OPTIONS:
                said = one.because in ("your choice", "its suggestions")
                labels |= {one.column.name: one.field.label if one.field else None} if said else {}
        shown = {fold(one.name) for one in sight.screen.elements}
        submit = options.submit if not create or (options.submit and fold(options.submit[0]) in shown) else ()
        options = replace(options, labels=labels | {key.name: None}, submit=submit)
        matching = Matching(self._columns, options, sight.subject | surveyor.subject)
        reach = _with_key([*finding, *opened], key, surveyor.sample)
        self._probe.use_value(None)
        entry = await self._entry(FormExplorer(self._probe, reach, sight, matching), opened, new=False)
        matches = [
            Match(key, None, "it finds the record") if one.column == key else one for one in entry.matches
        ]
        return replace(entry, matches=matches)

    async def _entry(self, explorer: FormExplorer, opened: Steps, *, new: bool) -> Entry:
        options, form, place = explorer.matching.options, explorer.form, explorer.sight.screen.place
        finder = LineFinder(explorer)
        # Typing in a record that exists could be saved by a form that saves as it goes.
        await explorer.explore(may_type=new, also=finder.look_in if options.group_by else None)
        if options.group_by and not form.lines:
            fix = "Without --group-by, each row is a record of its own."
            raise UsageError(f"Nothing on {place} adds a line with the sheet's columns.", fix=fix)
        matches = await self._matches(explorer)
        shown = [one.field for one in matches if one.field and not one.field.later]
        if not shown or all(one.column.fixed for one in matches if one.field):
            raise UsageError("No column goes into this form, so there is nothing to enter.")
        first = form.parts[0]
        whole = _form_of(explorer, shown)
        first.fields = sorted(
            {*first.fields, *(one for one in explorer.others if one in shown)}, key=lambda one: one.at
        )
        await explorer.name_fields(first, [one.field for one in matches if one.field and one.field.later])
        for part in form.parts:
            await explorer.name_fields(part, [one for one in part.fields if one in shown])
        submit, name = await self._submit(explorer, matches)
        for owner in filter(None, (explorer, finder.dialog)):
            for part in owner.form.parts:
                await owner.learn_choosers(matches, part)
        return Entry(place, matches, form, whole, opened, submit, name)

    async def _require_a_form(self, sight: FormScreen, options: FillOptions) -> None:
        place = sight.screen.place
        if 2 * len(sight.matched) <= len(self._columns) and await self._probe.asks_for_sign_in():
            fix = f'Run "surehand login {place}" and add "--profile default", or give --setup FLOW.'
            raise SignInNeeded(f"{place} asks for a sign-in.", fix=fix)
        if choosers.is_form_of_pickers(sight, self._columns):
            return
        listed_here = options.existing and not options.list
        listing = listed_here and not sight.is_the_form and not options.labels
        searches = all(one.kind == "search" for one in sight.fields) or is_filter(sight)
        if searches or (listed_here and is_list(sight, self._columns)) or (listing and not sight.matched):
            fix = "Give the form's own address, or name the control that opens it with --open LABEL."
            fix += ' With "--missing fail", no form for new records is needed.' * (
                options.existing == "update"
            )
            raise NoForm(f"There is no form on {place}.", fix=fix)

    async def _matches(self, explorer: FormExplorer) -> list[Match]:
        run, matching, form = self._probe.run, explorer.matching, explorer.form
        lines = form.lines.form.fields if form.lines else []
        every = [*form.fields, *explorer.others, *lines]
        matches = assignment.by_word(self._columns, every, form.fields, matching.options)
        named = [one.field for one in matches if one.field and not one.field.later]
        own = form.fields or (_form_of(explorer, named) if named else [])

        def rest(fields: Sequence[Field]) -> tuple[list[Column], list[Field]]:
            columns, free = assignment.left_over(self._columns, [*fields, *lines], matches)
            return columns, [one for one in free if one.kind != "search" and not _is_covered(one, matches)]

        matches = matching.completed(matches, own, lines, self._columns)
        # A column that differs between lines, and names a field of the record, is refused below for that.
        varying = [one for one in rest(own)[0] if one.name in matching.varying]
        matches += [one for one in match(varying, rest(own)[1]) if one.because == "same name"]
        matches += [Match(one, None, one.idle) for one in rest(own)[0] if one.idle]
        if all(rest(own)) and run.settings.model:
            try:
                matches += await assignment.by_model(
                    self._models, *rest(own), samples=not run.settings.open_fields
                )
            except SurehandError as error:
                run.notify(str(error))
        matches += await assignment.by_person(self._choose, *rest(own or explorer.others))
        for one in matches:
            if one.field and one.field not in lines and one.column.name in matching.varying:
                message = f'"{one.column.name}" differs between the lines of one record.'
                raise UsageError(message, fix=f'The record has only one "{one.field.called}".')
        order = [*self._columns, *(one.column for one in matches)]
        return sorted(matches, key=lambda one: order.index(one.column))

    async def _submit(self, explorer: FormExplorer, matches: Sequence[Match]) -> tuple[list[Any], str]:
        """The targets that submit the form from the last part that a row comes to, and their names."""
        if said := explorer.matching.options.submit:
            return [literal(label) for label in said], ", then ".join(said)
        filled = in_form_order(matches)
        part = StepWriter(explorer.form, filled, {}).route()[-1]
        sight = explorer.sights[part]
        indexes = {one.index for _, one in filled if one in part.fields}
        used = [one for one in sight.fields if one.index in indexes] or sight.own
        # A wizard's last page may only show what was entered.
        control = await self._submit_control(
            sight.around(used) if used else sight.screen, used or [Field("")]
        )
        twins = [one for one in sight.screen.elements if one.ref and fold(one.name) == fold(control.name)]
        if len(twins) > 1:
            sight = await explorer.show(part)
            now = [one for one in sight.screen.elements if one.ref and fold(one.name) == fold(control.name)]
            control = now[min(twins.index(control), len(now) - 1)] if now else control
        return [await self._probe.control_target(sight.screen, control)], control.name

    async def _submit_control(self, screen: Snapshot, used: Sequence[Field]) -> Element:
        best = buttons.submit_controls(screen, used)
        if len(best) == 1:
            return best[0]
        offered = list(dict.fromkeys([*best, *buttons.other_buttons(screen, used)]))
        # A sidebar's fields come after the form's one button.
        if len(offered) == 1 and buttons.has_named_submit(replace(screen, elements=offered)):
            return offered[0]
        names = [one.name for one in offered]
        chosen = (
            await self._choose("Which control submits the form?", names) if self._choose and names else None
        )
        if chosen is None:
            among = f" It could be {listed(names)}." if names else ""
            message = f"Nothing was entered, as it is not clear what submits the form.{among}"
            fix = "Name it with --submit LABEL, or what leads to its next page with --next LABEL."
            raise UsageError(message, fix=fix)
        return offered[chosen]


def _form_of(explorer: FormExplorer, used: Sequence[Field]) -> list[Field]:
    """The fields of the form that holds most of these."""
    form = explorer.form
    if form.fields:
        return [*form.fields, *(form.lines.form.fields if form.lines else ())]
    sight, indexes = explorer.sights[form.parts[0]], {one.index for one in used}
    own = {one.index for one in sight.form_of([one for one in sight.fields if one.index in indexes])}
    return [one for one in explorer.others if one.index in own]


def _with_key(steps: Any, key: Column, value: str) -> Any:
    """Steps with the key's template replaced by one record's key."""
    if isinstance(steps, dict):
        return {name: _with_key(item, key, value) for name, item in steps.items()}
    if isinstance(steps, list):
        return [_with_key(item, key, value) for item in steps]
    return literal(value) if steps == value_of(key) else steps


def _is_covered(field: Field, matches: Sequence[Match]) -> bool:
    """A checkbox of a group that has a column, or a group whose checkboxes have theirs."""
    taken = [one.field for one in matches if one.field]
    pairs = [(field, one) for one in taken] + [(one, field) for one in taken]
    return any(
        group.role == "group" and box.kind == "flag" and box.label in group.options for group, box in pairs
    )
