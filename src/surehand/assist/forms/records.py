"""Learning from a list how a record is looked up in it, and how one is opened for editing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from surehand.assist.forms import buttons
from surehand.assist.forms.choosers import SHORTEST_PAGE
from surehand.assist.forms.columns import Column
from surehand.assist.forms.concepts import Meaning
from surehand.assist.forms.fields import Field, header_fields
from surehand.assist.forms.layout import KEY_PARTS, FillOptions, RecordList, Steps
from surehand.assist.forms.matcher import match
from surehand.assist.forms.probe import Nameless, Probe
from surehand.assist.forms.screen import FormScreen
from surehand.assist.forms.search import search_fields, search_steps
from surehand.assist.forms.steps import cell_of, key_cell, value_of
from surehand.assist.forms.waiting import await_a_form
from surehand.core.deadline import Deadline
from surehand.core.errors import SignInNeeded, UsageError, listed
from surehand.core.outline import Listing, ListPage
from surehand.core.snapshot import Element
from surehand.core.trail import literal
from surehand.core.values import fold, same

# How long a list with no rows gets to draw some.
_FOR_ROWS = 2.0


class ListSurveyor:
    def __init__(self, probe: Probe, address: str, key: Column, options: FillOptions) -> None:
        self._probe, self._address, self._key, self._options = probe, address, key, options
        self._opening: Steps = [{"navigate": literal(address)}]
        self._template = value_of(key)
        self._wanted = set(map(fold, key.values))
        # The key of a record that the list shows. An empty list has none.
        self.sample = ""
        # What the list is of. A record's own page is often titled only with its name.
        self.subject: Meaning = frozenset()

    async def survey(self, label: str | None) -> RecordList:
        """`label` is that of the key's field in the form, where that is known."""
        await self._probe.restart(self._opening)
        page = await self._await_rows()
        sight = await self._probe.sight()
        if await self._probe.asks_for_sign_in():
            raise SignInNeeded(
                f"{self._address} asks for a sign-in.", fix="Give --profile NAME or --setup FLOW."
            )
        self.subject = sight.subject
        listing, column = self._listing(page, sight, label)
        if listing is None or not listing.rows:
            return RecordList(self._address, self._opening, column, shows_key=bool(column))
        keys = [one for one in (listing.cells(column) if column else self._card_keys(listing)) if one]
        single = [one for one in keys if page.matches(one, column) == 1]
        if not single:
            raise UsageError(f'No record at {self._address} has a "{self._key.name}" of its own.')
        self.sample = next((one for one in single if fold(one) in self._wanted), single[0])
        # Until a row is drawn, "not in the list" would be a guess.
        drawn = {"row": 1} | ({"column": literal(column)} if column else {})
        steps: Steps = [*self._opening, *([{"expect": {"visible": drawn}}] if column else [])]
        if page.has_next or len(listing.rows) >= SHORTEST_PAGE:
            steps += await self._search(steps, page, column, single[-1])
        return RecordList(self._address, steps, column, bool(column) or fold(self.sample) in self._wanted)

    async def _await_rows(self) -> ListPage:
        deadline = Deadline(min(_FOR_ROWS, self._probe.run.settings.timeout))
        while True:
            page = await self._probe.list_page()
            if any(one.headers and one.rows for one in page.listings) or not deadline.left:
                return page
            await self._probe.run.control.sleep(0.25)

    def _listing(
        self, page: ListPage, sight: FormScreen, label: str | None
    ) -> tuple[Listing | None, str | None]:
        """The list that shows the key, and the header under which it does."""
        tables = [one for one in page.listings if len([name for name in one.headers if name]) > 0]
        said = {fold(name): one for name, one in self._options.labels.items()}.get(fold(self._key.name))
        for name in filter(None, (said, self._key.name, label)):
            for table in tables:
                headers = header_fields(table.headers)
                for found in match([Column(name, self._key.values)], headers, sight.subject):
                    return table, found.field.label if found.field else None
        holding = [
            (table, name)
            for table in tables
            for name in table.headers
            if name and "number" not in self._key.kinds and self._wanted & {*map(fold, table.cells(name))}
        ]
        if len(holding) == 1:
            return holding[0]
        cards = [one for one in page.listings if not one.headers and len(one.rows) > 0]
        for run in cards:
            if any(self._wanted & {*map(fold, row)} for row in run.rows):
                return run, None
        if filled := [one for one in tables if one.rows]:
            names = listed(name for one in filled for name in one.headers if name)
            message = f'The list at {self._address} has no column for "{self._key.name}". It has {names}.'
            raise UsageError(message, fix="Give a list that shows the key with --list URL.")
        if not self._options.list and sight.is_the_form:
            raise UsageError(f"{self._address} is a form, not a list.", fix="Give the list with --list URL.")
        return self._cards(cards, sight), None

    def _cards(self, cards: Sequence[Listing], sight: FormScreen) -> Listing | None:
        """The longest run of cards that lead to their records. Menus are drawn as cards too, but are few."""
        links = {one.row for one in sight.screen.elements if sight.traits_of(one).leads_away}
        linked = [
            one for one in cards if len(one.rows) > 1 and all(" | ".join(row) in links for row in one.rows)
        ]
        return max(linked, key=lambda one: sum(map(len, one.rows)), default=None)

    def _card_keys(self, listing: Listing) -> list[str]:
        at = next(
            (at for row in listing.rows for at, part in enumerate(row) if fold(part) in self._wanted), 0
        )
        return [row[at] for row in listing.rows if at < len(row)]

    async def _search(self, opening: Steps, page: ListPage, column: str | None, known: str) -> Steps:
        """A search counts only if it finds a record by its key: it may look in other fields alone."""
        probe = self._probe

        async def narrowed() -> bool:
            now = await probe.list_page()
            return now.listings != page.listings and now.matches(known, column) == 1

        probe.use_value(self._key, known)
        for number in range(len(search_fields(sight := await probe.sight(), sight.fields))):
            if number:
                await probe.restart(opening)
                sight = await probe.sight()
            for field in search_fields(sight, sight.fields)[number : number + 1]:
                if steps := await search_steps(probe, sight, field, self._template, narrowed):
                    return steps
        return []

    async def open_record(self, records: RecordList) -> tuple[Steps, Steps, FormScreen]:
        """Opens the sample for editing. Gives the steps that find it, those that open it, and its form."""
        probe = self._probe
        probe.use_value(self._key, self.sample)
        finding = [*records.steps, {"find_row": self._template, "stop": True}]
        await probe.restart(finding)
        ways = list(self._ways_to_open(await probe.sight(), records.column))
        stopped_before = probe.last_stopped
        for tried, (target, options) in enumerate(ways):
            if tried:
                await probe.restart(finding)
            steps = await probe.click(target, **options)
            sight = await await_a_form(probe, _FOR_ROWS)
            if steps and not self._edits(sight):
                steps += await self._edit(sight)
                sight = await await_a_form(probe)
            if steps and self._edits(sight):
                return finding, [*steps, *await self._check(sight)], sight
        fix = "If a control must be clicked once the record is open, name it with --edit LABEL."
        if (stopped := probe.last_stopped) not in ("", stopped_before):
            fix = f'A request was stopped. If it only reads, add "{stopped}" to the setting "read_endpoints".'
        raise UsageError(
            f'Opening "{self.sample}" in {self._address} shows no form for these columns.', fix=fix
        )

    def _edits(self, sight: FormScreen) -> bool:
        """Whether a form is in front that has the sheet's fields, and is about the sample."""
        named = {fold(one or "") for one in self._options.labels.values()} - {""}
        fits = sight.is_the_form or any(fold(one.label) in named for one in sight.own)
        listed_still = any(
            one.role == "row" and self.sample in one.name.split(" | ") for one in sight.screen.elements
        )
        holds_key = self._key_field(sight) or self._key_parts(sight)
        return fits and bool(holds_key or (not listed_still and self._names_sample(sight)))

    def _key_field(self, sight: FormScreen) -> Field | None:
        holding = [one for one in sight.own if same(self.sample, sight.element(one).value or "")]
        matched = [one.field for one in sight.matched if one.column == self._key and one.field in holding]
        texts = [
            one
            for one in holding
            if one.kind != "search" and not sight.traits_of(sight.element(one)).searches
        ]
        return matched[0] if matched else texts[0] if len(texts) == 1 else None

    def _key_parts(self, sight: FormScreen) -> Sequence[Field]:
        """Neighbouring fields that spell the key between them, as a first and a last name do."""
        held = {one: sight.element(one).value or "" for one in sight.own if one.role == "textbox"}
        for pair in pairwise(one for one in held if held[one]):
            for parts in (pair, pair[::-1]):
                if fold("".join(held[one] for one in parts)) == fold(self.sample):
                    return parts
        return ()

    def _names_sample(self, sight: FormScreen) -> bool:
        has_key_field = any(one.column == self._key for one in sight.matched)
        shown = [one.name for one in sight.screen.elements if one.role in ("text", "heading", "row")]
        return not has_key_field and any(fold(self.sample) in fold(one) for one in shown)

    async def _check(self, sight: FormScreen) -> Steps:
        """The steps that make sure, for each row, that the record in front is the row's."""
        if field := self._key_field(sight):
            target = await self._probe.field_target(sight.screen, field)
            return [{"expect": {"value": {"of": target, "is": self._template}}}]
        if parts := self._key_parts(sight):
            reads: Steps = [
                {"read": await self._probe.field_target(sight.screen, one), "save_as": name}
                for one, name in zip(parts, KEY_PARTS, strict=True)
            ]
            sides = (" ~ ".join(KEY_PARTS), cell_of(self._key.name))
            spelled = " == ".join(f"({one}) | replace(' ', '') | lower" for one in sides)
            return [*reads, {"expect": f"{{{{ {spelled} }}}}"}]
        return [{"expect": {"text": self._template}}]

    async def _edit(self, sight: FormScreen) -> Steps:
        """Only a control that says so is tried: one that copies the record shows the same form."""
        for one in self._editors(sight):
            if not one.row and "disabled" not in one.states:
                with suppress(Nameless):
                    return await self._probe.click(await self._probe.control_target(sight.screen, one))
        return []

    def _editors(self, sight: FormScreen) -> list[Element]:
        said = self._options.edit
        return [
            one
            for one in buttons.controls(sight.screen.elements)
            if (fold(one.name) == fold(said) if said else buttons.says_edit(one.name))
        ]

    def _ways_to_open(self, sight: FormScreen, column: str | None) -> Iterator[tuple[Any, dict[str, Any]]]:
        key, editors = self._template, self._editors(sight)
        row = [one for one in sight.screen.elements if self.sample in one.row.split(" | ")]
        in_row = buttons.controls(row)
        # One that is in several of a row's cells edits only its cell.
        for name, count in Counter(one.name for one in editors if one in row).items():
            if count == 1:
                yield {"name": literal(name), "row": key}, {}
        # A toolbar's Edit acts on the row that is ticked. A box under a header is one of the record's values.
        boxes = [one for one in row if one.role in ("checkbox", "radio")]
        if len(boxes) == 1 and not sight.traits_of(boxes[0]).column and any(not one.row for one in editors):
            yield {"role": boxes[0].role, "row": key}, {}
        if any(fold(one.name) == fold(self.sample) for one in in_row):
            yield key_cell(column, key), {}
            return
        # A link that is named after another cell of the record, as its number or its title.
        for one in in_row[:3]:
            header = sight.traits_of(one).column
            if one.role == "link" and header and not buttons.is_risky(one.name):
                yield {"role": "link", "column": literal(header), "row": key}, {}
                break
        yield key_cell(column, key), {"count": 2}
        yield key_cell(column, key), {}
