"""The fields that a screen offers, read from its snapshot."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from surehand.core.snapshot import Element, Snapshot
from surehand.core.values import fold, readings
from surehand.lexicon import Words

_KINDS = {
    "textbox": "text", "searchbox": "search", "spinbutton": "number", "slider": "number",
    "combobox": "choice", "listbox": "choice", "checkbox": "flag", "switch": "flag", "file": "file",
}  # fmt: skip
_INPUT_TYPES = {
    "email": "email",
    "url": "url",
    "date": "date",
    "datetime-local": "date",
    "password": "password",
}
_CHECKS = ("radio", "checkbox")
_TOOLS = ("button", "clickable")
_ADDS, _REMOVES = Words("verb.add", folded=True), Words("verb.delete", folded=True)
_LONGEST_TITLE = 40
# A field's place counts this many for each earlier part of its form.
PER_PART = 1_000_000


@dataclass(frozen=True)
class Field:
    label: str
    # text, number, choice, flag, file, search, email, url, date or password.
    kind: str = "text"
    # Empty where the widget shows them only once it is opened.
    options: tuple[str, ...] = ()
    # It is required, and has no value yet.
    needed: bool = False
    # The heading or legend that it stands under.
    section: str = ""
    # The name under which a page sends it.
    key: str = ""
    # Its place in the form.
    at: int = 0
    role: str = "textbox"
    # Which it is, from 1, of the fields that share its label. 0 where it is alone.
    twin: int = 0
    # What to call it, in a list and in `--map`.
    called: str = ""
    # Which `<form>` of a page holds it, from 1. 0 where that is not known.
    form: int = 0
    # It is not on the screen until other fields are filled.
    later: bool = False
    # It holds a value.
    filled: bool = False
    # The text right after it, such as its unit.
    hint: str = ""
    # It is under a toolbar that adds and removes, and so belongs to one of the record's lines.
    nested: bool = False
    # Its label with the words of a link in it, such as "Clear", where it has one.
    whole_label: str = ""

    @property
    def index(self) -> int:
        """Its place among the elements of its snapshot."""
        return self.at % PER_PART


def fields_of(snapshot: Snapshot, forms: Sequence[Sequence[Mapping[str, str]]] = ()) -> list[Field]:
    """`forms` has the `label`, `name` and `type` that each form of a page states for its fields."""
    found = list(_read(snapshot.elements))
    stated: dict[str, list[tuple[int, Mapping[str, str]]]] = {}
    for form, hints in enumerate(forms, 1):
        for hint in hints:
            stated.setdefault(fold(hint["label"]), []).append((form, hint))
    alike = Counter(fold(one.label) for one in found)
    places = Counter((fold(one.label), one.section) for one in found)
    seen = Counter[str]()
    fields = []
    for one in found:
        label = fold(one.label)
        seen[label] += 1
        if len(stated.get(label, ())) == alike[label]:
            form, hint = stated[label][seen[label] - 1]
            one = replace(one, key=hint["name"], kind=_INPUT_TYPES.get(hint["type"], one.kind), form=form)
            one = replace(one, whole_label=hint.get("whole_label", ""))
        if not label:
            one = replace(one, called=one.key or f"unlabelled #{seen[label]}")
        elif alike[label] > 1:
            by_section = one.section and places[label, one.section] == 1
            called = f"{one.section} > {one.label}" if by_section else f"{one.label} #{seen[label]}"
            one = replace(one, twin=seen[label], called=called)
        fields.append(replace(one, called=one.called or one.label))
    # A group is in the form of its first member, which follows it.
    for at, one in enumerate(fields[:-1]):
        if one.role == "group":
            fields[at] = replace(one, form=fields[at + 1].form)
    return fields


def _read(elements: Sequence[Element]) -> Iterator[Field]:
    section, grouped, nested = "", -1, False
    for at, one in enumerate(elements):
        after = elements[at + 1 :]
        if members := _members(one, after) if at > grouped else []:
            grouped = at + after.index(members[-1]) + 1
            states = {state for member in members for state in member.states}
            needed = "required" in states and "checked" not in states
            options = tuple(member.name for member in members)
            yield Field(one.name, "choice", options, needed, section, at=at, role="group")
        elif (lines := _heads_lines(one, after)) or one.role == "heading" or _is_legend(one, after):
            section, nested = one.name, lines
        elif one.ref and one.role in _KINDS and not (one.row and not one.name):
            needed = "required" in one.states and not one.value and "checked" not in one.states
            # A desktop's date field is a spin button.
            kind = "date" if one.role == "spinbutton" and readings(one.value or "") else _KINDS[one.role]
            hint = after[0].name if after and after[0].role == "text" else ""
            field = Field(one.name, kind, one.options, needed, section, at=at, role=one.role)
            yield replace(field, filled=bool(one.value), hint=hint, nested=nested)


def _members(one: Element, after: Sequence[Element]) -> list[Element]:
    """The radio buttons or checkboxes that answer this element's question."""
    controls = [other for other in after[:200] if other.role != "row"]
    if one.role not in ("group", "text") or not controls or controls[0].role not in _CHECKS:
        return []
    members = list(takewhile(lambda other: other.role == controls[0].role, controls))
    return members if len(members) > 1 and len(one.name) <= 2 * _LONGEST_TITLE else []


def header_fields(headers: Sequence[str]) -> list[Field]:
    """A table's headers as fields, so that columns can be matched to them."""
    return [Field(one, at=at, called=one) for at, one in enumerate(headers) if one]


def says_remove(label: str) -> bool:
    return bool(_REMOVES.fullmatch(fold(label)))


def _heads_lines(one: Element, after: Sequence[Element]) -> bool:
    """A title with a toolbar that both adds and removes."""
    if one.role not in ("text", "heading") or len(one.name) > _LONGEST_TITLE:
        return False
    names = [fold(other.name) for other in takewhile(lambda other: other.role in _TOOLS, after)]
    return any(map(_ADDS.fullmatch, names)) and any(map(says_remove, names))


def _is_legend(one: Element, after: Sequence[Element]) -> bool:
    """A short text that stands before a field, and is neither that field's label nor a sentence."""
    if one.role not in ("text", "group") or not after or after[0].role not in _KINDS:
        return False
    name = one.name
    if fold(after[0].name) in ("", fold(name)):
        return False
    return len(name) <= _LONGEST_TITLE and name[:1].isalpha() and not name.endswith((".", "。", "!"))
