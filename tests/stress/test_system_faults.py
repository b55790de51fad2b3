"""A machine or a page at its worst: no traceback, nothing lost, and no process left behind."""

import os
import sqlite3
import sys
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from surehand.journal import database
from tests.apps.assisted import write
from tests.apps.till import BOOK, VERIFY, counted, wait_until

linux = pytest.mark.skipif(sys.platform != "linux", reason="It sets limits with prlimit")
PLAINLY = {"SUREHAND_DEBUG": ""}
FORM = """<label>Code <input id=c></label><output id=o></output>
<button onclick="o.textContent = ''; post([c.value]).then(() => o.textContent = 'Saved')">Save</button>"""
ENTER = """
steps:
  - navigate: {url}
  - fill: Code
    value: "{{{{ row.Code }}}}"
  - click: Save
    expect: Saved
"""


def left_behind(home):
    """The processes that were started with this test's home."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            ours = process.pid != os.getpid() and process.environ().get("SUREHAND_HOME") == str(home)
            found += [process.name()] if ours and process.status() != psutil.STATUS_ZOMBIE else []
    return found


@pytest.fixture(autouse=True)
def no_process_is_left(home):
    yield
    wait_until(lambda: not left_behind(home), 20)


def in_plain_words(ran):
    return not any(mark in ran.text for mark in ("Traceback", "has a fault", "Exception"))


@linux
@pytest.mark.parametrize("kilobytes", [220, 300, 420])
def test_a_disk_that_fills_up_stops_the_run_and_it_resumes(till, cli, hand, kilobytes):
    codes = [f"K{number}" for number in range(30)]
    hand.runs()
    line = ("run", till.flow(BOOK + VERIFY), "--rows", till.sheet(*codes), "--yes", "--results", "out.xlsx")
    ran = cli.finish(cli.start(*line, env=PLAINLY, through=("prlimit", f"--fsize={kilobytes * 1024}")))
    assert (ran.code, in_plain_words(ran), "cannot be used" in ran.text) == (1, True, True), ran.text
    assert 0 < len(till.booked) < 30
    assert (counted(hand.resume("last", retry_failed=True)), sorted(till.booked)) == (
        {"done": 30},
        sorted(codes),
    )


def test_a_locked_journal_sends_nothing_more_and_the_run_resumes(till, home, monkeypatch):
    from surehand import Surehand, SurehandError

    monkeypatch.setattr(database, "_BUSY_MILLISECONDS", 200)

    def lock(progress):
        if progress.note and progress.note.row == 2 and not other.in_transaction:
            other.execute("BEGIN IMMEDIATE")

    other = sqlite3.connect(home / "journal.db", check_same_thread=False)
    with closing(other), Surehand(on_progress=lock) as hand:
        with pytest.raises(SurehandError, match=r"journal\.db cannot be used: database is locked"):
            hand.run(till.flow(), rows=till.sheet("A", "B", "C"), yes=True)
        assert till.booked == ["A"]
        other.rollback()
        assert (counted(hand.resume("last")), till.booked) == ({"done": 3}, ["A", "B", "C"])


RESTLESS = """<div id=feed></div><p id=tick></p><script>
setInterval(() => { feed.prepend(document.createElement("p"), `News ${Math.random()}`);
  while (feed.childNodes.length > 40) feed.lastChild.remove(); fetch("/poll") }, 20);
