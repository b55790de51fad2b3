"""Telling how an application presents a value from a change to it."""

import re
import unicodedata
from datetime import datetime
from decimal import Decimal
from typing import Literal

from surehand.core.labels import letters
from surehand.core.shown_record import Value
from surehand.core.spellings import language_month_names
from surehand.proof.comparison import (
    Difference,
    ExpectedValue,
    moments_in,
    numbers_in,
)

# "unclear" may be presentation, as "2 days ago" is. "other" is neither it nor plainly changed.
Reading = Literal["same", "unclear", "other"] | Difference

_ELLIPSIS = re.compile(r"…|\.\.\.")
# As in "2027-03-04 (in 2 days)".
_REMARK = re.compile(r"(?<=\S) ?[(（][^()]*[)）]$")
_NUMBER_WITH_UNIT = re.compile(r"([^\d]{0,6}?)(\d(?:[\d.,'’\s]*\d)?)(\D{0,12})")
_CURRENCY_CODE = re.compile(r"[A-Z]{3}|[元円]|")
_MINUS = "-−("


def reading(expected: ExpectedValue, shown: Value) -> Reading:
    """What a shown value is, held against what was entered."""
    text, kind = shown.text.strip(), expected.entered.kind
    text = _REMARK.sub("", text) if expected.moments else text
    if kind == "flag":
        return "unclear" if not shown.editable else "same" if text == expected.entered.shown else "other"
    if is_shown(expected, text):
        return "same"
    if not letters(text):
        return "empty" if expected.difference("") else "unclear"
    if kind == "choice":
        is_longer_name = any(one in letters(text) or letters(text) in one for one in expected.letters)
        return "same" if is_longer_name and _shares_words(expected, text) else "other"
    if expected.moments:
        return expected.difference(text) or "unclear"
    if expected.numbers:
        return _number_reading(expected, text, editable=shown.editable)
    return _text_reading(expected, text, editable=shown.editable)


def is_shown(expected: ExpectedValue, text: str) -> bool:
    """Whether the whole of a text is the value, however it is presented."""
    if expected.is_spelled(text):
        return True
    if expected.moments:
        return any(_is_written_out(one, text, expected.entered.language) for one in expected.moments)
    if expected.numbers:
        numbers, unit = _number_and_unit(text)
        return bool(
            expected.numbers & ({*numbers, *(one / 100 for one in numbers)} if "%" in unit else numbers)
        )
    return bool(expected.rendered) and letters(text) == expected.rendered


def is_derived(expected: ExpectedValue, shown: Value, difference: Reading) -> bool:
    """Whether a differing value was plainly made from the entered one, and so is no other record's."""
    if difference == "another date":
        swapped = {(one.year, one.day, one.month) for one in moments_in(shown.text)}
        return any((one.year, one.month, one.day) in swapped for one in expected.moments)
    if difference == "another number":
        digits = re.sub(r"\D", "", expected.text).strip("0")
        return len(digits) > 2 and digits == re.sub(r"\D", "", shown.text).strip("0")
    return difference == "cut short" and len(letters(shown.text).encode()) >= 5


def _shares_words(expected: ExpectedValue, text: str) -> bool:
    """ "Net 3" is no name for "Net 30"; scripts without spaces have no edges to go by."""
    if not text.isascii() and " " not in text:
        return True
    shown = set(map(letters, re.findall(r"\w+", text)))
    entered = [set(map(letters, re.findall(r"\w+", one))) for one in expected.texts]
    return any(one <= shown or shown <= one for one in entered if one)


def _text_reading(expected: ExpectedValue, text: str, *, editable: bool) -> Reading:
    start, *after = _ELLIPSIS.split(text)
    if after and letters(start) and any(one.startswith(letters(start)) for one in expected.letters):
        return "unclear"
    if expected.lost_end(text):
        first_line = expected.text.splitlines()[0]
        return "unclear" if not editable and letters(text) == letters(first_line) else "cut short"
    # "C7" may be shown as "C7 Harbour Works", or the other way round.
    return (
        "unclear"
        if any(one in letters(text) or letters(text) in one for one in expected.letters)
        else "other"
    )


def _number_and_unit(text: str) -> tuple[set[Decimal], str]:
    if not (found := _NUMBER_WITH_UNIT.fullmatch(text.strip())) or len(text) > 60:
        return set(), ""
    before, digits, after = found.groups()
    sign = -1 if {*_MINUS} & {*before} or after.strip() == "-" else 1
    unit = [one for one in before + after if one not in f"{_MINUS})+" and unicodedata.category(one) != "Sc"]
    return {sign * one for one in numbers_in(digits)}, "".join(unit).strip()


def _number_reading(expected: ExpectedValue, text: str, *, editable: bool) -> Reading:
    numbers, unit = _number_and_unit(text)
    # "1.2k" and "90 min" are in units that may make them the same.
    if not numbers or not _CURRENCY_CODE.fullmatch(unit):
        return "unclear"
    # An amount may be rounded for display, which shows neither that it is whole nor that it is not.
    is_formatted = not editable and not text.isdigit()
    if is_formatted and any(_is_rounded(one, other) for one in expected.numbers for other in numbers):
        return "other"
    return "another number"


def _is_rounded(entered: Decimal, shown: Decimal) -> bool:
    """Also where only the sign differs, as it does for a payment in a ledger."""
    return abs(abs(entered) - abs(shown)) <= Decimal("0.5").scaleb(int(shown.as_tuple().exponent))


def _is_written_out(moment: datetime, text: str, language: str) -> bool:
    """Whether a text is this day with a short year, or with its month's name in the page's language."""
    if len(text) > 40 or moments_in(text):
        return False
    parts = sorted(int(part) for part in re.findall(r"\d+", re.sub(r"\d+:\d\d(:\d\d)?", "", text)))
    if parts == sorted([moment.year % 100, moment.month, moment.day]):
        return True
    words = set(map(letters, re.findall(r"[^\W\d]+", text)))
    return parts == [moment.day, moment.year] and any(
        letters(name) in words for name in language_month_names(language, moment.month)
    )
