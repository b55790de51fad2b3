import io
import re
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from surehand.core.values import BadCell
from surehand.drivers.office.rows import read_grid

SHEET = "xl/worksheets/sheet1.xml"


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def save(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)


@pytest.fixture
def rich():
    """A workbook with much that a library would lose."""
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "png")
    with xlsxwriter.Workbook("rich.xlsm") as workbook:
        workbook.add_vba_project(io.BytesIO(b"macros"), is_stream=True)
        data, other = workbook.add_worksheet("Data"), workbook.add_worksheet("Other one")
        data.write_column("A1", [1, 2, 3], workbook.add_format({"num_format": "0.00", "italic": True}))
        for row in range(3):
            data.write_formula(row, 1, f"=A{row + 1}*2", None, 2 * (row + 1))
        data.write_formula("C1", "=SUM(Doubles)", None, 12)
        data.merge_range("E1:F2", "merged")
        data.write_array_formula("G1:G2", "{=A2:A3}", None, 2)
        workbook.define_name("Doubles", "=Data!$B$1:$B$3")
        other.write_formula("A1", "=A2+1", None, 13)
        other.write_formula("A2", "=Data!C1", None, 12)
        other.write_formula("A3", "=Data!B3", None, 6)
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$A$1:$A$3"})
        data.insert_chart("H5", chart)
        data.insert_image("H1", "dot.png", {"image_data": picture})
        data.insert_textbox("H20", "A text box")
        data.add_sparkline("D1", {"range": "Data!A1:A3"})
        data.write_comment("A2", "A comment")
        data.data_validation("A1", {"validate": "integer", "criteria": ">", "value": 0})
        data.conditional_format("A1:A3", {"type": "data_bar", "data_bar_2010": True})
    return Path("rich.xlsm")


def test_one_changed_cell_leaves_everything_else_as_it_was(rich, done):
    before = parts(rich)
    done({"write_cells": "rich.xlsm", "cells": {"A9": "note"}})
    after = parts(rich)
    assert list(after) == list(before)
    assert {name for name in before if before[name] != after[name]} <= {SHEET, "xl/workbook.xml"}
    rest = re.sub(rb'<row r="9">.*?</row>', b"", after[SHEET])
    assert rest[rest.index(b"<sheetViews") :] == before[SHEET][before[SHEET].index(b"<sheetViews") :]
    assert b'fullCalcOnLoad="1"' in after["xl/workbook.xml"]
    assert read_grid(rich).lines[8][0] == "note"


def test_no_stale_result_is_left_and_no_sound_one_is_lost(rich, done, libreoffice):
    done({"write_cells": "rich.xlsm", "cells": {"A1": 10}}, yes=True)
    data, other = (read_grid(rich, sheet).lines for sheet in ("Data", "Other one"))
    assert [isinstance(cell, BadCell) for cell in (data[0][1], data[0][2], other[0][0], other[1][0])] == [
        True
    ] * 4
    assert (data[1][1], data[2][1], other[2][0]) == (4, 6, 6)
    opened = openpyxl.load_workbook(libreoffice(rich, "xlsx"), data_only=True)
    assert (opened["Data"]["C1"].value, opened["Other one"]["A1"].value) == (30, 31)
    assert (opened["Data"]["A1"].number_format, opened["Data"]["A1"].font.i) == ("0.00", True)


def test_a_new_sheet_joins_an_old_workbook(rich, done, libreoffice):
    rows = [{"Item": "tea", "n": 2, "Price": 1.5}, {"Item": "rice", "n": 3, "Price": 2}]
    done(
        {
            "write_rows": "rich.xlsm",
            "sheet": "汇总 & more",
            "rows": rows,
            "formulas": {"Sum": "B{row}*C{row}"},
        },
        {"write_cells": "rich.xlsm", "sheet": "汇总 & more", "formulas": {"F1": "=SUM(D:D)"}},
    )
    assert parts(rich)["xl/vbaProject.bin"] == b"macros"
    opened = openpyxl.load_workbook(libreoffice(rich, "xlsx"), data_only=True)
    assert opened.sheetnames == ["Data", "Other one", "汇总 & more"]
    assert [opened["汇总 & more"][at].value for at in ("D2", "D3", "F1")] == [3, 6, 9]


