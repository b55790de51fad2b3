"""How each kind of widget takes a value. A strategy gives what the field holds after it, or fails."""

import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from surehand.core.errors import Code, Failure, NotYet
from surehand.core.formats import Spelling, in_format
from surehand.core.spellings import COMMA, POINT, decimal_mark, number_readings, only_date, only_number
from surehand.core.times import as_clock
from surehand.core.values import as_flag, as_number, as_text, fold, same
from surehand.drivers.browser import calls
from surehand.drivers.browser.replies import Choice
from surehand.drivers.browser.session.found import Found
from surehand.drivers.browser.widgets.choices import several, the_one
from surehand.drivers.browser.widgets.code_boxes import boxes_of, fill_boxes
from surehand.drivers.browser.widgets.dates import fill_date, is_moment, native_text
from surehand.drivers.browser.widgets.dropdowns import fill_combo, take_suggestion
from surehand.drivers.browser.widgets.dual_lists import fill_dual
from surehand.drivers.browser.widgets.entry import Entry, Replaced
from surehand.drivers.browser.widgets.uploads import fill_by_chooser, fill_files

# The longest delay before a type-ahead asks for its suggestions, in milliseconds.
_DEBOUNCE = 1200
_MOST_SLIDER_STEPS = 1000


async def _text(entry: Entry) -> Any:
    if boxes := await boxes_of(entry):
        return await fill_boxes(boxes)
    try:
        return await _type_any(entry)
    except Failure as failure:
        if failure.code is Code.MISMATCH and not entry.action.format and is_moment(entry.action.value):
            # Nothing marks some date fields as such, until a click opens their calendar.
            facts = entry.found.facts | {"field": entry.field | {"readonly": True, "content": ""}}
            with suppress(Failure):
                return await fill_date(replace(entry, found=replace(entry.found, facts=facts)))
        raise


async def _type_any(entry: Entry) -> Any:
    *earlier, last = dict.fromkeys(_spellings(entry))
    if not earlier and isinstance(last.meaning, Decimal) and "." in last.text and not entry.action.format:
        return await _fraction(entry, last, last.meaning)
    for spelling in earlier:
        try:
            return await _type(entry, spelling)
        except Failure as failure:
            if failure.code is not Code.MISMATCH:
                raise
    return await _type(entry, last)


async def _fraction(entry: Entry, spelling: Spelling, number: Decimal) -> Any:
    """A mask that has a decimal comma says so only by dropping the point."""
    try:
        return await _type(entry, spelling)
    except Failure as failure:
        if failure.code is not Code.MISMATCH:
            raise
        shown = number_readings((await entry.found.call(calls.CONTENT, False))["content"])
        with_comma, digits = in_format(number, COMMA), Decimal(re.sub(r"[^\d-]", "", spelling.text))
        # A mask for whole numbers drops it too, and would take the comma of 1,234 for its own.
        if shown.get(",") != digits or (shown.get(".") == digits and only_number(with_comma.text) is None):
            raise
    return await _type(entry, with_comma)


def _spellings(entry: Entry) -> list[Spelling]:
    if entry.field["type"] != "number":
        return entry.spellings()
    # The browser's own number field holds a point in every language.
    number = only_number(entry.value, decimal_mark(entry.action.format or "") or ".")
    return [Spelling(as_text(entry.value)) if number is None else Spelling(as_text(number), number, POINT)]


