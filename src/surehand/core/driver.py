"""The contract between the engine and a driver. Drivers report facts; they know no policy or journal."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol

from surehand.core.actions import Params, Reach
from surehand.core.deadline import Deadline
from surehand.core.errors import Code, Failure
from surehand.core.files import Receipt
from surehand.core.secret import Redactor, Secret
from surehand.core.settings import Settings
from surehand.core.snapshot import Element, Snapshot
from surehand.core.timers import Timer


@dataclass(frozen=True)
class Form:
    """The fields that belong with a control."""

    # How using the control submits them: "post", "get", "script" (a form with no method), or not at all.
    submits: str = ""
    # The kind of each visible field: user, password, new-password, code, search, choice or other.
    fields: Sequence[str] = ()
    search: bool = False
    # The row has filled some of them, and the driver cannot see whether the control sends them.
    filled: bool = False
    # Its markup says that it takes credentials and nothing else.
    credentials: bool = False
    # The control turns a page, sorts, opens a tab or opens a list of choices.
    browses: bool = False
    # The heading under which it stands, which names the record.
    title: str = ""
    # Its address has a record's id in it.
    identified: bool = False


@dataclass(frozen=True)
class Entered:
    """A field that the row has filled, and that no commit has sent yet."""

    label: str
    # The value as the flow gave it; a secret stays a `Secret`.
    value: Any
    # What the field showed after the fill, and before it. Both are masked for a secret or a credential.
    shown: str
    old: str = ""
    # "text", "date", "number", "choice", "flag", "rich", "file", "search" or "secret".
    kind: str = "text"
    # What the application calls the field, such as its HTML name and id.
    names: Sequence[str] = ()
    language: str = ""
    # The fill that entered it.
    action: Params | None = None
    # The masks, placeholders and values that the field and its neighbours showed before.
    samples: Sequence[str] = ()


@dataclass(frozen=True)
class Done:
    """What a driver knows once it has acted. With no evidence, only effects or `expect` can verify it."""

    evidence: str = ""
    value: Any = None
    # Why there is no evidence, where the driver can say.
    doubt: str = ""
    # The page lists the files that it was given, which is how an uploader says that it has them.
    lists_files: bool = False

    async def perform(self, deadline: Deadline) -> "Done":
        """The `perform` of an action that has nothing left to do once it is resolved."""
        return self


@dataclass(frozen=True)
class ResolvedAction:
    """An action that is resolved and can be performed now, with the facts that policy needs."""

    # Checks the control's identity again and acts. Raises `NotYet` if it changed and nothing was sent.
    perform: Callable[[Deadline], Awaitable[Done]]
    place: str = ""
    element: Element | None = None
    # The control that a key would set off, or the element itself, is in this form.
    form: Form = field(default_factory=Form)
    in_dialog: bool = False
    # It is the one button of a message box: it says that the message was read, and decides nothing.
    acknowledges: bool = False
    # A link that leads to another address.
    leads_away: bool = False
    # "password", "one-time code", "card" or "identity-number", for a field that takes one.
    credential: str = ""
    # Why this is a commit whatever the control is called: it overwrites a file, or sends a POST.
    commits: str = ""
    # It adds something, which needs no approval but must happen once.
    appends: bool = False
    # For a write to a file: lets a resumed row tell whether it took effect.
    receipt: Receipt | None = None
    # What resolving found that it would touch, beyond what the action itself names.
    reaches: Sequence[Reach] = ()
    # What a person approving it must see: the form's values as just read, or the data to write.
    values: dict[str, str] = field(default_factory=dict)
    # Fills whose fields no longer hold their value, each with what it holds instead.
    drifted: Sequence[tuple[Params, str]] = ()
    # For a trigger whose result comes later, such as a download: gives it once it is complete.
    collect: Callable[[], Awaitable[Done | None]] | None = None
    # Stops what `collect` has not got, once the step is over.
    abandon: Callable[[], Awaitable[None]] | None = None
    entered: Sequence[Entered] = ()
    # What it will give, where that is known ahead. A row that resumes by its receipt has it too.
    gives: Any = None
    # Why it may save whatever it is called, on a driver that cannot hold back what a program sends.
    may_save: str = ""
    # A fill that clicks a button, so what it sends is no refresh of the form.
    clicks: bool = False


@dataclass(frozen=True)
class Write:
    """A request that may have changed something."""

    what: str
    state: Literal["pending", "accepted", "rejected", "unknown"]
    answer: str = ""
    # It holds a value that the row has filled in.
    carries: bool = False
    # The page gave it up, as it does when it leaves.
    abandoned: bool = False
    # How its status or body says that it succeeded; a code and message that may mean a refusal.
    success: str = ""
    warning: str = ""
    # What its body has in common with the answers to other rows that fare alike.
    shape: str = ""
    # It was refused in the body of a successful response.
    by_body: bool = False
    # It is permitted, but the driver has not let it go yet.
    held: bool = False
    # A certificate, a proxy or an HTTP sign-in kept it from the application.
    turned_away: bool = False
    # It loads a page, which cuts off what the old one still had under way.
    document: bool = False


@dataclass(frozen=True)
class Signs:
    """What the screen shows of whether a commit was taken."""

    # What became of the fields that were filled or, where none was, of the control.
    form: Literal["kept", "cleared", "closed", ""] = ""
    # The address that it led to, if that is another, and no error page.
    moved_to: str = ""
    # The server sent the browser back to the same address.
    reloaded: bool = False
    successes: Sequence[str] = ()
    # An error is marked as one by more than its words.
    marked_error: bool = False
    # Other new text.
    text: Sequence[str] = ()


@dataclass(frozen=True)
class Effects:
    """What has come of the last action so far. Background activity is left out."""

    # The plainest sign that something happened, or nothing.
    seen: str = ""
    writes: Sequence[Write] = ()
    errors: Sequence[str] = ()
    # New messages that may be good or bad, and errors beside the control that were there before.
    remarks: Sequence[str] = ()
    complaints: Sequence[str] = ()
    # What the action started that has not finished.
    pending: str = ""
    # Seconds until the last thing that the application has put off in answer to the action.
    scheduled: float = 0
    loaded: bool = False
    opened_dialog: bool = False
    # The application now asks for a sign-in, and did not before.
    signed_out: bool = False
    # The driver sees all that leaves the application, and nothing did.
    contained: bool = False
    # How a sign-in was refused, where no new field asks for more.
    sign_in_refused: str = ""
    # None where the driver cannot tell them. Its word on each write is then all there is.
    signs: Signs | None = None
    # For a driver with no signs: the fields still hold what the row has filled in.
    input_kept: bool = False
    # The timers behind `scheduled`. None where the driver cannot tell them.
    timers: Sequence[Timer] | None = None
    # A count that changes whenever the action makes a request or changes the content.
    progress: int = 0
    # News may still come by a poll or a socket.
    listening: bool = False


@dataclass(frozen=True)
class Sighting:
    """Whether a condition holds. Its marks distinguish one appearance from the next."""

    holds: bool
    marks: frozenset[str] = frozenset()
    seen: str = ""


@dataclass(frozen=True)
class Cause:
    """What caused a request."""

    # "route": the page has gone to another address by script.
    kind: Literal["action", "load", "route", "background"]
    # When that action began, in seconds since the epoch.
    began: float = 0


@dataclass(frozen=True)
class Outgoing:
    """A request that could change something."""

    transport: Literal["document", "script", "beacon", "socket"]
    # The address of the page that sends it.
    page: str
    # Asks the page, which takes a moment.
    cause: Callable[[], Awaitable[Cause]]
    body: bytes = b""
    # By their names in lower case.
    headers: Mapping[str, str] = field(default_factory=dict)
    # It holds a value that the row has filled in.
    carries: bool = False


@dataclass(frozen=True)
class Held:
    """Something that the application is about to do, and that the driver holds until it is allowed."""

    kind: Literal["confirm", "write", "page", "frame"]
    # The text of the confirmation, or the address.
    what: str
    method: str = "GET"
    request: Outgoing | None = None


# False stops it, and True lets it go. A word lets a request go as one that is no write.
Permission = bool | Literal["read", "refresh", "noise", "sign-in"]
Permit = Callable[[Held], Awaitable[Permission]]
Handler = Callable[[Any, Any], Awaitable[ResolvedAction]]


class Surface:
    """One page, desktop or set of files, used by one row at a time.

    A driver subclasses it and registers a handler per action with `handles`. A handler looks once and
    returns a `ResolvedAction`, or raises `NotYet` with the reason to wait, or a `Failure`.
    It changes nothing.
    """

    _handlers: ClassVar[dict[type[Params], Handler]]
    # Every request that could write goes to the permit first, so a step need not be journalled on suspicion.
    holds_requests: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls._handlers = dict(getattr(cls, "_handlers", {}))
        # A plugin may override or call these under their released names.
        for name, released in (("resolve", "aim"), ("is_settled", "answered")):
            if name in vars(cls):
                setattr(cls, released, vars(cls)[name])
            elif released in vars(cls):
                setattr(cls, name, vars(cls)[released])

    @classmethod
    def handles(cls, action: type[Params]) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            cls._handlers[action] = handler
            return handler

        return register

    async def resolve(self, action: Params) -> ResolvedAction:
        handler = self._handlers.get(type(action))
        if handler is None:
            raise self._cannot(f'"{action.verb}"')
        return await handler(self, action)

    aim = resolve

    @property
    def place(self) -> str:
        """The address, window or file that the surface is at."""
        return ""

    async def effects(self, *, thorough: bool = False) -> Effects:
        """What the last action caused. `thorough` is the last look at a commit: read answers too."""
        return Effects()

    def wrote(self) -> bool:
        """Whether the last action has sent a request that is more than a read."""
        return False

    async def sight(self, key: str, argument: Any) -> Sighting:
        """Tests one key of a condition. The engine does `any`, `all`, `not` and `screen`."""
        raise self._cannot(f'The condition "{key}"')

    async def next_change(self, at_most: float) -> None:
        """Returns when something may have changed since the last look."""
        await asyncio.sleep(min(at_most, 0.05))

    async def observe(self) -> Snapshot:
        raise self._cannot("Observing")

    async def picture(self, *, whole: bool = False) -> bytes | None:
        """A PNG with secrets masked, where there is something to see."""
        return None

    async def boxes(self, refs: Sequence[str]) -> dict[str, tuple[float, float, float, float]] | None:
        """Left, top, right and bottom of these controls in `picture`. None leaves `describe:` to it."""
        return None

    async def is_settled(self) -> bool:
        """True when nothing is loading and the last action raised no error."""
        return (await self.sight("idle", True)).holds and not (await self.effects()).errors

    answered = is_settled

    async def asks_for_sign_in(self) -> bool:
        return False

    async def hold_writes(self, hold: bool) -> None:
        """For a dry run or a model. While held, each write request goes to the permit first."""

    async def mark_start(self) -> None:
        """Notes the present place as the one where `setup` ended."""

    async def take_over(self, other: "Surface") -> None:
        """Goes to where another surface of the same driver marked its start, sharing its sign-in."""

    async def begin_row(self) -> None:
        """Forgets what the last row filled in."""

    def note_commit(self, *, saves: bool) -> None:
        """A commit has taken effect, or may have. Without `saves`, it may as well have been no commit."""

    async def abandon_row(self) -> None:
        """The row has ended early. `cleanup:` comes next, and then `clear_leftovers`."""

    async def clear_leftovers(self, *, cleaned: bool) -> str:
        """Takes back input that a later row could save. Gives what is left, where something may be."""
        return ""

    async def back_to_start(self, *, reopens: bool) -> bool:
        """Clears away what a row has left. False where the screen that `setup` ended on cannot be had.

        With `reopens`, the next row begins by opening a place itself.
        """
        return True

    async def close(self) -> None:
        """Lets go of what the surface holds."""

    def _cannot(self, what: str) -> Failure:
        return Failure(Code.NOT_ACTIONABLE, f"{what} does not work on {self.place or 'this driver'}.")


@dataclass(frozen=True)
class HttpAuth:
    """An HTTP sign-in, and the only origins that may be given it."""

    user: str
    password: Secret
    origins: tuple[str, ...]


@dataclass(frozen=True)
class DriverConfig:
    """What a driver is started with."""

    settings: Settings
    redactor: Redactor
    # The run's own folder, for pictures and downloads that the flow gives no path. It may not exist yet.
    folder: Path
    profile: str | None = None
    # For `describe:`. Given a PNG and words, it gives the point in that picture, or None.
    vision_model: Callable[[bytes, str], Awaitable[tuple[int, int] | None]] | None = None
    # For a driver that signs in by itself.
    secrets: Mapping[str, Secret] = field(default_factory=dict)
    http_auth: HttpAuth | None = None
    # Where a model is set. Given a question, fields as for `ask`, and a text, it gives the fields' values.
    text_model: Callable[[str, Mapping[str, str], str], Awaitable[Mapping[str, Any]]] | None = None


class Driver(Protocol):
    """Starts surfaces. An entry point in `surehand.drivers` makes one from a `DriverConfig`."""

    async def open(self, permit: Permit) -> Surface: ...

    async def close(self) -> None: ...


# The released names, which plugins import.
Aim = ResolvedAction
Workplace = DriverConfig
