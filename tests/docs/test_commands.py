"""Every command in the manual is run in a terminal, with the demo in place of the made-up addresses."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from surehand.demo.workbook import COLUMNS, ROWS
from surehand.drivers.office.new_file import write_new
from surehand.runtime.library import EXAMPLES
from tests.apps.assisted import write
from tests.apps.desktop.bench import APPS
from tests.apps.desktop.display import until
from tests.apps.models import act, call, done, plan
from tests.assist.forms.test_lines import grid
from tests.assist.forms.test_records import Shop
from tests.docs.manual import ENGLISH, ROOT, blocks, commands

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(sys.platform != "linux", reason="It needs the virtual screen"),
]
CTRL_C = "\x03"
# What a person types on seeing these words.
ANSWERS = {
    "[y]es": "y\n",
    "press Enter": "\n",
    "CRM: ": "secret\n",
    "Ctrl-C stops it": CTRL_C,
}
# Nobody does the task here, which the tests of recording do.
REFUSALS = {"record": "Nothing was recorded"}
FIELDS = {name: f"{{{{ row['{name}'] }}}}" for name in ("Code", "Company", "Email")}
SCRIPTS = {
    "do": [plan(), act({"fill_form": FIELDS}, {"click": "Save"}), done("was saved")],
    "plan": [call("write_flow", steps=[{"fill_form": FIELDS}, {"click": "Save", "expect": "was saved"}])],
}


def program_called(title):
    """The source of a desktop program that has what the manual names in a window of this title."""
    if title != "Stock":
        return (EXAMPLES / "small_erp.py").read_text("utf-8").replace("Sales orders", title)
    shutil.copy(APPS / "books.py", ".")
    write("parts.csv", "Code,Count\n8,6\n9,4\n")
    words = {"Varasto": title, "Uusi rivi": "New line", "Kirjaa": "Write", "Kirjattu": "Saved"}
    return re.sub("|".join(words), lambda found: words[found[0]], (APPS / "qt_stock.py").read_text("utf-8"))


@pytest.fixture
def desk(app, site, model, display, home, hand, monkeypatch):
    """The files, sign-ins, windows and earlier run that the manual takes for granted."""
    flow = (EXAMPLES / "enter_customers.yaml").read_text("utf-8").replace("http://127.0.0.1:8765", app.url)
    for name in ("customers", "orders", "add_customer"):
        write(f"{name}.yaml", flow.replace("enter_customers", name))
    for name in ("customers", "orders"):
        write_new(Path(f"{name}.xlsx"), COLUMNS, ROWS[:1])
    write("greet.yaml", blocks("watching", "yaml")[0].replace("http://127.0.0.1:8765", app.url))
    app.records.desk.receive("Ann", "Hello?")
    app.records.sessions.add("saved")
    cookie = {"name": "session", "value": "saved", "url": app.url}
    (home / "profiles").mkdir()
    for name in ("default", "erp"):
        write(home / "profiles" / f"{name}.json", json.dumps({"cookies": [cookie], "origins": []}))
    hand.run(write("earlier.yaml", "steps: [set: {a: 1}]"))
    for name, value in model.settings().items():
        monkeypatch.setenv(f"SUREHAND_{name.upper()}", value)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.apps.file_keyring.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("BROWSER", "true")

    def prepare(line):
        app.records.customers.clear()
        model.script(*SCRIPTS.get(line[0], ()))
        url = f"{app.url}/customers/new"
        if "prices.xlsx" in line:
            write_new(Path("prices.xlsx"), ["Code", "Price"], [["A", 2]])
            url = Shop(site, ("A", "Tea", "1")).list
        if "--group-by" in line:
            write_new(Path("orders.xlsx"), ["Order", "Item", "Quantity"], [["A", "Bolt", 4], ["A", "Nut", 5]])
            site.page("<p>Thanks</p>", "/done")
            url = site.page(grid(1))
        if "--window" in line:
            title = line[line.index("--window") + 1]
            display.start(sys.executable, write("erp.py", program_called(title)), "log")
            until(lambda: display.run("xdotool", "search", "--onlyvisible", "--name", title), "the window")
        if line[0] == "record":
            shutil.move(line[-1], "old.yaml")
        return [re.sub(r"^https?://.*", url, word) for word in line]

    return prepare


def carry_out(terminal, line):
    screen = terminal(*line)
    code = screen.converse(ANSWERS | ({"1 done": CTRL_C} if line[0] == "watch" else {}))
    assert (code == 0) != (REFUSALS.get(line[0], "\0") in screen.text), f"{line}\n{screen.text}"


@pytest.mark.parametrize(
    "page", [page for page in ENGLISH if commands(page) and page not in ("tutorial", "cluster")]
)
def test_a_pages_commands(page, desk, terminal, app):
    for line in commands(page):
        flow = Path("customers.yaml").read_text("utf-8")
        if page == "README" and line[0] == "run":
            write("customers.yaml", blocks(page, "yaml")[0].replace("https://crm.example", app.url))
        carry_out(terminal, desk(line))
        write("customers.yaml", flow)


def test_the_clusters_commands(desk, terminal, postgres, app):
    from tests.apps.servers import Temporal

    with Temporal() as temporal:
        [settings] = blocks("cluster", "toml")
        settings = re.sub('postgresql:[^"]*', postgres.new_database(), settings)
        write("surehand.toml", settings.replace("10.0.0.5:7233", temporal.address))
        work, *others = commands("cluster")
        worker = terminal(*work)
        worker.expect("takes rows")
        for line in others:
            carry_out(terminal, line)
        worker.type(CTRL_C)
        assert (worker.exit_code(), len(app.records.customers)) == (0, 1)
