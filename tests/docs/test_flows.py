"""Every flow and piece of Python in the manual is run, on an application that has what it names."""

import asyncio
import base64
import builtins
import json
import shutil
import sys
from datetime import date
from pathlib import Path

import docx
import openpyxl
import pyotp
import pytest
from PIL import Image

from surehand import AsyncSurehand
from surehand.demo.workbook import write_workbook
from surehand.drivers.office.new_file import write_new
from surehand.runtime.library import EXAMPLES
from tests.apps.assisted import write
from tests.apps.django_admin import sheets
from tests.apps.models import act, call, done, plan
from tests.apps.site import Reply
from tests.apps.till import counted
from tests.docs.manual import blocks

pytestmark = pytest.mark.long
linux = pytest.mark.skipif(sys.platform != "linux", reason="The virtual screen is Linux's")
ERP = """
from pathlib import Path
def post_invoice(number, token):
    Path("posted").write_text(number + token)
def total_of(number):
    return 12.5
"""
SECRETS = {"ERP": "key!", "ERP_KEY": "JBSWY3DPEHPK3PXP" * 2, "INTRANET": "sesame"}
SALES = [["Region", "Units", "Amount"], ["North", 1, 2.5], ["North", 2, 5]]


@pytest.fixture
def follow(person, site):
    """Runs a block. One that is only steps runs on `page`."""

    def run(text, page=None, rows=None, settings=(), **options):
        if text.startswith("- "):
            text = f"steps:\n- navigate: {site.page(page)}\n{text}"
        with person.hand(secrets=SECRETS, **dict(settings)) as hand:
            sheet = write("rows.csv", rows) if isinstance(rows, str) else rows
            result = hand.run(write("flow.yaml", text), rows=sheet, **options)
        assert result.exit_code == 0, result.errors
        return result

    return run


def flow(page, number):
    return blocks(page, "yaml")[number]


def values(file, sheet):
    return list(openpyxl.load_workbook(file)[sheet].values)


def test_access_one_time_code(follow, site):
    url = site.page("<form action=/check><label>Verification code <input name=code></label><button>Verify")
    site.page("<h1>Orders</h1>", "/check")
    follow(flow("access", 0).replace("https://erp.example/two-factor", url))
    [code] = [one.query["code"] for one in site.requests if one.path == "/check"]
    assert pyotp.TOTP(SECRETS["ERP_KEY"]).verify(code, valid_window=2)


def test_access_http_sign_in(follow, site):
    refusal = Reply("Who?", 401, {"WWW-Authenticate": 'Basic realm="intranet"'})
    url = site.route("/orders", lambda got: "Orders" if "authorization" in got.headers else refusal)
    follow(flow("access", 1).replace("https://intranet.example/orders", url))
    assert site.requests[-1].headers["authorization"] == f"Basic {base64.b64encode(b'ann:sesame').decode()}"


def test_flows_customers(follow, django):
    rows = sheets.write_workbook(Path("rows.xlsx"), sheets.customers(1))
    follow(flow("flows", 0), rows=rows, vars={"site": django.url})
    assert django.codes() == ["00001"]


def test_files_inbox(follow):
    Path("inbox").mkdir()
    write("inbox/a.pdf", "scan")
    follow(flow("files", 0))
    assert [one.name for one in Path("done").glob("*/*")] == ["a.pdf"]
    assert values("register.xlsx", "Files") == [("File", "Bytes"), ("a.pdf", 4)]


def test_files_reconciliation(follow):
    write("ledger.csv", "Invoice,Amount\nA,1.50\nB,2\nC,3")
    write("bank.csv", "Reference,Amount\nA,1.51\nB,5")
    follow(flow("files", 1))
    assert values("report.xlsx", "Differing")[1:] == [("B", 2, "B", 5, "Amount: 2 / 5")]
    assert values("report.xlsx", "Unpaid")[1:] == [("C", 3)]


