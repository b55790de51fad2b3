"""Finding the rest of a form: its tabs, folded sections and later pages."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from surehand.assist.forms import buttons, choosers, reveals, suggestions
from surehand.assist.forms.columns import Column
from surehand.assist.forms.fields import PER_PART, Field
from surehand.assist.forms.layout import Form, Part, PartKind, Steps, in_form_order
from surehand.assist.forms.matcher import Match
from surehand.assist.forms.matching import Matching
from surehand.assist.forms.probe import Nameless, Probe
from surehand.assist.forms.screen import FormScreen
from surehand.assist.forms.steps import StepWriter, value_of
from surehand.core.snapshot import Element
from surehand.core.trail import literal
from surehand.core.values import fold

_MOST_PARTS = 24
_MOST_TRIED = 12
_MOST_NAMED = 60


class FormExplorer:
    """Explores the form that is on the screen. `reach` are the steps that lead to it from a blank page."""

    def __init__(
        self, probe: Probe, reach: Steps, sight: FormScreen, matching: Matching, *, owner: str = "row"
    ) -> None:
        self.probe, self.matching, self.sight = probe, matching, sight
        self._reach, self._owner = reach, owner
        first = Part(next(probe.parts))
        first.fields = [_placed(one, first) for one in sight.own]
        self.form = Form([first])
        # Fields of the first screen's other forms, which only the person can choose.
        self.others = [_placed(one, first) for one in sight.fields if one not in sight.own]
        self.sights = {first: sight}
        # The part on the screen, or None where a click has left something else there.
        self._current: Part | None = first
        self._typed: set[Part] = set()
        # The tab that the form starts on would look new once another has been opened.
        self._tried = {
            (one.role, one.name)
            for one in sight.screen.elements
            if one.role == "tab" and "selected" in one.states
        }
        self._asked: set[int] = set()

    async def explore(self, *, may_type: bool, also: Callable[[Part], Awaitable[None]] | None = None) -> None:
        """Goes on until every column has a field and the form has an end. `also` is called for each part."""
        turns, seen = list(self.matching.options.next if self._owner == "row" else ()), 0
        while True:
            await self._open_declared(self.form.parts[-1])
            fresh, seen = self.form.parts[seen:], len(self.form.parts)
            if not self.probe.in_browser:
                # A window is not loaded anew, so the first row meets it as it is left here.
                await self.show(self.form.parts[0])
                return
            for part in fresh:
                await self._seek_pickers(part)
                if may_type:
                    await self._seek_suggestions(part)
            if also:
                for part in fresh:
                    await also(part)
            if turns:
                await self._turn(turns.pop(0), may_type=may_type)
            elif seen >= _MOST_PARTS or not await self._open_scripted(may_type=may_type):
                return

    async def show(self, part: Part, *, filled: bool = False) -> FormScreen:
        """Brings a part to the screen; with `filled`, holding the first row's values."""
        if self._current is not part and not await self._switch_to(part) and self.probe.in_browser:
            await self._reach_anew(part)
        self._current = part
        if filled and part not in self._typed:
            await self._fill(part)
            self.sight = await self.probe.sight()
        return self.sight

    async def _switch_to(self, part: Part) -> bool:
        """Goes to a part of the present page by its tab, which is quicker than loading the form again."""
        if self.probe.in_browser and (self._current is None or part.number < self.form.last_page.number):
            return False
        await self.probe.attempt(part.steps if part.kind == "tab" or not part.parent else [])
        self.sight = await self.probe.sight()
        return reveals.are_among(self.sights[part].fields, self.sight.fields)

    async def _reach_anew(self, part: Part) -> None:
        route = [one for one in self.form.route([part]) if one.number <= part.number]
        await self.probe.restart(self._reach)
        await self.probe.attempt([{"expect": {"visible": one}} for one in self._landmark()])
        for one, following in pairwise(route):
            if one in self._typed:
                await self._fill(one)
            await self.probe.perform(following.steps)
        self._typed &= set(route[:-1])
        self.sight = await self.probe.sight()

    def steps_to(self, part: Part) -> Steps:
        """The steps that lead from a blank page to a part, with all that has been typed on the way."""
        steps = list(self._reach)
        for one in (one for one in self.form.route([part]) if one.number <= part.number):
            fills = self._writer().fills(one) if one in self._typed else []
            steps += [*(one.steps if one.parent else []), *(step | {"on_error": "skip"} for step in fills)]
        return steps

    def lose_place(self) -> None:
        """Notes that the screen shows none of the parts as it was found."""
        self._current = None

    async def name_fields(self, part: Part, fields: Sequence[Field] | None = None) -> None:
        """Finds targets for the fields of the part on the screen. Those that are asked for must get one."""
        every = [*part.fields, *(self.others if part is self.form.parts[0] else ())]
        for one in every[:_MOST_NAMED] if fields is None else fields:
            if one.at not in self.form.targets and one.at not in self.form.choosers:
                with suppress(*[Nameless] * (fields is None)):
                    self.form.targets[one.at] = await self.probe.field_target(self.sights[part].screen, one)

    async def learn_choosers(self, matches: Sequence[Match], part: Part) -> None:
        """Learns how those matched fields of a part get their values that cannot be typed in."""
        for column, one in in_form_order(matches):
            if one in part.fields and one.at not in self._asked and column.values:
                self._asked.add(one.at)
                if opener := choosers.opener_of(self.sights[part], one, column):
                    await self.name_fields(part)
                    await self._learn_chooser(part, column, one, opener)

    def _landmark(self) -> list[object]:
        """A target by which to wait for the form."""
        return [
            self.form.targets[one.at] for one in self.form.parts[0].fields if one.at in self.form.targets
        ][:1]

    def _writer(self) -> StepWriter:
        known = {*self.form.targets, *self.form.choosers}
        filled = in_form_order(self.matching.sure(self.form))
        typed = [pair for pair in filled if pair[1].at in known and pair[1].kind != "file"]
        return StepWriter(self.form, typed, self.matching.options.formats, self._owner)

    async def _fill(self, part: Part) -> None:
        for step in self._writer().fills(part):
            await self.probe.attempt([step])
        self._typed.add(part)

    async def filled(self, part: Part) -> FormScreen:
        """Brings up a part with the first row's values in it, as a form may ask before it goes on."""
        await self.name_fields(part)
        await self.learn_choosers(self.matching.sure(self.form), part)
        return await self.show(part, filled=True)

    async def _open_declared(self, parent: Part) -> None:
        """Opens each tab and section that the part shows, and then those inside it."""
        controls = [
            one for one in reveals.declared(self.sights[parent]) if (one.role, one.name) not in self._tried
        ]
        self._tried |= {(one.role, one.name) for one in controls}
        for control in controls:
            if len(self.form.parts) >= _MOST_PARTS or self._has_all():
                return
            await self._leave(parent)
            if part := await self._open(parent, control):
                await self._open_declared(part)

    def _has_all(self) -> bool:
        if not self.probe.in_browser:
            return not self.matching.lacks(self.form)
        wants_lines = self.matching.options.group_by and self._owner == "row" and not self.form.lines
        return self.matching.is_beyond_doubt(self.form) and not wants_lines

    async def _leave(self, part: Part) -> None:
        """Notes what can be learned of a part only while it is on the screen."""
        if self._current is part:
            await self.name_fields(part)
            chosen = [
                one for one in self.sight.screen.elements if one.role == "tab" and "selected" in one.states
            ]
            near = [one for one in chosen if one in reveals.clickable(self.sight)]
            if not part.parent and not part.steps and len(near) == 1:
                with suppress(Nameless):
                    part.steps = [{"click": await self.probe.control_target(self.sight.screen, near[0])}]

    async def _open(self, parent: Part, control: Element, *, onward: bool = False) -> Part | None:
        """Clicks a control, and keeps what it shows as a part. `onward` is for what may turn the page."""
        before = self.sight if self._current and self.sight.like(control) else await self.show(parent)
        if not (found := before.like(control)):
            return None
        try:
            target = await self.probe.control_target(before.screen, found)
        except Nameless:
            return None
        steps = await self.probe.click(target, despite_label=onward)
        self.sight = after = await self.probe.sight()
        fields = [one for one in reveals.new_fields(before, after) if one.kind != "search"]
        hides = reveals.hides_fields(before, after)
        known = fields and any(
            # The tab that the form starts on looks new once another has been opened.
            reveals.are_alike(fields, one.fields)
            or (all(field.key for field in fields) and reveals.are_among(fields, one.fields))
            for one in self.form.parts
        )
        ends = onward and hides and buttons.has_named_submit(after.screen)
        left = before.screen.modal != after.screen.modal and (
            None in (before.screen.modal, after.screen.modal)
        )
        left = left or (not onward and reveals.is_another_page(before, after))
        if steps and not (left or known or before.window != after.window) and (fields or ends):
            kind: PartKind = "page" if onward and hides else "tab" if hides else "section"
            return await self._add(Part(next(self.probe.parts), control.name, steps, kind, parent), fields)
        if hides or left or reveals.has_left(before, after):
            self.lose_place()
        elif control.role == "tab" and self._current is self.form.parts[0] and not self._current.steps:
            # A tab that changes nothing is the one that the form starts on.
            self._current.steps = steps if found == reveals.first_tab(before) else []
        return None

    async def _add(self, part: Part, fields: Sequence[Field]) -> Part:
        taken = {fold(one.called) for one in self.form.fields}
        for one in fields:
            called = f"{part.name} > {one.label}" if fold(one.label) in taken else one.called
            section = (
                one.section
                if one.section in {e.section for e in self.sight.fields} - self._sections()
                else ""
            )
            part.fields.append(replace(_placed(one, part), called=called, section=section or part.name))
        self.form.parts.append(part)
        self.sights[part], self._current = self.sight, part
        await self.name_fields(part)
        return part

    def _sections(self) -> set[str]:
        return {one.section for one in self.form.fields}

    async def _open_scripted(self, *, may_type: bool) -> bool:
        """Tries the controls that do not say what they do. True once one has shown more of the form."""
        page = self.form.last_page
        ended = bool(self.matching.options.submit) and self._shows_submit(page)
        unfinished = self._owner == "row" and not (
            ended or buttons.has_named_submit(self.sights[page].screen)
        )
        lacks = self.matching.lacks(self.form)
        if not lacks and not (unfinished and not self._has_plain_end(page)):
            return False
        controls = reveals.scripted(self.sights[page], unfinished=unfinished)
        for control in [one for one in controls if (one.role, one.name) not in self._tried][:_MOST_TRIED]:
            await self._leave(page)
            await (self.filled(page) if unfinished and may_type else self.show(page))
            if part := await self._open(page, control, onward=unfinished):
                if part.kind == "page":
                    self._tried.clear()
                    return True
                self._tried.add((control.role, control.name))
                return True
            self._tried.add((control.role, control.name))
        return False

    def _shows_submit(self, page: Part) -> bool:
        first = fold(self.matching.options.submit[0])
        return any(fold(one.name) == first for one in self.sights[page].screen.elements if one.ref)

    def _has_plain_end(self, page: Part) -> bool:
        """Whether something may submit the form, though under a name that is not known."""
        sight = self.sights[page]
        return not self.matching.options.submit and bool(
            sight.own and buttons.submit_controls(sight.screen, sight.own)
        )

    async def _turn(self, label: str, *, may_type: bool) -> None:
        """Turns the page by a control that the person has named, letting its request through."""
        page = self.form.last_page
        await self._leave(page)
        before = await (self.filled(page) if may_type else self.show(page))
        steps: Steps = [{"click": literal(label), "commit": False}]
        await self.probe.release()
        await self.probe.perform(steps)
        self.sight = await self.probe.sight()
        self._tried.clear()
        await self._add(
            Part(next(self.probe.parts), label, steps, "page", page), reveals.new_fields(before, self.sight)
        )

    async def _seek_suggestions(self, part: Part) -> None:
        for column in self.matching.open_columns(self.form):
            if self._owner == "row" and column.name in self.matching.varying:
                continue
            taken = [one.field for one in self.matching.sure(self.form)]
            free = suggestions.candidates(
                self.sights[part], [one for one in part.fields if one not in taken], column
            )
            offering = []
            for one in free:
                await self._leave(part)
                before = await self.show(part)
                if (target := self.form.targets.get(one.at)) and await suggestions.offers(
                    self.probe, before, target, column
                ):
                    offering.append(one)
                self.sight = await self.probe.sight()
                if reveals.has_left(before, self.sight) or reveals.hides_fields(before, self.sight):
                    self.lose_place()
                if suggestions.is_decided(offering, free[free.index(one) + 1 :]):
                    break
            if best := suggestions.best_of(offering):
                self.matching.shown.append(Match(column, best, "its suggestions"))

    async def _seek_pickers(self, part: Part) -> None:
        """Tries the labels that stand by a button instead of a field, as in a sidebar."""
        for column, sought in self.matching.sought(self.form):
            for label, opener in choosers.bare_labels(self.sights[part], sought, self.matching.subject):
                one = _placed(label, part)
                await self._leave(part)
                if await self._learn_chooser(part, column, one, opener):
                    self._asked.add(one.at)
                    part.fields.append(one)
                    self.matching.shown.append(Match(column, one, "its options"))
                    break

    async def _learn_chooser(self, part: Part, column: Column, one: Field, opener: Element) -> bool:
        twins = [
            e for e in self.sights[part].screen.elements if (e.role, e.name) == (opener.role, opener.name)
        ]
        before = await self.show(part)
        now = [e for e in before.screen.elements if (e.role, e.name) == (opener.role, opener.name)]
        if len(now) != len(twins):
            return False
        wanted = choosers.Choice(
            value_of(column, self._owner), column.values[0], self.form.targets.get(one.at), one
        )
        self.probe.use_value(column)
        chooser = await choosers.learn(self.probe, before, now[twins.index(opener)], wanted)
        self.probe.use_value(None)
        self.lose_place()
        if chooser:
            self.form.choosers[one.at] = chooser
        return chooser is not None


def _placed(field: Field, part: Part) -> Field:
    return replace(field, at=part.number * PER_PART + field.index)
