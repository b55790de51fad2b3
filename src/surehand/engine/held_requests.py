"""Deciding on what the application is about to do by itself: open a page, confirm, or send a request."""

import asyncio
import re
from collections import deque
from dataclasses import replace

from surehand.core.actions import Effect, Reach
from surehand.core.actions.screen import Press
from surehand.core.driver import Cause, Held, Outgoing, Permission
from surehand.core.errors import Code, Failure, SurehandError
from surehand.core.values import as_text
from surehand.engine.context import RunContext
from surehand.engine.gate import Gate
from surehand.engine.signals import Halt
from surehand.engine.task import Task
from surehand.journal.writer import AlreadyClaimed
from surehand.policy.commits import gives_credentials, says_search, says_sign_in
from surehand.policy.requests import Evidence, Origin, Role, role_of
from surehand.policy.rules import Allow, Intent, decide
from surehand.proof.bodies import Field, fields_of
from surehand.proof.operations import (
    Naming,
    Operation,
    is_listed,
    is_listed_call,
    is_same_page,
    operation_of,
    read_entry,
)
from surehand.proof.sent import Contradiction, contradictions
from surehand.proof.state import CommitState

_PAGING = re.compile(r"page_?(no|num|number|index|size)|limit|offset|per_?page|^(page|current|draw)$", re.I)
_FILE = re.compile(rb'filename="[^"]')
_CHOICES = ("checkbox", "radio")
_LOADS = ("load", "route")
_MOVING_KEYS = re.compile(
    r"(shift\+)?tab|esc(ape)?|(arrow)?(up|down|left|right)|home|end|page ?(up|down)", re.I
)
# What a step set off longer ago than this has become the page's own routine.
_LONGEST_DELAY = 10.0


class Contradicted(Failure):
    """A request was stopped, as it does not hold what was filled."""

    def __init__(self, found: list[Contradiction]) -> None:
        message = f"{' '.join(map(str, found))} The request was stopped, so nothing was saved by it."
        super().__init__(Code.MISMATCH, message, fix='If the field wants another spelling, give "format".')
        self.found = found