def test_flows_choices(follow, site):
    page = """<button onclick="this.remove()">Accept cookies</button><p id=say></p>
    <table><thead><tr><th>Item<tbody id=t></table>
    <button onclick="t.insertRow().innerHTML = '<td><input>'">Add line</button>
    <button onclick="say.textContent = 'Total: 9'">Recalculate</button>
    <button onclick="post([...t.querySelectorAll('input')].map((one) => one.value))
      .then(() => say.textContent = 'Order created: SO-7')">Save</button>"""
    site.page(page, "/orders/new")
    rows = "Order,State,Item\n1,new,Tea\n1,new,Cups\n2,cancelled,Pots"
    result = follow(flow("flows", 1), rows=rows, vars={"site": site.url})
    assert (site.saved, result.outputs) == ([["Tea", "Cups"]], {2: {"number": "SO-7"}})


def test_flows_recipe(follow, app):
    found = follow(flow("flows", 2).replace("http://localhost:8000", app.url)).outputs["found"]
    assert found["titles"][0] == "Basic Keyboard 键盘"


def test_browser_targets(follow, site):
    page = """<table><tr><th>Code<th>Stock<th>
    <tr><td>A-1<td><td><button onclick="post(['gone'])">Delete</button>
    <tr><td>SKU-40<td><input id=s><td></table><fieldset><legend>Shipping address</legend><label>City <input>
    </label></fieldset><fieldset><legend>Billing address</legend><label>City <input id=c></label></fieldset>
    <button onclick="post([s.value, c.value])">Save</button>"""
    follow(flow("browser", 0) + "- click: Save", page, "Code\nA-1")
    assert site.saved == [["gone"], ["5", "Oslo"]]


def test_browser_tables(follow):
    page = """<table><caption>Open orders</caption><tr><th>Order<tr><td id=o>A</table>
    <button onclick="o.textContent = 'B'; this.disabled = true">Next page</button>"""
    assert follow(flow("browser", 1), page).outputs == {"orders": [{"Order": "A"}, {"Order": "B"}]}


def test_browser_download(follow, site):
    site.route("/file", Reply(b"report", headers={"Content-Disposition": "attachment"}))
    page = """<button onclick="setTimeout(() => d.disabled = false, 300)">Generate</button>
    <button id=d disabled onclick="location = '/file'">Download</button>"""
    follow(flow("browser", 2), page)
    assert Path(f"reports/{date.today():%Y-%m}.xlsx").read_bytes() == b"report"


def test_models_agent(follow, site, model):
    page = (
        """<p id=say></p><button onclick="post([7]).then(() => say.append('It is closed'))">Submit</button>"""
    )
    model.script(plan(), act({"click": "Submit"}), done("It is closed"))
    follow(flow("models", 0), page, "Ticket\n7", model.settings())
    assert site.saved == [[7]]


def test_models_ask(follow, model):
    answer = ["7", 12.5, "2026-05-12", True, "invoice"]
    model.script(call("answer", **{f"field_{number}": one for number, one in enumerate(answer, 1)}))
    invoice = follow(flow("models", 1), "<p>Invoice 7", settings=model.settings()).outputs["invoice"]
    assert (invoice["total"], invoice["due"]) == (12.5, date(2026, 5, 12))


def test_models_describe(follow, site, model):
    page = "".join(f"""<tr><td>{code}<td><button onclick="post(['{code}'])">★</button>""" for code in "AB")
    model.script(call("mark", number=1))
    follow(flow("models", 2), f"<table>{page}</table>", "Code\nB", model.settings())
    assert site.saved == [["B"]]


def test_models_interruptions(follow, site):
    url = site.page("""<button onclick="post([1])">Save</button>
    <dialog id=d>Scheduled maintenance <button onclick="d.close()">OK</button></dialog>
    <script>d.showModal()</script>""")
    follow(flow("models", 3) + f"steps: [navigate: '{url}', {{click: Save, timeout: 1}}]")
    assert site.saved == [[1]]