def test_to_overwrite_a_value_or_a_formula_asks_and_shows_what_is_lost(rich, run):
    before = rich.read_bytes()
    result = run({"write_cells": "rich.xlsm", "cells": {"B1": 2, "A2": None, "A9": 1}})
    assert result.exit_code == 3
    assert result.questions[0].values.items() >= {"B1": "=A1*2 → 2", "A2": "2.00 → (empty)"}.items()
    assert rich.read_bytes() == before


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"cells": {"F2": 1}}, "Write to E1"),
        ({"cells": {"G2": 1}}, "array formula"),
        ({"cells": {"A9": "x" * 40_000}}, "32,767"),
        ({"formulas": {"A9": "SUM(A1"}}, "not complete"),
        ({"formulas": {"A9": "SUM(A1;A2)"}}, "commas"),
        ({"cells": {"A1": 1}, "sheet": "May/June"}, "name of a sheet"),
        ({"cells": {"A1": 1}, "write_cells": "old.xls"}, "Save it as .xlsx"),
    ],
    ids=range(7),
)
def test_what_would_damage_the_workbook_is_refused(rich, refused, step, words):
    before = rich.read_bytes()
    assert words in refused({"write_cells": "rich.xlsm"} | step)
    assert rich.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["flow.yaml", "rich.xlsm"]


def test_cells_that_shared_an_overwritten_formula_keep_theirs(rich, done):
    contents = parts(rich)
    xml = contents[SHEET].replace(b"<f>A1*2</f>", b'<f t="shared" ref="B1:B3" si="0">A1*2</f>')
    contents[SHEET] = re.sub(rb"<f>A[23]\*2</f>", b'<f t="shared" si="0"/>', xml)
    contents["xl/calcChain.xml"] = b'<calcChain><c r="B1" i="1"/></calcChain>'
    link = b'<Relationship Id="rId99" Type="http://x/calcChain" Target="calcChain.xml"/></Rel'
    contents["xl/_rels/workbook.xml.rels"] = contents["xl/_rels/workbook.xml.rels"].replace(b"</Rel", link)
    save(rich, contents)
    done({"write_cells": "rich.xlsm", "cells": {"B1": 0}}, yes=True)
    assert [cell.value for cell in openpyxl.load_workbook(rich)["Data"]["B"]] == [0, "=A2*2", "=A3*2"]
    assert not [name for name, data in parts(rich).items() if "calcChain" in name or b"calcChain" in data]


@pytest.mark.parametrize("totals", [False, True])
def test_a_table_takes_in_appended_rows(done, refused, totals):
    with xlsxwriter.Workbook("book.xlsx") as workbook:
        columns = [
            {"header": "Item", "total_string": "Total"},
            {"header": "n"},
            {"header": "Twice", "formula": "=[@n]*2"},
        ]
        workbook.add_worksheet().add_table(
            0, 0, 1 + totals, 2, {"data": [["tea", 1]], "columns": columns, "total_row": totals}
        )
    step = {"write_rows": "book.xlsx", "append": True, "rows": {"Item": "rice", "n": 2}}
    if totals:
        assert "total row" in refused(step)
        return
    done(step)
    done(step | {"rows": {"Item": "oil", "n": 3}})
    sheet = openpyxl.load_workbook("book.xlsx").active
    assert (sheet.tables["Table1"].ref, sheet.tables["Table1"].autoFilter.ref) == ("A1:C4", "A1:C4")
    assert [cell.value for cell in sheet[4]] == ["oil", 3, sheet["C2"].value]
    assert "names a column" in refused({"write_cells": "book.xlsx", "cells": {"A1": "Other"}})


def test_a_date_is_a_real_date_in_either_calendar_and_wide_enough(done):
    with xlsxwriter.Workbook("book.xlsx", {"date_1904": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_column("A:E", 4)
        sheet.write("C3", "x")
        sheet.write_datetime("D3", date(2020, 1, 1), workbook.add_format({"num_format": 14}))
    done(
        {"write_cells": "book.xlsx", "cells": {"b3": "{{ day }}", "A1": "007", "D3": 5}},
        vars={"day": date(2026, 5, 12)},
        yes=True,
    )
    sheet = openpyxl.load_workbook("book.xlsx").active
    assert [sheet[at].value for at in ("A1", "B3", "C3", "D3")] == ["007", datetime(2026, 5, 12), "x", 5]
    widths = [(one.min, one.max, one.width > 10) for one in sheet.column_dimensions.values()]
    assert widths == [(1, 1, False), (2, 2, True), (3, 5, False)]