async def _type(entry: Entry, spelling: Spelling) -> Any:
    field, found = entry.field, entry.found
    text = spelling.text.replace("\r\n", "\n").replace("\r", "\n")
    if "\n" in text.strip() and field["type"] not in ("", "textarea"):
        raise Failure(Code.MISMATCH, f"{found.called} takes one line, and the value has several.")
    text = text if field["type"] in ("", "textarea") else text.strip("\n")
    name = entry.name
    listens = text and not field["search"] and not found.facts["credential"] and field["widget"] == "text"
    patience = _DEBOUNCE if listens and not entry.surface.quiet_fields.includes(name, field) else 0
    for slowly in (False, True):
        began = time.time() * 1000
        try:
            typed = await entry.enter(text, patience, slowly=slowly)
        except NotYet:
            await entry.refuse_stray_text(began)
            raise
        content = typed["content"]
        verbatim = text and text == content and not (slowly or typed.get("offers") or typed.get("asked"))
        (entry.surface.verbatim_fields.add if verbatim else entry.surface.verbatim_fields.discard)(name)
        if patience:
            entry.surface.quiet_fields.note(name, text, answered=bool(typed.get("offers") or typed["asked"]))
        if typed.get("offers"):
            if choice := await take_suggestion(entry, text):
                content = await entry.leave(popups=True)
                # An option may put in only its code, or more than its name.
                if content.strip() and (same(text, content) or content.strip() in choice["label"]):
                    return content
                raise entry.mismatch(content)
            typed = await found.call(calls.CONTENT, False)
            if any(fold(text) in fold(one["label"]) for one in (await found.call(calls.OPTIONS))["options"]):
                entry.surface.fills.suggesting = found
            else:
                content = await entry.leave(popups=True)
        if typed.get("lacks"):
            await entry.leave(popups=True)
            raise Failure(
                Code.NOT_FOUND, f'{found.called} suggests no "{text}", and takes only what it suggests.'
            )
        if as_clock(text) is not None and as_clock(text) == as_clock(content):
            return content
        if text == content or (found.facts["credential"] != "password" and spelling.is_shown_by(content)):
            return content
        await entry.refuse_stray_text(began)
        if 0 < field["limit"] < len(text) or field["widget"] == "rich" or len(text) > 200:
            break
    raise entry.mismatch(content)


async def _rich(entry: Entry) -> Any:
    text = as_text(entry.value).replace("\r\n", "\n")
    await entry.start(typing=True)
    # An editor keeps a selection of its own, which only its keys move.
    await entry.press("ControlOrMeta+a")
    await entry.press("Backspace")
    if text:
        await entry.write(text)
    entry.found.refuse(await entry.found.tab.call(entry.found.frame, calls.DISARM))
    content = await entry.leave()
    if [line.split() for line in content.splitlines() if line.strip()] != [
        line.split() for line in text.splitlines() if line.strip()
    ]:
        raise entry.mismatch(content)
    return content


async def _native(entry: Entry) -> Any:
    text = native_text(entry.field["type"], only_date(entry.value, entry.action.format or "") or entry.value)
    content = (await entry.start_with(calls.START_AND, calls.SET_VALUE, text))["content"]
    if content.lower() != text.lower() and not same(text, content):
        raise entry.mismatch(content, text)
    return content


def chosen(found: Found, value: Any) -> list[Choice]:
    """The choices of a native list or a group that a value names. Raises `NotYet` while one is missing."""
    field = found.facts["field"]
    choices = field["choices"]
    texts = (
        several(value, choices) if field["multiple"] else [as_text(value)] if as_text(value).strip() else []
    )
    if not texts and field["widget"] == "select" and not field["multiple"]:
        return [choice for choice in choices if choice["value"] == ""][:1]
    return [the_one(found.called, text, choices) for text in texts]


async def _select(entry: Entry) -> Any:
    wanted = chosen(entry.found, entry.value)
    indexes = [entry.field["choices"].index(choice) for choice in wanted]
    labels = [choice["label"] for choice in wanted]
    content = (await entry.start_with(calls.START_AND, calls.SELECT, indexes, labels))["content"]
    if sorted(content) != sorted(choice["label"] for choice in wanted if choice["value"] != ""):
        raise entry.mismatch(content)
    return content


async def _group(entry: Entry) -> Any:
    wanted = chosen(entry.found, entry.value)
    await entry.start()
    for choice in entry.field["choices"]:
        if choice["checked"] != (choice in wanted) and (choice in wanted or entry.field["multiple"]):
            await entry.click(choice["node"])
            # A kit works out the next choice from the last one that it has drawn.
            await entry.settle()
    content = await entry.leave()
    if sorted(content) != sorted(choice["label"] for choice in wanted):
        raise entry.mismatch(content)
    return content