def test_office_rows(follow):
    write("export.csv", "Order,Item,Price,Count\n007,Tea,3.50,2\n")
    follow(flow("office", 0))
    assert values("master.xlsx", "Orders")[1] == ("007", "Tea", 3.5, 2, "=C2*D2")


def test_office_summary(follow):
    write_new(Path("sales.xlsx"), SALES[0], SALES[1:])
    follow(flow("office", 1))
    assert values("sales.xlsx", "Summary")[1:] == [("North", 2, 3, 7.5), ("Total", 2, 3, 7.5)]


def test_office_word(follow):
    (letter := docx.Document()).add_paragraph("Dear {{ Code }}")
    letter.save("letter.docx")
    follow(flow("office", 2), rows="Code\nA/1")
    assert [docx.Document(one).paragraphs[0].text for one in Path("letters").iterdir()] == ["Dear A/1"]
    follow(flow("office", 3))
    assert docx.Document("report.docx").tables[0].rows[1].cells[0].text == "华东"


def test_python_call_and_its_verify(follow):
    write("erp.py", ERP)
    result = follow(flow("python", 0) + flow("runs", 0), rows="Invoice,Total\nI-1,12.50")
    assert (counted(result), Path("posted").read_text()) == ({"done": 1}, "I-1key!")


def test_python_programs(app, site, monkeypatch, capsys):
    text = (EXAMPLES / "enter_customers.yaml").read_text("utf-8")
    write("customers.yaml", text.replace("http://127.0.0.1:8765", app.url))
    write_workbook(Path("customers.xlsx"))
    url = site.page('<label>Name <input id=n></label><button onclick="post([n.value])">Save</button>')
    monkeypatch.setattr(builtins, "input", lambda _: "no")
    for program in blocks("python", "python"):
        exec(program.replace("https://erp.example/customers/new", url), {})
    assert (len(app.records.customers), site.saved) == (7, [["王芳"]])
    assert "6 app_error" in capsys.readouterr().out


def test_architecture_adds_an_action(cli, site):
    write("counting.py", "\n".join(blocks("architecture", "python")))
    (about := Path("counting-1.dist-info")).mkdir()
    write(about / "METADATA", "Name: counting\nVersion: 1\n")
    write(about / "entry_points.txt", "[surehand.actions]\ncounting = counting\n")
    steps = [{"navigate": site.page("<button>Drop</button>" * 3)}, {"count": "Drop", "save_as": "found"}]
    ran = cli("run", write("flow.yaml", json.dumps({"steps": steps})), "--json", env={"PYTHONPATH": "."})
    assert ran.json["outputs"] == {"found": 3}, ran.text


async def test_watching(app):
    app.records.desk.receive("Ann", "Hello?")
    async with AsyncSurehand() as hand:
        text = flow("watching", 0) + flow("watching", 1)
        watch = asyncio.create_task(hand.watch(write("greet.yaml", text), vars={"site": app.url}, yes=True))
        while not (app.records.desk.answers or watch.done()):
            await asyncio.sleep(0.05)
        hand.stop()
        assert counted(await watch) == {"done": 1}
    assert [one.text for one in app.records.desk.answers] == ["Hello Ann, we are looking into it."]


@linux
def test_desktop(display, follow):
    shutil.copy(EXAMPLES / "small_erp.py", ".")
    text = flow("desktop", 0).replace(r"C:\Program Files\ERP\erp.exe", "python")
    text = text.replace("[--company", "[small_erp.py, --company")
    result = follow(text, rows="Number,Customer,Date,Urgent\n1,王芳,2026-05-12,是")
    assert result.outputs == {2: {"order": "SO-0001"}}
    assert Path("orders.csv").read_text("utf-8").strip() == "SO-0001,王芳,Copper wire,1,2026-05-12,yes"


def test_desktop_looks_like(follow):
    page = '<div role=img aria-label="Sales chart" style="width: 90px; height: 40px; background: red"></div>'
    Image.new("RGB", (90, 40), "red").save("chart.png")
    assert follow(flow("desktop", 1), page).status == "done"
