from pathlib import Path

import docx
import openpyxl
import pytest

from surehand import Surehand


@pytest.mark.parametrize(
    ("long", "short"),
    [
        (
            "{action: navigate, url: 'http://a/{{q}}', id: open-it}",
            "{navigate: 'http://a/{{q}}', id: open-it}",
        ),
        ("{action: snapshot, max_chars: 400}", "{snapshot: 400}"),
        ("{action: elements, limit: 60}", "{elements: 60}"),
        ("{action: click, ref: e2, label: 提交, hitl: true}", "{click: {ref: e2}, hitl: true}"),
        ("{action: click, selector: '#go', ref: ''}", "{click: {css: '#go'}}"),
        ("{action: click, name: 保存, driver: desktop}", "{click: 保存}"),
        ("{action: fill, name: 编号, text: 007}", "{fill: 编号, value: 007}"),
        (
            "{action: fill, ref: e1, text: a, press_enter: true, hitl: true, on_error: skip}",
            "{fill: {ref: e1}, value: a, on_error: skip}, {press: Enter, hitl: true, on_error: skip}",
        ),
        ("{action: press}", "{press: Enter}"),
        ("{action: scroll, direction: up, amount: 300}", "{scroll: up, amount: 300}"),
        ("{action: back, retries: 2}", "{back: null, retries: 2}"),
        ("{action: wait}, {action: wait, ms: 5}", "{wait: 1000}, {wait: 5}"),
        ("{action: screenshot, name: a.png, full_page: true}", "{screenshot: a, full_page: true}"),
        (
            "{action: extract, selectors: {a: title}, multi: {b: .price}, limit: 3}",
            "{extract: {a: title}, multi: {b: .price}, limit: 3}",
        ),
        ("{action: extract, multi: {b: .price}}", "{extract: null, multi: {b: .price}}"),
        ("{action: launch, app: erp.exe}, {action: windows}", "{launch: erp.exe}, windows"),
        ("{action: focus, title: .*ERP.*}", "{focus: .*ERP.*}"),
        ("{action: read, limit: 120}", "snapshot"),
        ("{action: read, path: a.docx, limit: 9}", "{read_doc: a.docx}"),
        ("{action: append, path: a.xlsx, rows: [[1]]}", "{write_rows: a.xlsx, append: true, rows: [[1]]}"),
    ],
)
def test_a_long_step_is_the_short_step(load, long, short):
    one, other = (
        [(step.action, step.params, step.options) for step in load(text).steps]
        for text in (f"name: a\ndriver: browser\nvars: {{q: 1}}\nsteps: [{steps}]" for steps in (long, short))
    )
    assert one == other


def test_an_office_recipe_runs_unchanged():
    document = docx.Document()
    document.add_paragraph("Minutes")
    document.save("notes.docx")
    Path("recipe.yaml").write_text(
        """
        name: tally
        driver: office
        vars: {book: out/tally.xlsx, notes: notes.docx, typed: "=1+1"}
        steps:
          - {id: add, action: append, path: "{{book}}", sheet: 明细, rows: [[item, n], [tea, 2], [rice, 3]]}
          - {id: sum, action: write, path: "{{book}}", cells: {D1: "=SUM(B2:B3)", E1: "{{typed}}"}}
          - {id: names, action: sheets, path: "{{book}}"}
          - {id: cells, action: read, path: "{{book}}", range: "A1:B3", max_rows: 2}
          - {id: words, action: read, path: "{{notes}}"}
        """,
        "utf-8",
    )
    result = Surehand().run("recipe.yaml")
    assert result.exit_code == 0, result.errors
    assert result.outputs["names"] == ["明细"]
    assert result.outputs["cells"] == [["item", "n"], ["tea", 2]]
    assert result.outputs["words"]["paragraphs"] == ["Minutes"]
    sheet = openpyxl.load_workbook("out/tally.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("D1", "E1")] == [
        ("=SUM(B2:B3)", "f"),
        ("=1+1", "s"),
    ]