(function frame() { tick.textContent = Math.random(); requestAnimationFrame(frame) })()</script>"""
HUGE = "<table>" + "<tr><td>Item<td>7<td><a href=#>Open</a>" * 4000 + "</table>"


@pytest.mark.parametrize("rest", [RESTLESS, HUGE], ids=["never still", "20,000 nodes"])
@pytest.mark.long
def test_a_hard_page_is_operated_and_a_dead_button_on_it_is_no_success(site, till, cli, rest):
    url = site.page(f"{FORM}<button>Recalculate</button>{rest}")
    site.route("/poll", {})
    flow = ENTER.format(url=url) + "  - {click: Recalculate, timeout: 2, if: \"{{ row.Code == 'B' }}\"}\n"
    ran = cli("run", till.flow(flow), "--rows", till.sheet("A", "B"), "--yes", "--json", env=PLAINLY)
    assert (site.saved, [(one["row"], one["code"]) for one in ran.json["errors"]]) == (
        [["A"], ["B"]],
        [(3, "no_effect")],
    )


@pytest.mark.long
def test_a_page_that_hangs_on_one_rows_value_fails_that_row_and_the_next_goes_in(site, till, cli):
    url = site.page(FORM + "<script>c.oninput = () => { while (c.value == 'A'); }</script>")
    line = ("run", till.flow(ENTER.format(url=url)), "--rows", till.sheet("A", "B"), "--yes", "--json")
    ran = cli(*line, env=PLAINLY | {"SUREHAND_TIMEOUT": "3"})
    assert (site.saved, counted(ran.json), in_plain_words(ran)) == ([["B"]], {"failed": 1, "done": 1}, True)
    assert "each of 3 tries. Nothing was saved." in ran.json["errors"][0]["message"]


@pytest.mark.long
def test_a_page_that_hangs_whatever_the_row_pauses_the_run(site, till, cli):
    url = site.page(FORM + "<script>c.oninput = () => { while (true); }</script>")
    flow = ENTER.format(url=url).replace("{{ row.Code }}", "fixed") + 'key: "{{ row.Code }}"'
    line = ("run", till.flow(flow), "--rows", till.sheet("A", "B"), "--yes", "--json")
    ran = cli(*line, env=PLAINLY | {"SUREHAND_TIMEOUT": "3"})
    assert (site.saved, ran.json["status"], counted(ran.json)) == ([], "paused", {"pending": 2})


def sparse(name, megabytes):
    with open(name, "wb") as file:
        file.truncate(megabytes * 2**20)
    return name


def packed(name, sheet):
    """A workbook whose one sheet is these pieces of XML."""
    from surehand.drivers.office.new_file import write_new

    write_new(Path("small.xlsx"), ["Code"], [["A"]])
    with (
        zipfile.ZipFile("small.xlsx") as small,
        zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for part in small.namelist():
            with large.open(part, "w") as file:
                file.writelines(sheet if part.endswith("sheet1.xml") else [small.read(part)])
    return name


def with_rows(file):
    return ("check", write("flow.yaml", "steps: [skip_row: '{{ row.Code }}']"), "--rows", file)


def computing(expression):
    return ("run", write("flow.yaml", f'steps: [set: {{a: "{expression}"}}]'))


def including(count, each):
    for number in range(count):
        write(f"{number}.yaml", f"steps: [{f'flow: {number + 1}.yaml, ' * each}]")
    write(f"{count}.yaml", "steps: [wait: 1]")
    return ("check", "0.yaml")


def editing(file):
    return ("run", write("flow.yaml", f"steps: [{{write_cells: {file}, cells: {{B2: 1}}}}]"))


def cells_at(*names, before=b"", after=b""):
    rows = "".join(f'<row r="{line}"><c r="{column}{line}"><v>1</v></c></row>' for column, line in names)
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    start = f'<worksheet xmlns="{space}"><sheetData>'.encode()
    return start + before + rows.encode() + after + b"</sheetData></worksheet>"


MEGABYTE = b" " * 2**20
COMMENT = b"<!--" + MEGABYTE + b"-->"
ALIASES = "vars:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
PAST_A_LIMIT = {
    "flow size": (lambda: ("check", write("flow.yaml", "steps: [back]\n" + "#" * 1_000_001)), "1,000,000"),
    "flow values": (lambda: ("check", write("flow.yaml", ALIASES + "steps: [back]")), "100,000"),
    "nesting": (lambda: ("check", write("flow.yaml", "steps: " + "[" * 5000 + "]" * 5000)), "60"),
    "include depth": (lambda: including(11, 1), "10"),
    "includes": (lambda: including(8, 9), "1,000"),
    "output": (lambda: computing("{{ 'x'.ljust(10000000000) }}"), "2,000,000"),
    "loops": (
        lambda: computing("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"),
        "2,000,000",
    ),
    "number": (lambda: computing("{{ 9 ** (9 ** 9) }}"), "too large"),
    "file": (lambda: with_rows(sparse("rows.csv", 251)), "250 MB"),
    "unpacked": (lambda: with_rows(packed("rows.xlsx", [MEGABYTE] * 1001)), "1,000 MB"),
    "rows": (lambda: with_rows(write("rows.csv", "Code\n" + "A\n" * 1_048_577)), "1,048,576"),
    "span": (lambda: with_rows(packed("rows.xlsx", [cells_at(("A", 1), ("XFD", 2**20))])), "30,000,000"),
    "row": (lambda: with_rows(packed("rows.xlsx", [cells_at(("A", 1), before=COMMENT * 60)])), "50 MB"),
    "sheet to edit": (lambda: editing(packed("a.xlsx", [cells_at(("A", 1)), *[COMMENT] * 201])), "200 MB"),
    "parallel": (lambda: (*computing("1"), "--parallel", "33"), "32"),
}


@linux
@pytest.mark.parametrize(
    "limit",
    [
        pytest.param(one, marks=[pytest.mark.long] * (one in ("unpacked", "sheet to edit")))
        for one in PAST_A_LIMIT
    ],
)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(cli, limit):
    make, said = PAST_A_LIMIT[limit]
    capped = ("prlimit", f"--data={700 * 2**20}", "--cpu=20")
    ran = cli.finish(cli.start(*make(), env=PLAINLY, through=capped))
    assert (ran.code in (1, 2), said in " ".join(ran.text.split()), in_plain_words(ran)) == (
        True,
        True,
        True,
    ), ran.text


@pytest.mark.long
def test_a_million_empty_rows_that_have_a_format_are_past_no_limit(cli):
    empty = b'<row r="%d" spans="1:16384" s="0" customFormat="1" ht="15.75" customHeight="1"/>'
    sheet = cells_at(("A", 1), after=b"".join(empty % line for line in range(2, 2**20)))
    flow = write("flow.yaml", "steps: [skip_row: seen]")
    ran = cli("run", flow, "--rows", packed("rows.xlsx", [sheet]), "--header-row", "0", "--json")
    assert counted(ran.json) == {"skipped": 1}
