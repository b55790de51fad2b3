"""The filters that templates have beyond Jinja's own."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from urllib.parse import quote, urlencode

from dateutil.relativedelta import relativedelta

from surehand.core.errors import Code, Failure, listed
from surehand.core.values import as_flag, as_moment, as_number, as_text, fold

_NO_DEFAULT = object()


def _day(value: object) -> date:
    moment = as_moment(value)
    return moment if isinstance(value, datetime) or moment.time() != time() else moment.date()


def to_date(value: object, pattern: str | None = None) -> date | str:
    """The value as a date, or as text in a `strftime` pattern such as `%d/%m/%Y`."""
    if pattern is None:
        return as_moment(value).date()
    moment = as_moment(value)
    # Directive by directive: Windows has no `%-d`, and its strftime can refuse Chinese text.
    return re.sub(r"%(-?)(.)", lambda found: _directive(moment, found[2], bare=bool(found[1])), pattern)


def _directive(moment: datetime, letter: str, *, bare: bool) -> str:
    text = moment.strftime(f"%{letter}")
    return (text.lstrip("0") or "0") if bare else text


def add_days(value: object, days: object) -> date:
    """The date this many days later, or earlier."""
    return _day(value) + relativedelta(days=int(decimal(days)))


def add_months(value: object, months: object) -> date:
    """The date this many months later, or earlier; the 31st becomes a shorter month's last day."""
    return _day(value) + relativedelta(months=int(decimal(months)))


def month_start(value: object) -> date:
    """The first day of the date's month."""
    return as_moment(value).date().replace(day=1)


def month_end(value: object) -> date:
    """The last day of the date's month."""
    return as_moment(value).date() + relativedelta(day=31)


def decimal(value: object) -> Decimal:
    """The value as an exact number; `1,200.50` and `¥99` are read too."""
    number = as_number(re.sub(r"^0+(?=\d)", "", as_text(value).strip()))
    if number is None:
        raise Failure(Code.BAD_VALUE, f'"{as_text(value)}" is not a number.')
    return number


def round_half_up(value: object, places: int = 0) -> Decimal:
    """The number to this many places, with a half rounded up."""
    return decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def flag(value: object) -> bool:
    """Whether the value says yes: yes/no, true/false, 1/0, 是/否."""
    meaning = as_flag(value)
    if meaning is None:
        raise Failure(Code.BAD_VALUE, f'"{as_text(value)}" is neither yes nor no.')
    return meaning


def lookup(
    value: object,
    table: Mapping[Any, Any] | Iterable[Mapping[str, Any]],
    by: str | None = None,
    give: str | None = None,
    default: Any = _NO_DEFAULT,
) -> Any:
    """The value's entry in a map, or in rows: `lookup(rows, 'Code', 'Name')`. `default=` covers a miss."""
    if isinstance(table, Mapping):
        entries = list(table.items())
    elif by is None:
        raise Failure(Code.BAD_VALUE, "A lookup in rows needs the column to search.")
    else:
        entries = [(row[by], row[give] if give else row) for row in table]
    wanted = fold(as_text(value))
    found = [entry for key, entry in entries if fold(as_text(key)) == wanted]
    if any(entry != found[0] for entry in found):
        raise Failure(Code.AMBIGUOUS, f'"{as_text(value)}" is in the lookup table {len(found)} times.')
    if not found and default is _NO_DEFAULT:
        keys = listed(key for key, _ in entries)
        raise Failure(Code.BAD_VALUE, f'"{as_text(value)}" is not in the lookup table, which has {keys}.')
    return found[0] if found else default


def url_encode(value: object) -> str:
    """The value made safe as a part of an address; a map becomes a query."""
    if isinstance(value, Mapping):
        return urlencode({key: as_text(item) for key, item in value.items()})
    return quote(as_text(value), safe="")


FILTERS: dict[str, Callable[..., Any]] = {
    "date": to_date,
    "add_days": add_days,
    "add_months": add_months,
    "month_start": month_start,
    "month_end": month_end,
    "decimal": decimal,
    "round": round_half_up,
    "flag": flag,
    "lookup": lookup,
    "urlencode": url_encode,
}
