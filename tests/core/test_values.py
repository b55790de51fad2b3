from datetime import date, datetime
from decimal import Decimal

import pytest

from surehand.core.errors import Failure
from surehand.core.values import BadCell, as_flag, as_moment, as_text, same


@pytest.mark.parametrize(
    ("wanted", "shown"),
    [
        ("13800138000", "138 0013 8000"),
        ("5551234567", "(555) 123-4567"),
        (Decimal(1200), "1,200.00"),
        (Decimal("1234.5"), "1.234,50 €"),
        ("99", "¥99.00"),
        (date(2026, 5, 12), "2026年5月12日"),
        (date(2026, 5, 12), "05/12/2026"),
        (date(2026, 5, 12), "May 12, 2026"),
        ("two\r\nlines", "two\nlines"),
    ],
)
def test_presentation_is_no_mismatch(wanted, shown):
    assert same(wanted, shown)


@pytest.mark.parametrize(
    ("wanted", "shown"),
    [
        ("13800138000", "13800"),
        ("00420", "420"),
        ("-5", "5"),
        ("1.5", "15"),
        ("1200", "1.200"),
        ("12.345", "12.35"),
        ("A-1", "A1"),
        ("Ann Lee", "AnnLee"),
        ("ann", "ANN"),
        ("110101199003077777", "110101199003077000"),
        (date(2026, 5, 12), "2026-12-05"),
        (datetime(2026, 5, 12, 9, 30), "2026-05-12"),
        ("王芳", ""),
    ],
)
def test_lost_or_changed_content_is(wanted, shown):
    assert not same(wanted, shown)


@pytest.mark.parametrize(
    ("value", "text"), [(77.0, "77"), (0.1 + 0.2, "0.3"), (1e-7, "0.0000001"), (None, "")]
)
def test_a_number_is_typed_as_a_person_would(value, text):
    assert as_text(value) == text


def test_a_bad_cell_cannot_be_typed():
    with pytest.raises(Failure, match="B7"):
        as_text(BadCell("Cell B7 holds the error #N/A."))


def test_yes_and_no_in_the_ways_that_sheets_say_them():
    assert {as_flag(word) for word in ("Yes", "TRUE", 1, "是", " ✓ ", True)} == {True}
    assert {as_flag(word) for word in ("no", "False", 0, "否", "")} == {False}
    assert {as_flag(word) for word in ("maybe", 2)} == {None}


@pytest.mark.parametrize(
    "text", ["2026/5/13", "2026年5月13日", "２０２６-05-13", "13.05.2026", "5/13/2026", "13 May 2026"]
)
def test_one_day_in_many_spellings(text):
    assert as_moment(text) == datetime(2026, 5, 13)


@pytest.mark.parametrize(
    ("text", "said"),
    [("03/04/2026", "day-first or month-first"), ("2026-02-30", "not a date"), ("May 2026", "not a date")],
)
def test_a_date_is_never_guessed(text, said):
    with pytest.raises(Failure, match=said):
        as_moment(text)
