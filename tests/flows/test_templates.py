from datetime import date, datetime
from decimal import Decimal

import pytest

from surehand.core.errors import Failure
from surehand.core.row import Cells
from surehand.core.secret import Secret
from surehand.core.values import BadCell
from surehand.flows.templates import render

NAMES = {
    "row": Cells(
        {
            "Code": "007",
            "Full name": "张伟",
            "items": 3,
            "Price": "19.99",
            "Day": date(2026, 1, 31),
            "Blank": "",
            "Trap": "{{ 7*7 }}",
            "Broken": BadCell("Cell C2 holds an error."),
        }
    ),
    "now": datetime(2026, 5, 12, 9, 30),
    "lines": [{"Qty": "2", "Sum": "0.1"}, {"Qty": 10, "Sum": Decimal("0.2")}, {"Qty": 1, "Sum": ""}],
    "codes": [7, 8],
    "loop": {"index": 1},
    "secret": {"KEY": Secret("KEY", "hunter2")},
}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("row.Code", "007"),
        ("row['FULL  NAME']", "张伟"),
        ("lines[0].qty", "2"),
        ("row.items", 3),
        ("row.Trap", "{{ 7*7 }}"),
        ("row.Missing | default('none')", "none"),
        ("row.Blank or 'none'", "none"),
        ("{'a': {'b': 1}}", {"a": {"b": 1}}),
        ("0.1 + 0.2", Decimal("0.3")),
        ("row.Price * row.items", Decimal("59.97")),
        ("7 // 2 + 7 % 2", 4),
        ("row.items ~ none ~ row.Day", "32026-01-31"),
        ("row.items.zfill(3)", "003"),
        ("'%03d' % row.items", "003"),
        ("2.675 | round(2)", Decimal("2.68")),
        ("2.5 | round", Decimal("3")),
        ("2.1 | round(0, 'ceil')", Decimal("3")),
        ("'-0.001' | round(2)", Decimal("0.00")),
        ("'¥1,200.50' | decimal", Decimal("1200.50")),
        ("'1.200,50 €' | decimal", Decimal("1200.50")),
        ("'(40)' | decimal", Decimal("-40")),
        ("'15%' | decimal", Decimal("0.15")),
        ("'1.2005E+03' | decimal", Decimal("1200.5")),
        ("'1,200' | int", 1200),
        ("1234567.891 | money", "1,234,567.89"),
        ("lines | sum(attribute='Sum')", Decimal("0.3")),
        ("lines | selectattr('Qty', '>', 1) | join('+', attribute='Qty')", "2+10"),
        ("row.Day | add_months(1)", date(2026, 2, 28)),
        ("row.Day | add_days(1)", date(2026, 2, 1)),
        ("now | add_months(-1) | month_start", date(2026, 4, 1)),
        ("'2024年2月3日' | month_end", date(2024, 2, 29)),
        ("now | date('%Y年%-m月%d日 %H:%M')", "2026年5月12日 09:30"),
        ("now - row.Day", 101),
        ("'是' | flag", True),
        ("'GOLD ' | lookup({'gold': 3})", 3),
        ("10 | lookup(lines, 'qty', 'sum')", Decimal("0.2")),
        ("'tin' | lookup({'gold': 3}, default=0)", 0),
        ("'a/b &中' | urlencode", "a%2Fb%20%26%E4%B8%AD"),
        ("'../A: B?' | filename", "_A_ B_"),
        ("'con' | filename", "_con"),
        ("{'a': row.Day, 'b': 1.5} | tojson", '{"a": "2026-01-31", "b": 1.5}'),
    ],
)
def test_a_whole_expression_gives_its_exact_value(expression, value):
    found = render("{{ " + expression + " }}", NAMES)
    assert (type(found), str(found)) == (type(value), str(value))