async def _check(entry: Entry) -> Any:
    wanted = as_flag(entry.value)
    if wanted is None:
        raise Failure(Code.BAD_VALUE, f'{entry.found.called} takes yes or no, not "{as_text(entry.value)}".')
    await entry.start()
    if entry.field["content"] != wanted:
        await entry.click()
        # A switch may move only once its request has been answered.
        await entry.found.tab.call(entry.found.frame, calls.SETTLE, 20, entry.deadline.left * 1000)
    content = await entry.leave()
    if content != wanted:
        raise entry.mismatch("yes" if content else "no", "yes" if wanted else "no")
    return content


async def _slider(entry: Entry) -> Any:
    wanted, held = as_number(entry.value), as_number(entry.field["content"])
    if wanted is None or held is None:
        raise Failure(Code.BAD_VALUE, f'{entry.found.called} takes a number, not "{as_text(entry.value)}".')
    await entry.start(typing=True)
    rising = wanted > held
    for _ in range(_MOST_SLIDER_STEPS):
        if held is None or held == wanted or (held < wanted) != rising:
            break
        await entry.press("ArrowRight" if rising else "ArrowLeft")
        before, held = held, as_number((await entry.found.call(calls.CONTENT, False))["content"])
        if held == before:
            break
    content = await entry.leave()
    if as_number(content) != wanted:
        raise entry.mismatch(content)
    return content


async def _cell(entry: Entry) -> Any:
    """A grid's cell shows a field only while it is being edited."""
    found = entry.found
    await entry.start()
    await entry.click(count=2)
    await found.tab.call(found.frame, calls.SETTLE, 100, 500)
    editor = (await found.call(calls.EDITOR)).get("found")
    if not editor:
        raise Failure(Code.NOT_ACTIONABLE, f"The cell {found.called} cannot be edited.")
    editor["field"]["search"] = True
    inner = replace(entry, found=replace(found, facts=editor))
    await fill_field(inner)
    if (await found.call(calls.EDITOR)).get("found"):
        await found.call(calls.HOLD_SUBMIT)
        await entry.press("Enter")
    await found.tab.call(found.frame, calls.SETTLE, 100, entry.deadline.left * 1000)
    content = await entry.leave()
    meant = _spellings(inner) if editor["field"]["widget"] == "text" else [Spelling(as_text(entry.value))]
    if not any(one.is_shown_by(content) for one in meant):
        raise entry.mismatch(content)
    return content


async def fill_field(entry: Entry) -> tuple[Found, Any]:
    """Gives the element that shows the value in the end, and what it shows."""
    try:
        return entry.found, await STRATEGIES[entry.field["widget"]](entry)
    except Replaced as replaced:
        inner = replace(entry, found=replace(entry.found, facts=replaced.editor))
    try:
        held = await STRATEGIES[inner.field["widget"]](inner)
    except Replaced:
        raise NotYet(Code.NOT_ACTIONABLE, f"{entry.found.called} keeps changing.") from None
    await entry.found.tab.call(entry.found.frame, calls.SETTLE, 20, entry.deadline.left * 1000)
    shown = await entry.found.tab.call(entry.found.frame, calls.CONTENT_IN_VIEW, entry.found.node)
    if shown is None:
        return inner.found, held
    numbers = number_readings(shown).values()
    if (held and not shown) or (numbers and as_number(held) not in (None, *numbers)):
        raise entry.mismatch(shown)
    return entry.found, shown


async def _picker(entry: Entry) -> Any:
    return await (fill_date if is_moment(entry.value) else fill_combo)(entry)


STRATEGIES: dict[str, Callable[[Entry], Awaitable[Any]]] = {
    "text": _text,
    "rich": _rich,
    "native": _native,
    "date": fill_date,
    "select": _select,
    "combo": fill_combo,
    "picker": _picker,
    "group": _group,
    "check": _check,
    "dual": fill_dual,
    "file": fill_files,
    "uploader": fill_by_chooser,
    "slider": _slider,
    "cell": _cell,
}
