"""Which control submits a form, and which opens one."""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile, groupby, takewhile

from surehand.assist.forms.concepts import Meaning, meaning
from surehand.assist.forms.fields import Field, says_remove
from surehand.core.labels import as_words
from surehand.core.snapshot import Element, Snapshot
from surehand.core.values import fold
from surehand.lexicon import Words

_BUTTONS = ("button", "clickable", "link")
_SEARCHING = ("search.search", "search.filter", "search.find")
_SAVES = Words("form.save", folded=True)
_MAKES = Words("form.make", folded=True)
# Best first. "Save" beats "Save and add another"; "Save" beside "Submit" is for a person to decide.
_SUBMITS = [
    _SAVES.fullmatch,
    _SAVES.match,
    Words("form.make", "form.agree", folded=True).fullmatch,
    _MAKES.match,
]
_NEVER = Words("form.never", *_SEARCHING, folded=True)
_SEARCHES = Words(*_SEARCHING, folded=True)
_RESETS = Words("verb.reset", folded=True)
_ASIDES = Words("form.aside", "verb.enter", *_SEARCHING, folded=True)
_OPENS = Words("form.open", folded=True)
_OPENS_OR_MAKES = Words("form.open", "form.make", folded=True)
_RISKS = Words("commit.drastic", "verb.leave")
_UNDOES = Words("commit.back_out", "verb.back", "verb.reset", "verb.copy")
_ADDS = Words("verb.add")
_EDITS = Words("verb.edit")
# A control with no words goes by the name of its icon.
_EDIT_ICON = re.compile(r"pen(cil)?( \w+)*")


def controls(elements: Sequence[Element]) -> list[Element]:
    return [one for one in elements if one.ref and one.role in _BUTTONS and one.name]


def is_risky(label: str) -> bool:
    """Whether a label alone rules a control out of being tried. A request that it sent would be stopped."""
    words = re.sub(r"^\W+", "", as_words(label))
    return bool(_RISKS.search(words) or _UNDOES.match(words) or _SAVES.match(fold(label)))


def says_add(label: str) -> bool:
    return bool(_ADDS.search(as_words(label))) or label.strip() in ("+", "＋")


def says_edit(label: str) -> bool:
    return bool(_EDITS.fullmatch(as_words(label).strip()) or _EDIT_ICON.fullmatch(label))


def has_named_submit(snapshot: Snapshot) -> bool:
    """Whether a control says that it submits. A wizard's earlier pages have none."""
    return bool(_best(controls(snapshot.elements), _SUBMITS))


def confirming(snapshot: Snapshot) -> list[Element]:
    """The buttons that may close a dialog with what was entered in it, the likeliest first."""
    found = [
        one
        for one in reversed(controls(snapshot.elements))
        if one.role != "link"
        and not one.row
        and (_SAVES.match(fold(one.name)) or not (is_risky(one.name) or _SEARCHES.match(fold(one.name))))
    ]
    return sorted(found, key=lambda one: not any(words(fold(one.name)) for words in _SUBMITS[:3]))


def closing(after: Sequence[Element]) -> list[Element]:
    """The first row of buttons among the elements from a field on, unless another field comes first."""
    before_a_field = takewhile(lambda one: not one.ref or one.role in _BUTTONS, after[1:])
    rest = dropwhile(lambda one: one.role != "button", before_a_field)
    return list(takewhile(lambda one: one.role == "button", rest))


def is_aside(after: Sequence[Element]) -> bool:
    """Whether the form that ends at the first of these elements searches, subscribes or signs in."""
    return any(_ASIDES.match(fold(one.name)) for one in closing(after))


def ends_a_form(between: Sequence[Element]) -> bool:
    """Whether these elements part one form from the next. A lone "Search" may be a field's own."""
    names = [fold(one.name) for one in controls(between) if one.role != "link" and not one.row]
    if any(map(_SEARCHES.fullmatch, names)):
        return any(map(_RESETS.fullmatch, names)) or any(one.role in ("header", "row") for one in between)
    return any(_SAVES.match(one) or _ASIDES.match(one) for one in names if not _NEVER.search(one))


def submit_controls(snapshot: Snapshot, fields: Sequence[Field]) -> list[Element]:
    """The best candidates, one per name. With just one, there is no doubt."""
    last = max(field.index for field in fields)
    below, above = controls(snapshot.elements[last:]), controls(snapshot.elements[:last])
    searching = any(_SEARCHES.fullmatch(fold(one.name)) for one in below)
    # Over the fields, or beside a filter's "Search", "Add" opens another form.
    weak = [] if searching else _best(below, _SUBMITS[2:])
    # Under a toolbar's "Save", "Add contact" may as well add a line to this form.
    toolbar = _best(above, _SUBMITS[:2])
    rivals = [one for one in weak if not (toolbar and _adds_a_line(one, snapshot.elements))]
    named = _best(below, _SUBMITS[:2]) or [*toolbar, *rivals]
    if named or searching:
        return named
    return [one for one in other_buttons(snapshot, fields) if one in below]


def _adds_a_line(control: Element, elements: Sequence[Element]) -> bool:
    """Whether a control says Add, and stands in one row of buttons with one that removes."""
    runs = (list(run) for _, run in groupby(elements, lambda one: one.role in _BUTTONS))
    row = next(run for run in runs if control in run)
    return says_add(control.name) and any(says_remove(one.name) for one in row)


def _best(where: Sequence[Element], wordings: Sequence[Callable[[str], object]]) -> list[Element]:
    for words in wordings:
        named = [
            one
            for one in where
            if words(fold(one.name))
            and not _NEVER.search(fold(one.name))
            and (one.role != "link" or words is _SUBMITS[0])
        ]
        if named:
            return _distinct(named)
    return []


def other_buttons(snapshot: Snapshot, fields: Sequence[Field]) -> list[Element]:
    """Whatever might submit the form, for a person to choose from."""
    found = controls(snapshot.elements[min(field.index for field in fields) :])
    return _distinct(
        [one for one in found if one.role == "button" and not one.row and not _NEVER.search(fold(one.name))]
    )


def opening_controls(snapshot: Snapshot, subject: Meaning, *, or_making: bool = False) -> list[Element]:
    """What may be a list's "New" or "Add customer". With `or_making` also "Create", which may save."""
    words = _OPENS_OR_MAKES if or_making else _OPENS
    return [
        one
        for one in controls(snapshot.elements)
        if not one.row
        and (said := words.match(re.sub(r"^\W+", "", fold(one.name))))
        and meaning(said.string[said.end() :]) <= subject
    ]


def _distinct(controls: list[Element]) -> list[Element]:
    return list({fold(one.name): one for one in controls}.values())
