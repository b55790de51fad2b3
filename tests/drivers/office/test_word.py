import shutil
from pathlib import Path
from types import SimpleNamespace

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from surehand.drivers.office.word import pdf_export
from surehand.drivers.office.word.pdf_export import missing_from
from surehand.drivers.office.word.reader import read_document


def template(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save("template.docx")
    return document


def test_a_document_is_read_in_order_as_a_reader_sees_it(done):
    document = template("Before")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "tall"
    table.cell(0, 1).text, table.cell(1, 1).text = "一", "二"
    paragraph = document.add_paragraph("One ")
    for xml in (
        '<w:hyperlink {}><w:r><w:t xml:space="preserve">linked </w:t></w:r></w:hyperlink>',
        "<w:del {}><w:r><w:delText>deleted</w:delText><w:tab/></w:r></w:del>",
        "<w:ins {}><w:r><w:t>inserted</w:t><w:tab/></w:r></w:ins>",
        "<w:sdt {}><w:sdtContent><w:r><w:t>chosen</w:t></w:r></w:sdtContent></w:sdt>",
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    document.sections[0].header.paragraphs[0].text = "Top"
    document.sections[0].footer.paragraphs[0].text = "Bottom"
    document.save("a.docx")
    read = done({"read_doc": "a.docx", "id": "doc"})["doc"]
    assert read["body"] == ["Before", [["tall", "一"], ["tall", "二"]], "One linked inserted\tchosen"]
    assert (read["headers"], read["footers"], read["tables"]) == (["Top"], ["Bottom"], [read["body"][1]])
    assert read["text"].splitlines() == ["Top", "Before", "tall\t一", "tall\t二", read["body"][2], "Bottom"]


def test_a_template_makes_one_document_per_row(done, libreoffice):
    document = template("{{ row[‘Full name’] }} owes {{ sum | money }} by {{ Day | date('%d %B %Y') }}.")
    paragraph = document.add_paragraph()
    # Word splits text wherever the spelling checker or a format has been.
    for piece in ("{{ Full", "_name", " }}"):
        paragraph.add_run(piece).bold = True
    document.sections[0].header.paragraphs[0].text = "No. {{ Code }}"
    document.save("template.docx")
    Path("rows.csv").write_text(
        "Code,Full name,Sum,Day\n007,青松 <b> & {{ 7*7 }},1200.5,2026/5/12\n008,../Pine,3,2026/6/1\n", "utf-8"
    )
    step = {
        "write_doc": "out/{{ row['Full name'] | filename }}.docx",
        "template": "template.docx",
        "data": "{{ row }}",
    }
    done(step, rows="rows.csv")
    other, letter = sorted(Path("out").iterdir())
    assert other.name == "_Pine.docx"
    assert read_document(letter)["headers"] == ["No. 007"]
    assert libreoffice(letter, "txt:Text (encoded):UTF8").read_text("utf-8-sig").splitlines() == [
        "青松 <b> & {{ 7*7 }} owes 1,200.50 by 12 May 2026.",
        "青松 <b> & {{ 7*7 }}",
    ]


def test_a_templates_table_grows_with_its_rows(done):
    document = template()
    table = document.add_table(3, 1)
    for row, text in enumerate(
        ["{%tr for line in lines if line.n > 1 %}", "{{ line.n * 1.1 }}", "{%tr endfor %}"]
    ):
        table.cell(row, 0).text = text
    document.save("template.docx")
    done({"write_doc": "a.docx", "template": "template.docx", "data": {"lines": [{"n": n} for n in "123"]}})
    assert read_document(Path("a.docx"))["tables"] == [[["2.2"], ["3.3"]]]


def test_one_rows_document_never_replaces_anothers(run):
    template("{{ n }}")
    Path("rows.csv").write_text("Name,n\nPine,1\nPine,2\n")
    step = {"write_doc": "{{ row.Name }}.docx", "template": "template.docx", "data": "{{ row }}"}
    result = run(step, rows="rows.csv", yes=True)
    assert [(error.row, error.code) for error in result.errors] == [(3, "ambiguous")]
    assert read_document(Path("Pine.docx"))["text"] == "1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{{ Nmae }}", 'Did you mean "Name"?'),
        ("{{ Full name }}", "row['Full name']"),
        ("{% if Name %}", "cannot be filled"),
        ("{{ Name.__class__ }}", "unsafe"),
    ],
)
def test_a_mistake_in_a_template_writes_nothing(refused, text, words):
    template(text)
    assert words in refused({"write_doc": "a.docx", "template": "template.docx", "data": {"Name": "a"}})
    assert not Path("a.docx").exists()


def test_a_plain_report_and_the_question_before_it_is_overwritten(done, run):
    data = {
        "title": "五月",
        "text": "All\x07 well.",
        "Sum": 3,
        "Notes": ["a", "b"],
        "Rows": [{"A": "x", "B": 1200.5}],
    }
    done({"write_doc": "a.docx", "data": data})
    document = docx.Document("a.docx")
    assert [(one.style.name, one.text) for one in document.paragraphs if one.text] == [
        ("Title", "五月"),
        ("Normal", "All well."),
        ("Normal", "Sum: 3"),
        ("Heading 1", "Notes"),
        ("List Bullet", "a"),
        ("List Bullet", "b"),
        ("Heading 1", "Rows"),
    ]
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["A", "B"],
        ["x", "1,200.5"],
    ]
    assert run({"write_doc": "a.docx", "data": "Other"}).exit_code == 3


def test_the_wrong_kind_of_file_is_told_so(book, refused):
    book([["a"]])
    template("a")
    Path("old.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert '"read_rows"' in refused({"read_doc": "book.xlsx"})
    assert '"read_doc"' in refused({"read_rows": "template.docx"})
    assert "save it as .docx" in refused({"read_doc": "old.doc"})
    assert "its own template" in refused(
        {"write_doc": "template.docx", "template": "template.docx", "data": {}}
    )


def test_a_document_becomes_a_pdf(done, libreoffice):
    template("Dear {{ Name }}, you owe 12.50")
    write = {"write_doc": "信 1.pdf", "template": "template.docx", "data": {"Name": "王芳 <&>"}}
    text = done(write, {"read_pdf": "信 1.pdf", "save_as": "pdf"})["pdf"]["text"]
    assert "".join(text.split()) == "Dear王芳<&>,youowe12.50"
    assert missing_from(Path("信 1.pdf"), "Dear 王芳芬") == "芬"


def test_without_libreoffice_or_word_a_pdf_pauses_the_run(run, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    monkeypatch.setattr(pdf_export, "sys", SimpleNamespace(platform="linux"))
    result = run({"write_doc": "a.pdf", "data": {"title": "A"}})
    assert (result.status, "Install LibreOffice" in str(result)) == ("paused", True)