@pytest.mark.parametrize("five", [5, "5", Decimal("5.00")], ids=["workbook", "csv", "formatted"])
@pytest.mark.parametrize("test", ["n == 5", "n != 6", "n < 10", "n < '10'", "1 < n <= 5.0", "n in [4, 5]"])
def test_a_comparison_does_not_depend_on_how_the_sheet_stored_a_number(five, test):
    assert render("{{ " + test + " }}", {"n": five}) is True


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("row.Code == 7", False),
        ("'1.10' == '1.1'", False),
        ("row.Price == 19.99", True),
        ("row.Day > '2026-01-30'", True),
        ("row.Day == 'soon'", False),
        ("row.Blank == none", True),
        ("row.Blank == 0", False),
        ("'是' == true", True),
        ("'伟' in row['Full name']", True),
        ("'code' in row", True),
    ],
)
def test_comparisons(test, holds):
    assert render("{{ " + test + " }}", NAMES) is holds


def test_text_around_an_expression_makes_text():
    assert render("{{ row.Day }}/{{ 1.10 | round(2) }}/{{ none }} {#id}", NAMES) == "2026-01-31/1.10/ {#id}"
    assert render("{% for l in lines %}{{ loop.index }}:{{ l.Qty }} {% endfor %}", NAMES) == "1:2 2:10 3:1 "
    assert render("{{ codes }}\n", NAMES) == [7, 8]


@pytest.mark.parametrize(
    ("written", "row"),
    [
        ("{{ row.items }}", "3"),
        ("{{ codes[loop.index] }}", "8"),
        ("{{ row.items + 1 }}", "4"),
        ("{{ loop.index }}", 1),
        ("{{ loop.index + 1 }}", 2),
        ("{{ row.items | int }}", 3),
        (3, 3),
    ],
)
def test_a_number_from_data_names_a_row_and_never_counts_rows(written, row):
    assert render({"row": written}, NAMES) == {"row": row}


def test_that_holds_for_a_target_that_a_template_spells_out():
    assert render("{{ {'row': row.items} }}", NAMES) == {"row": "3"}


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{{ row.Cod }}", 'no column "Cod". Did you mean "Code"?'),
        ("{{ nobody }}", "nobody"),
        ("{{ row.Broken }}", "Cell C2"),
        ("{{ row.values() | join }}", "Cell C2"),
        ("{{ row.Code + row.Price | string }}x{{ row.Price + row.Price }}", 'add with "| decimal"'),
        ("{{ 'many' | int }}", "not a number"),
        ("{{ row.Blank > 3 }}", "cannot be compared"),
        ("{{ 1 / 0 }}", "divided by zero"),
        ("{{ '03/04/2026' | date }}", "day-first or month-first"),
        ("{{ 'tin' | lookup({'gold': 3}) }}", "not in the lookup table"),
        ("{{ secret.KEY | upper }}", "whole"),
        ("{{ secret.KEY ~ '' }}", "whole"),
        ("{{ secret.KEY == 'a' }}", "whole"),
        ("{{ secret.KEY.reveal() }}", "whole"),
        ("{{ [secret.KEY] | tojson }}", "whole"),
        ("{{ [secret.KEY] | map(attribute='_text') | list }}", "whole"),
        ("{{ row.Code.__class__ }}", "unsafe"),
        ("{{ codes.append(1) }}", "unsafe"),
        ("{{ row.Code.upper }}", "function"),
        ("{{ 'a' * 50000000 }}", "not a number"),
        ("{{ 9 ** 9 ** 9 }}", "more than 28 digits"),
        ("{{ 9 ** (9 ** 9) }}", "too large"),
        ("{{ 'a'.ljust(10 ** 12) }}", "at most"),
        ("{{ 'a' | center(10 ** 12) }}", "at most"),
        ("{{ '%999999999999d' % 1 }}", "at most"),
        ("{{ '{:>999999999999}'.format(1) }}", "at most"),
        ("{{ 'a' | center(10 ** 6) | replace(' ', 'b' | center(10 ** 6)) }}", "at most"),
        ("{% set a = 'a' | center(999) %}" + "{% set a = a ~ a %}" * 40, "at most"),
        ("{% for a in range(99999) %}{{ 'a' | center(9999) }}{% endfor %}", "at most"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "loops may turn"),
        ("{{ range(10 ** 9) }}", "Range too big"),
    ],
)
def test_a_template_that_cannot_give_a_sound_value_fails_with_the_reason(template, words):
    with pytest.raises(Failure) as raised:
        render(template, NAMES)
    assert words in str(raised.value)
    assert "hunter2" not in str(raised.value)
