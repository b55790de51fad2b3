"""Comparing a record, as the application shows it, with what was entered.

A difference counts only where the record is known to be this row's. Anything less leaves it unseen.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from surehand.core.driver import Entered
from surehand.core.labels import letters
from surehand.core.shown_record import Line, Page, Value, Wanted
from surehand.core.values import fold
from surehand.proof.addresses import has_moved, ids_in, record_links, shows_record
from surehand.proof.comparison import ExpectedValue
from surehand.proof.presentation import Reading, is_derived, is_shown, reading

_DIFFERENT = ("empty", "cut short", "another number", "another date")
_START = 4
_LONGEST_SHOWN = 200


@dataclass(frozen=True)
class Discrepancy:
    entered: Entered
    stored: str

    def __str__(self) -> str:
        stored = f'"{self.stored[:_LONGEST_SHOWN]}"' if letters(self.stored) else "it empty"
        entered = self.entered.shown[:_LONGEST_SHOWN]
        return f'"{self.entered.label}" was entered as "{entered}", but the saved record shows {stored}.'


@dataclass(frozen=True)
class RecordMatch:
    # The record was seen, with enough of its values.
    stored: bool = False
    seen: Sequence[Entered] = ()
    discrepancies: Sequence[Discrepancy] = ()


@dataclass
class _Match:
    """How the values of one line, or of one page, compare."""

    same: list[ExpectedValue] = field(default_factory=list)
    # Of those, the ones that the commit drew.
    seen: list[ExpectedValue] = field(default_factory=list)
    different: list[tuple[ExpectedValue, Value, Reading]] = field(default_factory=list)
    other: list[ExpectedValue] = field(default_factory=list)


class Record:
    """What one commit entered."""

    def __init__(
        self, entered: Sequence[Entered], *, form: str = "", key: str = "", accepted: Collection[str] = ()
    ) -> None:
        """`form` is the address where it was entered; `accepted` names fields that may differ."""
        every = [ExpectedValue(one) for one in entered if one.kind not in ("secret", "search", "file")]
        self._every = [one for one in every if one.letters and one.entered.shown.strip()]
        self._form, self._key, self._accepted = form, letters(key), accepted
        self._distinguishing = [one for one in self._every if self._distinguishes(one)]
        self.count = sum(one.entered.kind != "flag" for one in self._every)

    def wanted(self, since: float) -> Wanted:
        entered = [one.entered for one in self._every]
        starts = [text[:_START] for one in self._distinguishing for text in one.letters]
        names = [name for one in entered for name in one.names]
        return Wanted([one.label for one in entered], names, starts, since)

    def compare(self, pages: Sequence[Page]) -> RecordMatch:
        """The record's own page knows better than a list."""
        found = (look(page) for look in (self._on_page, self._in_list) for page in pages)
        return next((one for one in found if one.stored or one.discrepancies), RecordMatch())

    def added_line(self, pages: Sequence[Page]) -> RecordMatch:
        """What counts where nothing says that the commit was accepted.

        A preview or a refused form shows the values too, and a list the duplicate that was refused.
        """
        added = [replace(page, lines=[one for one in page.lines if one.likely_added]) for page in pages]
        return next(
            (found for page in added if not page.new and (found := self._in_list(page)).stored), RecordMatch()
        )

    def addresses(self, pages: Sequence[Page]) -> list[str]:
        """Where the record may be opened anew, the likeliest first."""
        found: list[str] = []
        for page in pages:
            found += record_links(page.message_links, page.address, self._distinguishing)
            if lines := self._own_lines(page):
                found += record_links(lines[0][0].links, page.address, self._distinguishing)
            # A new document elsewhere is either loaded anew already, or answers a POST and is no place to go.
            if not page.new or (page.address == self._form and not page.fetched):
                found.append(page.address)
        return list(filter(shows_record, found))

    def _distinguishes(self, one: ExpectedValue) -> bool:
        if one.entered.kind not in ("text", "rich", "number") or one.moments:
            return False
        if self._key in one.letters:
            return True
        if one.numbers:
            return one.entered.kind == "text" and one.text.isdigit() and len(one.text) > _START
        return len(one.letters[0].encode()) >= 2

    def _match(self, values: Sequence[Value]) -> _Match:
        match = _Match()
        for one in self._every:
            named = [value for value in values if value.name and value.name in one.entered.names]
            own = named or [value for value in values if fold(value.label) == fold(one.entered.label)]
            readings = [(value, reading(one, value)) for value in own]
            if same := [value for value, read in readings if read == "same"]:
                match.same.append(one)
                match.seen += [one] * any(value.new for value in same)
                continue
            sure = [(value, read) for value, read in readings if not value.guessed]
            # With several lines under one label, nothing says which is which.
            if not sure or one.entered.label in self._accepted or (len(named) != 1 and self._repeats(one)):
                continue
            # A page may show the record beside a blank form for the next.
            sure = [pair for pair in sure if not pair[0].editable] or sure
            if all(read in _DIFFERENT for _, read in sure):
                match.different.append((one, *sure[0]))
            elif all(read == "other" for _, read in sure):
                match.other.append(one)
        return match

    def _repeats(self, one: ExpectedValue) -> bool:
        return sum(other.entered.label == one.entered.label for other in self._every) > 1

    def _anchors(self, found: Sequence[ExpectedValue]) -> list[ExpectedValue]:
        return [one for one in found if one in self._distinguishing]

    def _on_page(self, page: Page) -> RecordMatch:
        moved = has_moved(self._form, page.address)
        # A form that answers a POST, or that is ready for the next record, may only repeat what was typed.
        is_stored = moved or (page.fetched and bool(ids_in(page.address)))
        values = [one if is_stored or not one.editable else replace(one, new=False) for one in page.values]
        match, text = self._match(values), _PageText(page)
        labelled = bool(self._anchors(match.seen))
        different = [entry for entry in match.different if not text.has(*entry)]
        troubled = [*match.other, *(entry[0] for entry in different)]
        elsewhere = [one for one in self._every if one not in [*match.seen, *troubled] and text.draws(one)]
        titled = [one for one in self._distinguishing if any(is_shown(one, h) for h in page.headings)]
        # On the page of another record, such as its parent, a shorter name may be that one's own.
        is_own = moved or not ids_in(page.address)
        derived = [
            one
            for one, value, read in different
            if is_derived(one, value, read) and (is_own or value.editable or one.entered.old)
        ]
        # An update has no name to go by, but its own address shows what else it has changed.
        changed = [one for one in match.seen if one.entered.old != one.entered.shown]
        updated = page.address == self._form and ids_in(page.address) and changed
        known = (self._anchors(match.same) or titled or derived or updated) and not self._anchors(match.other)
        if known:
            blank = sum(read == "empty" and value.editable for _, value, read in different)
            # A form that is ready for the next record keeps some values, clears others and counts on.
            is_record = moved and blank <= len(match.same)
            plain = [
                (one, value)
                for one, value, read in different
                if (is_record if value.editable else value.new)
                or (not blank and value.editable and self._is_changed(one, value, read, page))
            ]
            if plain:
                return _finding(False, match.seen, plain)
        seen = [one for one in [*match.seen, *elsewhere] if one.entered.kind != "flag"]
        enough = 2 * len(seen) + labelled > self.count
        whole = self.count > 0 and all(one in match.seen for one in self._every if one.entered.kind != "flag")
        return _finding(not troubled and bool((self._anchors(seen) and enough) or whole), seen)

    def _is_changed(self, one: ExpectedValue, value: Value, read: Reading, page: Page) -> bool:
        """Whether an input at the form's own address shows a stored value, and not the next default."""
        is_default = value.text.strip() == one.entered.old.strip()
        return not is_default and (is_derived(one, value, read) or (page.new and bool(ids_in(page.address))))

    def _own_lines(self, page: Page) -> list[tuple[Line, _Match]]:
        """The lines that may be this record's, the best first."""
        found = []
        for line in filter(self._may_own, page.lines):
            match = self._match(line.cells)
            placed = [*match.same, *match.other, *(entry[0] for entry in match.different)]
            texts = [cell.text for cell in line.cells if not cell.editable]
            for one in self._every:
                if one not in placed and any(is_shown(one, text) for text in texts):
                    match.same.append(one)
                    match.seen.append(one)
            is_cut = any(read == "cut short" for _, _, read in match.different)
            if not self._anchors(match.other) and (self._anchors(match.same) or is_cut):
                found.append((line, match))
        return sorted(found, key=lambda pair: (-len(pair[1].same), len(pair[1].different)))

    def _may_own(self, line: Line) -> bool:
        """A quick test that most lines fail: a cell is a distinguishing value, or the start of a value."""
        texts = [cell.text.strip() for cell in line.cells] if line.new else []
        wholes = [text for one in self._every for text in one.letters]
        starts = filter(None, map(letters, texts))
        return any(whole.startswith(start) and whole != start for start in starts for whole in wholes) or any(
            is_shown(one, text) for one in self._distinguishing for text in texts
        )

    def _in_list(self, page: Page) -> RecordMatch:
        if not (lines := self._own_lines(page)):
            return RecordMatch()
        line, match = lines[0]
        anchors = self._anchors(match.same)
        seen = [one for one in match.seen if one.entered.kind != "flag"]
        if not match.different:
            headed = any(cell.label for cell in line.cells)
            return _finding(not match.other and 2 * len(seen) + headed > self.count, seen)
        # An older record may share a name with this one.
        cut = [entry for entry in match.different if is_derived(*entry)]
        has_key = any(self._key in one.letters for one in anchors)
        is_own = has_key or len(anchors) + len(cut) > 1 or line.likely_added
        rivals = [other for _, other in lines[1:] if len(other.same) == len(match.same)]
        if not is_own or rivals or match.other:
            return RecordMatch()
        plain = [(one, value) for one, value, _ in match.different if not value.editable or value.new]
        return _finding(False, seen, plain)