class HeldRequests:
    def __init__(self, run: RunContext, gate: Gate) -> None:
        self._run = run
        self._gate = gate
        # The tasks that have acted on a surface that holds its requests. The last one answers for any commit.
        self.acted: deque[Task] = deque(maxlen=20)
        self._deciding = asyncio.Lock()
        # Why something held was refused. The task under way, or the next, ends with it.
        self._refusal: Exception | None = None
        # Values are typed only to see what the form does, so no request that may store them leaves.
        self.exploring = False
        self._withheld: set[str] = set()
        # The `read_endpoints` entry for the last script's request that a try was ended by.
        self.last_stopped = ""

    def raise_refusal(self) -> None:
        refusal, self._refusal = self._refusal, None
        if refusal:
            raise refusal

    def forget_refusal(self) -> None:
        self._refusal = None

    async def decided(self) -> None:
        """Returns once no commit is waiting for a person."""
        async with self._deciding:
            pass

    async def permit(self, held: Held) -> Permission:
        """Called by the driver for each held page, confirmation or request; says whether it may go on."""
        task, reach = self._gate.task, [Reach("url", held.what)]
        if held.kind == "frame" or task is None:
            # Pages embed frames of their own accord, so one that is not allowed is left out without a stop.
            allowed = decide(Intent(Effect.READ, reaches=reach), self._run.policy.rules) == Allow()
            return allowed and held.kind != "confirm"
        try:
            if held.kind == "page":
                await self._gate.to_reach(task, reach)
            elif held.request:
                return await self._request(held, held.request)
            else:
                await self._unseen(task, held)
        except (Halt, SurehandError, AlreadyClaimed) as refusal:
            self._refusal = self._refusal or refusal
            return False
        return True

    async def _unseen(self, task: Task, held: Held) -> None:
        """Decides on a native confirmation, or on a write of which only the address is known."""
        if task.commit or (held.kind == "write" and task.resolved and says_sign_in(task.resolved)):
            return
        what = f'accepts "{held.what}"' if held.kind == "confirm" else f"sends {held.method} {held.what}"
        async with self._deciding:
            await self._gate.to_send(task, f"it {what}", control=f"{task.label}: {what}")
            if task.ledger.commits.state(task.position) is CommitState.APPROVED:
                await self._gate.intend(task)

    async def _request(self, held: Held, request: Outgoing) -> Permission:
        run = self._run
        if not self.acted or is_listed(held.what, run.settings.read_endpoints):
            return "read"
        fields = fields_of(request.body, request.headers.get("content-type", ""), held.what)
        operation = self._operation(held, request, fields)
        if operation.naming is Naming.READ and request.transport == "script":
            return "read"
        if is_listed_call(held.what, operation, run.settings.read_endpoints):
            return "read"
        cause = await self._cause(request)
        source = self._source(cause, request)
        if source and source.resolved and source.resolved.element and _is_ambiguous(operation, held, request):
            operation = replace(operation, name=f"({source.resolved.element.name})")
        if self._gate.only_reads(
            str(operation), source.resolved.place if source and source.resolved else request.page
        ):
            return "read"
        evidence = Evidence(
            operation,
            _origin(source, cause, operation, request),
            carries=request.carries,
            file=bool(_FILE.search(request.body)) or bool(source and source.uploads),
            pages=any(_PAGING.search(name.rpartition(".")[2]) for name, _ in fields),
            document=request.transport == "document",
            leaves=request.transport == "document" and not is_same_page(held.what, request.page),
            beacon=request.transport == "beacon",
        )
        role = role_of(evidence)
        if self.exploring and self._may_store(role, evidence, source, fields):
            if str(operation) not in self._withheld:
                self._withheld.add(str(operation))
                entry = read_entry(held.what, operation, request.page, self._row_values)
                fix = f' If it only reads, add "{entry}" to the setting "read_endpoints".' * bool(entry)
                run.notify(f"{operation} was stopped while the form was tried, as it may save.{fix}")
            return False
        if role == "noise":
            # Nothing that only looks like analytics gets through in a dry run, or for a model.
            unsafe = operation.naming in (Naming.CHANGE, Naming.NOISE) or evidence.beacon
            return False if unsafe and (run.plan.dry_run or run.policy.rules.author == "model") else role
        if role == "refresh" and source:
            source.refresh = (held.what, str(operation))
        if role != "commit":
            return role
        assert source
        if run.plan.dry_run and not evidence.document and operation.naming is not Naming.CHANGE:
            self.last_stopped = read_entry(held.what, operation, request.page, self._row_values)
        async with self._deciding:
            return await self._commit(source, held, evidence, fields)

    def _may_store(self, role: Role, evidence: Evidence, source: Task | None, fields: list[Field]) -> bool:
        """Whether a request that would otherwise leave may keep what was typed."""
        operation, dry_run = evidence.operation, self._run.plan.dry_run
        if operation.naming in (Naming.READ, Naming.LISTING) and role == "read":
            return False
        if (role == "commit" and dry_run) or (operation.postback and role == "refresh"):
            return False
        if source and (_searches(source) or (source.options.commit is False and not dry_run)):
            return False
        # The page may be sending, as it is left, what an earlier try has typed.
        typed = {as_text(one.typed) for one in self.acted if one.typed is not None}
        return (
            role == "refresh" or evidence.carries or any(text in typed for _, text in fields if len(text) > 2)
        )

    @property
    def _row_values(self) -> set[str]:
        return set(self.acted[-1].row_texts) - {""}

    def _operation(self, held: Held, request: Outgoing, fields: list[Field]) -> Operation:
        if request.transport == "socket":
            return Operation(held.method, operation_of("GET", held.what).path)
        action, data = request.headers.get("soapaction", ""), self._row_values
        return operation_of(held.method, held.what, fields, page=request.page, soap_action=action, data=data)

    async def _cause(self, request: Outgoing) -> Cause:
        last = self.acted[-1]
        # A request with the row's values is the row's, even where a queue or a timer sends it.
        if request.carries and last.commit:
            return Cause("action", last.began)
        return await request.cause()

    def _source(self, cause: Cause, request: Outgoing) -> Task | None:
        """The task that caused a request; None for the page's background traffic."""
        last = self.acted[-1]
        if cause.kind in _LOADS or (cause.kind == "background" and request.carries):
            return last
        source = next((one for one in reversed(self.acted) if one.began <= cause.began), None)
        recent = source is last or (source is not None and last.began - source.began < _LONGEST_DELAY)
        return source if cause.kind == "action" and recent else last if request.carries else None

    async def _commit(self, source: Task, held: Held, evidence: Evidence, fields: list[Field]) -> Permission:
        operation, task = str(evidence.operation), self.acted[-1]
        if source.section != "steps":
            return await self._gate.outside_steps(source, evidence)
        commits = source.ledger.commits
        if commits.closed or source.ledger is not task.ledger:
            return self._after_its_row(source, operation)
        state = commits.state(task.position)
        if state and state.holds_key and state is not CommitState.INTENDED:
            return True
        if self._refusal:
            return False
        entered = [one for one in source.resolved.entered if one.kind != "search"] if source.resolved else []
        if found := contradictions(entered, fields):
            raise Contradicted(found)
        if state is None or not (task.commit or task.options.commit is False):
            picture = task.picture if evidence.document else None
            reason = "it submits a form" if evidence.document else f"it sends {held.method} {held.what}"
            if not await self._gate.to_send(task, reason, operation=operation, picture=picture):
                return "read"
        await self._gate.send(task, held.what, operation)
        self._run.history.writing.update(task.ledger.inputs)
        if task is source and task.commit:
            self._run.history.operations[task.step_id] = operation
        return True

    def _after_its_row(self, source: Task, operation: str) -> Permission:
        if source.position in source.ledger.sent:
            return "noise"
        line = source.ledger.row.line
        self._run.notify(f"Row {line} had ended when {source.label} sent {operation}, so that was stopped.")
        return False


