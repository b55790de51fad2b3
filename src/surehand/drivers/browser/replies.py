"""What the page script's calls reply. `page/calls.d.ts` declares the same for the page."""

from typing import Any, Literal, NotRequired, Required, TypedDict

# What a field holds. Its widget decides whether that is a text, a list of choices, or a yes or no.
Content = Any


class Point(TypedDict, total=False):
    """Where a control takes a click, or else why it takes none."""

    x: float
    y: float
    blocker: str


class FieldContent(TypedDict):
    content: Content


class Choice(TypedDict):
    label: str
    value: str
    disabled: bool
    checked: bool
    # The options of a native `select` have none.
    node: NotRequired[int]


class Option(Choice):
    """A choice in a list that a kit has drawn."""

    left: float
    right: float
    plain: bool
    # In a tree: how far its text is indented, and the node that opens it while it is closed, or 0.
    branch: bool
    indent: float
    opener: int


class Side(TypedDict):
    """One of a dual list's two. `native` is the node of its `select`, or 0."""

    native: int
    items: list[Choice]


class ClockStep(TypedDict):
    """A box to type in, or an item to click. The node is 0 where the clock lacks the item."""

    node: int
    text: NotRequired[str]


class OptionList(TypedDict):
    open: bool
    options: list[Option]
    # The node of the list's own search box, or 0.
    search: int
    multiple: bool
    moving: bool
    loading: bool
    busy: bool
    scrolls: bool


class FieldFacts(FieldContent):
    widget: str
    type: str
    name: str
    id: str
    language: str
    pattern: str
    limit: int
    choices: list[Choice]
    unfinished: list[str]
    multiple: bool
    readonly: bool
    keyed: bool
    invalid: bool
    suggests: bool
    typeAhead: bool
    search: bool
    samples: NotRequired[list[str]]
    samplesBeside: NotRequired[list[str]]
    picker: NotRequired[bool]
    captioned: NotRequired[bool]
    numeric: NotRequired[bool]


class FormFacts(TypedDict):
    submits: str
    fields: list[str]
    credentials: bool
    browses: bool
    title: str
    identified: bool
    search: bool


class Facts(Point, total=False):
    """An element. The purpose for which it was sought decides which of the optional facts it has."""

    node: Required[int]
    group: Required[bool]
    name: Required[str]
    role: Required[str]
    row: Required[str]
    states: Required[list[str]]
    identity: Required[str]
    about: str
    credential: str
    field: FieldFacts
    form: FormFacts
    values: dict[str, str]
    inDialog: bool
    leadsAway: bool
    lines: bool
    control: bool
    # The driver adds these to what it has found in a picture.
    confidence: Literal["high", "low"]
    spot: tuple[int, int]
    drawn: str


class Audit(TypedDict):
    # What each filled field holds now; None for one that has gone.
    held: list[FieldContent | None]


class Matches(Audit, total=False):
    count: Required[int]
    rank: float
    found: Facts | None
    others: list[Facts]
    parsed: bool


class Misses(TypedDict, total=False):
    names: Required[list[str]]
    lacks: str
    hidden: bool


class Focus(Audit, total=False):
    found: Facts
    active: bool
    content: Content


class Baseline(TypedDict, total=False):
    """The page as an action found it."""

    errors: list[str]
    text: str
    control: dict[str, str]


class Started(Point, Audit):
    standing: Baseline


class ClickEnd(TypedDict):
    refused: str
    state: str


class Boxes(TypedDict):
    found: list[Facts]


class Typed(TypedDict, total=False):
    content: Content
    offers: bool
    asked: bool
    lacks: bool
    invalid: bool
    # What the form sends for a drawn widget, where a hidden input shows that.
    sent: str
    # What the field has put in its own place on getting the focus.
    editor: Facts


class CalendarStep(TypedDict, total=False):
    at: str
    node: int
    moving: bool
    last: bool
    disabled: bool


class Table(TypedDict):
    headers: list[str | None]
    rows: list[list[str | None]]
    gap: bool


class Activity(TypedDict):
    busy: bool
    timers: list[tuple[int, float]]
    progress: int
    flying: list[str]
    workers: list[str]


class PageEffects(Audit, total=False):
    """A document that the action did not begin in has only some of these."""

    fresh: Required[bool]
    ready: Required[bool]
    background: Required[list[str]]
    workers: Required[list[str]]
    caused: list[str]
    flying: list[str]
    errors: list[str]
    remarks: list[str]
    complaints: list[str]
    successes: list[str]
    marked: list[str]
    text: list[str]
    form: Literal["", "closed", "cleared", "kept"]
    changed: str
    scheduled: float
    timers: list[tuple[int, float]]
    progress: int
    message: dict[str, str] | None
    signIn: bool
    leaving: bool
    submitted: bool
    dialog: bool
    socket: bool
    asksMore: bool
    listening: bool