class _PageText:
    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def _content(self) -> str:
        return letters(self._page.content)

    @cached_property
    def _drawn(self) -> set[str]:
        return set(map(letters, self._page.texts))

    def draws(self, one: ExpectedValue) -> bool:
        """Whether the commit drew the value as a text of its own, or as several in a row."""
        if one.numbers or one.moments:
            return any(is_shown(one, text) for text in self._page.texts if re.search(r"\d", text))
        whole = one.rendered
        is_split = not self._drawn.isdisjoint(whole[:end] for end in range(_START, min(len(whole), 500)))
        return not self._drawn.isdisjoint([*one.letters, whole or "?"]) or (
            is_split and whole in self._content
        )

    def has(self, one: ExpectedValue, value: Value, read: Reading) -> bool:
        """Whether a value that differs under its label is whole elsewhere, as a note is in a history."""
        if one.numbers or one.moments:
            return False
        content = self._content + letters(self._page.messages) * (read == "empty")
        return any(text in content for text in (*one.letters, one.rendered) if text)


def _finding(
    stored: bool, seen: Sequence[ExpectedValue], different: Sequence[tuple[ExpectedValue, Value]] = ()
) -> RecordMatch:
    discrepancies = [Discrepancy(one.entered, value.text) for one, value in different]
    return RecordMatch(stored, [one.entered for one in seen], discrepancies)