def _origin(source: Task | None, cause: Cause, operation: Operation, request: Outgoing) -> Origin:
    if source is None or source.resolved is None:
        return Origin.BACKGROUND
    resolved, effect = source.resolved, source.action.effect
    if effect is Effect.TRIGGER and not source.commit and _signs_in(source, operation):
        return Origin.SIGN_IN
    # A page may go to the next view first and save afterwards, or hand the values on by a form of its own.
    hands_on = request.carries and (cause.kind == "route" or request.transport == "document")
    if (cause.kind in _LOADS and not hands_on) or effect not in (Effect.TRIGGER, Effect.INPUT):
        return Origin.BROWSING
    if effect is Effect.INPUT or _edits_a_field(source):
        return Origin.COMMIT if source.commit or resolved.clicks else Origin.FILL
    if source.action.verb == "download" and not source.named_commit:
        return Origin.BROWSING
    if source.commit:
        return Origin.COMMIT
    if says_search(resolved) or (resolved.form.search and request.carries):
        return Origin.BROWSING
    role = resolved.element.role if resolved.element else ""
    # A click in a field opens its suggestions, but Enter there may send anything.
    enters = source.action.verb == "press" and role == "textbox"
    only_searches = bool(resolved.entered) and all(one.kind == "search" for one in resolved.entered)
    if only_searches if enters else resolved.form.browses:
        return Origin.BROWSING
    return Origin.CHOICE if role in _CHOICES else Origin.OTHER


def _searches(task: Task) -> bool:
    resolved = task.resolved
    if resolved is None:
        return False
    only_searches = bool(resolved.entered) and all(one.kind == "search" for one in resolved.entered)
    return only_searches or resolved.form.search or says_search(resolved)


def _edits_a_field(task: Task) -> bool:
    """Picking an option, and the keys that move between fields, are parts of filling."""
    if isinstance(task.action, Press):
        return bool(_MOVING_KEYS.fullmatch(task.action.keys.strip()))
    return bool(task.resolved and task.resolved.element and task.resolved.element.role == "option")


def _signs_in(task: Task, operation: Operation) -> bool:
    assert task.resolved
    if says_sign_in(task.resolved):
        return True
    if not gives_credentials(
        task.resolved, lenient=task.section == "setup" or operation.naming is Naming.SIGN_IN
    ):
        return False
    # A name and a password also create a user, and then the name comes from the row.
    cells = set(task.row_texts)
    from_row = any(as_text(one.value) in cells for one in task.resolved.entered if one.kind == "text")
    named = operation.naming
    return task.section == "setup" or named is Naming.SIGN_IN or not (from_row or named is Naming.CHANGE)


def _is_ambiguous(operation: Operation, held: Held, request: Outgoing) -> bool:
    """Whether other controls may send the same operation to do something else."""
    shared = request.transport in ("document", "socket") or is_same_page(held.what, request.page)
    return shared and not operation.name
