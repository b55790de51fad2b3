"""Fields for a date, a time or a range of dates: typed where that works, and else set in their picker."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from surehand.core.errors import Code, NotYet
from surehand.core.formats import Spelling
from surehand.core.spellings import date_readings, only_date, spell_date
from surehand.core.times import as_clock, range_ends
from surehand.core.values import as_moment, as_text, readings
from surehand.drivers.browser import calls
from surehand.drivers.browser.widgets.entry import Entry
from surehand.drivers.browser.widgets.pickers import confirm, pick_day, set_clock

_SAY_FORMAT = "If it wants the date in another way, say how, as in `format: DD/MM/YYYY`."
_NATIVE = {"date": "%Y-%m-%d", "month": "%Y-%m", "week": "%G-W%V", "datetime-local": "%Y-%m-%dT%H:%M"}


def native_text(kind: str, value: Any) -> str:
    """A value as a native input of this type takes it."""
    text = as_text(value).strip()
    if kind == "time":
        clock = as_clock(value.time() if isinstance(value, datetime) else value)
        return text if clock is None else as_text(clock)
    if kind not in _NATIVE or not text or (kind in ("month", "week") and not readings(text)):
        return text
    moment = as_moment(value)
    return moment.strftime(_NATIVE[kind]) + (
        f":{moment.second:02}" if moment.second and "T" in _NATIVE[kind] else ""
    )


def is_moment(value: Any) -> bool:
    """Whether a value is a date, a time of day or a range of dates."""
    return bool(date_readings(value) or range_ends(value)) or as_clock(value) is not None


def _spellings(entry: Entry) -> list[Spelling]:
    pattern = entry.field["pattern"]
    if entry.action.format or not pattern or not (moment := only_date(entry.value)):
        return entry.spellings(dated=True)
    return [Spelling(spell_date(moment, pattern), moment, pattern)]


async def fill_date(entry: Entry) -> Any:
    if ends := range_ends(entry.value):
        return await _fill_range(entry, ends)
    if (clock := as_clock(entry.value)) is not None:
        return await _fill_time(entry, clock)
    field, spellings = entry.field, _spellings(entry)
    first, content = spellings[0], field["content"]
    moment = first.meaning if isinstance(first.meaning, datetime) else None
    # With no format to go by, a field that shows 03/04 may hold either day.
    if first.is_shown_by(content) and (only_date(content, first.format) or not date_readings(content)):
        await entry.start()
        return content
    if moment and field.get("picker") and not field["readonly"] and not entry.action.format:
        # The page spells a day from the browser's own picker itself, so no format has to be known.
        picked = await entry.start_with(calls.START_AND, calls.PICK_DATE, moment.isoformat())
        if picked["content"] != content and moment in date_readings(picked["content"]):
            return picked["content"]
    for spelling in dict.fromkeys(spellings if not field["readonly"] else ()):
        await _type(entry, spelling.text)
        if spelling.is_shown_by(content := await _finish(entry)):
            return content
    if moment and first.is_shown_by(content := await _pick(entry, [moment], moment.time())):
        return content
    raise entry.mismatch(content, first.text, fix=_SAY_FORMAT if moment else "")


async def _type(entry: Entry, text: str) -> None:
    await entry.start(typing=True)
    await entry.write(text, keys=entry.field["keyed"])
    entry.found.refuse(await entry.found.tab.call(entry.found.frame, calls.DISARM))


async def _finish(entry: Entry) -> Any:
    """What the field holds in the end. Text that its picker refuses may stay in it for a while."""
    taken = await confirm(entry)
    content = await entry.leave(popups=True)
    if parent := entry.found.frame.parent_frame:
        await entry.found.tab.call(parent, calls.CLOSE_CALENDAR_OVER_PAGE)
    # A mark that was there before the fill may be an old one, which only submitting clears.
    if taken and not entry.field["invalid"]:
        with suppress(NotYet):
            taken = not (await entry.found.call(calls.CONTENT, False)).get("invalid")
    return content if taken or entry.blank else ""


async def _pick(entry: Entry, days: Sequence[date], clock: time | None = None) -> Any:
    await entry.start()
    await entry.click()
    opened = all([await pick_day(entry, day) for day in days])
    if opened and clock is not None:
        opened = await set_clock(entry, clock, patient=not days) or bool(days)
    content = await _finish(entry)
    if not opened and entry.field["readonly"]:
        raise NotYet(Code.NOT_ACTIONABLE, f"{entry.found.called} is read-only, and opened no calendar.")
    return content


async def _fill_time(entry: Entry, clock: time) -> Any:
    texts = [as_text(entry.value), as_text(clock), clock.isoformat("seconds")]
    for text in dict.fromkeys(() if entry.field["readonly"] else texts):
        await _type(entry, text)
        if as_clock(content := await _finish(entry)) == clock:
            return content
    if as_clock(content := await _pick(entry, [], clock)) != clock:
        raise entry.mismatch(content)
    return content


async def _fill_range(entry: Entry, ends: Sequence[Any]) -> Any:
    """A range is one text, or has a box for each end."""
    last = (await entry.found.call(calls.RANGE_END)).get("found")
    boxes = [entry, replace(entry, found=replace(entry.found, facts=last))] if last else []
    parts = [replace(entry, action=entry.action.model_copy(update={"value": end})) for end in ends]

    async def texts(content: Any) -> list[str]:
        if boxes:
            return [(await box.found.call(calls.CONTENT, False))["content"] for box in boxes]
        return range_ends(content)

    if not boxes and not entry.field["readonly"] and isinstance(entry.value, str):
        await _type(entry, entry.value)
        if await texts(content := await _finish(entry)) == ends:
            return content
    spellings = [_spellings(part)[0] for part in parts]

    def holds(shown: list[str]) -> bool:
        return len(shown) == 2 and all(map(Spelling.is_shown_by, spellings, shown))

    if boxes and not entry.field["readonly"]:
        for box, spelling in zip(boxes, spellings, strict=True):
            await _type(box, spelling.text)
            await box.press("Tab")
            await box.settle()
        await _finish(boxes[-1])
        if holds(shown := await texts("")):
            return shown[0]
    content = await _pick(entry, [as_moment(one.meaning or one.text) for one in spellings])
    if not holds(shown := await texts(content)):
        raise entry.mismatch(shown or content)
    return content
