from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl

READ = {"read_rows": "sales.csv", "save_as": "sales"}


def summary(done, text, **options):
    Path("sales.csv").write_text(text, "utf-8")
    return done(READ, {"summarize": "{{ sales }}", "save_as": "out", **options})["out"]


def test_groups_are_totalled_exactly_into_a_sheet(done):
    Path("sales.csv").write_text('Region,Sum\n华东,0.1\nWest,"¥1,000.05"\n华东,0.2\nwest ,\n,7\n', "utf-8")
    step = {
        "summarize": "{{ sales }}",
        "by": "Region",
        "count": "n",
        "sum": "Sum",
        "total": "All",
        "id": "out",
    }
    outputs = done(READ, step, {"write_rows": "book.xlsx", "rows": "{{ out }}"})
    assert outputs["out"][0]["Sum"] == Decimal("0.3")
    assert list(openpyxl.load_workbook("book.xlsx").active.values) == [
        ("Region", "n", "Sum"),
        ("华东", 2, 0.3),
        ("West", 2, 1000.05),
        (None, 1, 7),
        ("All", 5, 1007.35),
    ]


def test_the_other_measures(done):
    text = "A,B,n,Day\nx,1,9,2026-01-05\nx,1,10,2026-03-01\nx,2,1,2026-02-01\n"
    first, _ = summary(done, text, by=["A", "B"], average="n", min="Day", max="n")
    assert first == {
        "A": "x",
        "B": "1",
        "Average n": Decimal("9.5"),
        "Min Day": date(2026, 1, 5),
        "Max n": 10,
    }


def test_the_sheets_own_totals_are_not_counted_but_a_customer_called_total_is(done):
    text = "Name,Sum\na,1\nb,2\n小计,3\nTotal,50\nc,4\nSubtotal,54\nGrand total,57\n"
    assert summary(done, text, count="n", sum="Sum") == [{"n": 4, "Sum": 57}]


def test_what_is_no_number_is_never_counted_as_zero(refused):
    for cell, words in (("n/a", 'column "Sum", "n/a" is not a number'), ("#DIV/0!", "Cell B3")):
        Path("sales.csv").write_text(f"Name,Sum\na,1\nb,{cell}\n")
        assert words in refused(READ, {"summarize": "{{ sales }}", "sum": "Sum"})
    assert 'Did you mean "Name"?' in refused(READ, {"summarize": "{{ sales }}", "by": "Nam"})
