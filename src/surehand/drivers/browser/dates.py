"""Date fields: typed in the field's own format where that works, and else picked from the calendar."""

import re
from datetime import date, datetime, time
from typing import Any

from surehand.core.errors import Code, Failure, NotYet
from surehand.core.values import as_moment, as_text, readings, same
from surehand.drivers.browser.entry import Entry

_PARTS = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}
_NATIVE = {"date": "%Y-%m-%d", "month": "%Y-%m", "week": "%G-W%V", "datetime-local": "%Y-%m-%dT%H:%M"}
_FOR_A_CALENDAR = 1.0


def native_text(kind: str, value: Any) -> str:
    """A value as a native input of this type takes it."""
    text = as_text(value).strip()
    if kind == "time":
        return re.sub(r"^(?=\d:)", "0", as_text(value.time() if isinstance(value, datetime) else text))
    if kind not in _NATIVE or not text or (kind in ("month", "week") and not readings(text)):
        return text
    moment = as_moment(value)
    return moment.strftime(_NATIVE[kind]) + (
        f":{moment.second:02}" if moment.second and "T" in _NATIVE[kind] else ""
    )


def in_pattern(moment: datetime, pattern: str) -> str:
    def part(found: re.Match[str]) -> str:
        short = {"M": moment.month, "D": moment.day}
        return str(short[found[0]]) if found[0] in short else moment.strftime(_PARTS[found[0]])

    if not pattern:
        return as_text(moment if moment.time() != time() else moment.date())
    clock = f" {as_text(moment.time())}" if moment.time() != time() and "HH" not in pattern else ""
    return re.sub("YYYY|MM?|DD?|HH|mm|ss", part, pattern) + clock


async def fill_date(entry: Entry) -> Any:
    field, value = entry.field, entry.value
    is_date = isinstance(value, date) or bool(readings(as_text(value)))
    moment = as_moment(value) if is_date else None
    text = in_pattern(moment, field["pattern"]) if moment else as_text(value)

    def holds(content: str) -> bool:
        # Where the field states its order, 03/04 must be in that order.
        return content.strip() == text or (
            not (field["pattern"] and len(readings(content)) > 1) and same(moment or text, content)
        )

    content = field["content"]
    await entry.start(typing=not field["readonly"] and not holds(content))
    if not field["readonly"] and not holds(content):
        await entry.write(text, keys=field["keyed"])
        entry.found.refuse(await entry.found.tab.call(entry.found.frame, "disarm"))
        content = await entry.leave(popups=True)
    if not holds(content) and moment:
        await entry.start()
        picked = await _pick(entry, moment)
        content = await entry.leave(popups=True)
        if not picked and field["readonly"]:
            raise NotYet(Code.NOT_ACTIONABLE, f"{entry.found.called} is read-only, and opened no calendar.")
    if not holds(content):
        raise entry.mismatch(content, text)
    return content


async def _pick(entry: Entry, day: date) -> bool:
    """Clicks through the calendar to a day. Says whether there was a calendar."""
    found = entry.found
    await entry.click()
    give_up, turned_from = entry.deadline.elapsed + _FOR_A_CALENDAR, None
    while entry.deadline.elapsed < give_up:
        step = await found.call("calendar", day.year, day.month, day.day)
        if step.get("moving") and entry.deadline.left:
            give_up = entry.deadline.elapsed + _FOR_A_CALENDAR
        if "node" not in step or step["at"] == turned_from:
            await entry.surface.next_change(0.03)
            continue
        if step["disabled"]:
            await entry.leave(popups=True)
            raise Failure(
                Code.NOT_ACTIONABLE, f"The calendar of {found.called} does not offer {day:%Y-%m-%d}."
            )
        try:
            await entry.click(step["node"])
        except NotYet:
            await entry.surface.next_change(0.03)
            continue
        if step.get("last"):
            await found.tab.call(found.frame, "calm", 20, 200)
            if confirm := (await found.call("calendar", day.year, day.month, day.day)).get("confirm"):
                await entry.click(confirm)
            return True
        # A birthday is many months away, and each one that turns is progress.
        entry.deadline.allow(_FOR_A_CALENDAR * 2)
        give_up, turned_from = entry.deadline.elapsed + _FOR_A_CALENDAR, step["at"]
    return turned_from is not None
