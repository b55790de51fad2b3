"""Whether a text is another spelling of an entered value, or plainly another value."""

import html
import re
from bisect import bisect_left
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Literal

from surehand.core.driver import Entered
from surehand.core.labels import letters
from surehand.core.secret import revealed
from surehand.core.spellings import date_readings, number_readings
from surehand.core.values import as_text, readings

Difference = Literal["empty", "cut short", "another number", "another date"]

# Cents, thousandths, percentages, and hours as minutes or seconds.
_UNITS = [Decimal(factor) for factor in ("100", "1000", "10000", "1000000", "0.01", "60", "3600")]
_ZONE = re.compile(r"(?<=\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$")
_EPOCH = re.compile(r"(?:/Date\()?(-?\d{8,10}?)(?:\d{3})?(?:[+-]\d{4})?(?:\)/)?")
_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]\d\d?)?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_MARKDOWN_ADDRESS = re.compile(r"!\[[^\]]*\]\([^)]*\)|(?<=\])\([^)]*\)")
_FARTHEST_ZONES = timedelta(hours=26)
# A year this far off is counted in another calendar, such as the Thai or the Persian.
_OTHER_CALENDARS = range(500, 700)
_LONGEST_NUMBER_OR_DATE = 60


def without_markup(text: str) -> str:
    return html.unescape(_TAG.sub(" ", text))


def numbers_in(text: str) -> set[Decimal]:
    """Every number that the whole of a text can mean."""
    if len(text := text.strip()) > _LONGEST_NUMBER_OR_DATE:
        return set()
    plain = {Decimal(text)} if _PLAIN_NUMBER.fullmatch(text) else set()
    return plain | set(number_readings(text).values())


def moments_in(text: str) -> list[datetime]:
    """Every moment that the whole of a text can mean, without its time zone."""
    return readings(_ZONE.sub(r"\1", text.strip())) if len(text) <= _LONGEST_NUMBER_OR_DATE else []


class ExpectedValue:
    """An entered value, with everything that it can mean."""

    def __init__(self, entered: Entered) -> None:
        self.entered = entered
        self.text = as_text(revealed(entered.value)).strip()
        # As the flow gave it, and as the field showed it.
        self.texts = [one for one in dict.fromkeys([self.text, entered.shown.strip()]) if one]
        self.letters = [one for one in dict.fromkeys(map(letters, self.texts)) if one]

    @cached_property
    def numbers(self) -> set[Decimal]:
        """Empty for a code with leading zeros, and where the field showed more than a number."""
        if self.entered.kind not in ("text", "number") or not re.search(r"\d", self.entered.shown):
            return set()
        if self.entered.kind == "text" and len(letters(re.sub(r"\d", "", self.entered.shown))) > 3:
            return set()
        return set(number_readings(self.text).values())

    @cached_property
    def moments(self) -> list[datetime]:
        return date_readings(self.text) if self.entered.kind in ("text", "date") else []

    @cached_property
    def rendered(self) -> str:
        """The letters that are left of it once it is drawn as Markdown or HTML."""
        return letters(without_markup(_MARKDOWN_ADDRESS.sub("", self.text)))

    def is_spelled(self, text: str) -> bool:
        """Whether the text is this value, in any spelling."""
        if text.strip() in self.texts:
            return True
        if self.moments and (found := moments_in(text) or _from_epoch(text)):
            return any(_same_moment(one, other) for one in self.moments for other in found)
        if self.numbers and (numbers := numbers_in(text)):
            return any(_same_number(one, other) for one in self.numbers for other in numbers)
        return letters(text) in self.letters

    def is_in_other_units(self, text: str) -> bool:
        found = numbers_in(text)
        return any(
            _same_number(one * unit, other) for one in self.numbers for unit in _UNITS for other in found
        )

    def difference(self, text: str) -> Difference | None:
        """How a text plainly differs from this value. None where it agrees, and where that is not plain."""
        if self.is_spelled(text):
            return None
        if not text.strip():
            return "empty" if self.letters and self.numbers != {0} else None
        if self.moments:
            years = [abs(one.year - self.moments[0].year) for one in moments_in(text)]
            return "another date" if years and years[0] not in _OTHER_CALENDARS else None
        if self.numbers:
            return "another number" if numbers_in(text) else None
        return "cut short" if self.lost_end(text) else None

    def lost_end(self, text: str) -> str:
        """The letters that are missing, where a text is only the start of this value."""
        start = letters(text)
        whole = [letters(self.text), *self.letters]
        if not start or not all(one.startswith(start) and one != start for one in whole):
            return ""
        kept = bisect_left(range(len(self.text)), len(start), key=lambda at: len(letters(self.text[:at])))
        rest = self.text[kept:]
        # "12 kg" is still 12, and "A7 - Bolts" still A7.
        if re.match(r"\s+[-–—|]\s|\s*[(\[:（]", rest) or (numbers_in(text) and not re.search(r"\d", rest)):
            return ""
        return letters(rest)


def _same_number(one: Decimal, other: Decimal) -> bool:
    # A fraction that has been through a binary float is off in its last digits.
    return one == other or (other != other.to_integral() and abs(one - other) <= abs(one) * Decimal("1e-12"))


def _same_moment(entered: datetime, other: datetime) -> bool:
    apart = abs(entered - other.replace(second=entered.second))
    in_another_zone = apart <= _FARTHEST_ZONES and not apart % timedelta(minutes=15)
    whole_day, other_whole_day = (one.time() == datetime.min.time() for one in (entered, other))
    if whole_day and other_whole_day:
        return entered == other
    if whole_day:
        # An application may add any time of that day, and then move it to another zone.
        return -timedelta(hours=14) <= other - entered < timedelta(hours=36)
    return in_another_zone or (other_whole_day and entered.date() == other.date())


def _from_epoch(text: str) -> list[datetime]:
    if not _EPOCH.fullmatch(text) or not (digits := re.search(r"-?\d+", text)):
        return []
    count = int(digits[0])
    # Eight digits may be a date without its dashes, which `letters` compares.
    seconds = [count / 1000, *([count] if abs(count) < 10**10 else [])] if len(digits[0]) > 8 else []
    return [datetime(1970, 1, 1) + timedelta(seconds=one) for one in seconds]
