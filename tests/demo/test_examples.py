from datetime import date, datetime, timedelta
from pathlib import Path

import docx
import openpyxl
import pytest
from PIL import Image

from surehand import Surehand
from surehand.demo.records import PASSWORD, PRODUCTS, orders_in
from surehand.demo.server import serving

FOLDER = Path("surehand-demo")


@pytest.fixture
def app():
    with serving(0) as app:
        yield app


@pytest.fixture
def hand():
    with Surehand(secrets={"DEMO": PASSWORD}) as hand:
        yield hand


def lines(name):
    return list(openpyxl.load_workbook(FOLDER / name).active.values)


def test_ecom_collect(hand, app):
    result = hand.run("ecom_collect", vars={"site": app.url, "search": "显示器"})
    assert result.exit_code == 0, result.errors
    offered = [tuple(one.values()) for one in PRODUCTS if "显示器" in one["title"]]
    assert lines("products.xlsx") == [("SKU", "Title", "Price"), *offered]
    assert "page 1 of 3" in result.outputs["first_page"]["text"]


def test_web_form(hand, app):
    result = hand.run("web_form", vars={"site": app.url, "message": "<b>{{ 7*7 }}"}, yes=True)
    assert result.outputs == {"reference": "M-1001"}, result.errors
    (message,) = app.records.messages
    assert (message["company"], message["message"], message["call"]) == (
        "青松贸易有限公司",
        "<b>{{ 7*7 }}",
        "on",
    )


def test_office_report(cli):
    assert cli("run", "office_report").code == 0
    assert lines("summary.xlsx")[1::4] == [("华东", 3, 42, 9488.3), ("Total", 10, 142, 25119.25)]
    report = docx.Document(FOLDER / "report.docx")
    assert {"Revenue: 25,119.25", "Best region: 华东"} <= {one.text for one in report.paragraphs}
    assert [cell.text for cell in report.tables[0].rows[-1].cells] == ["Total", "10", "142", "25,119.25"]


def test_social_publish(hand, app):
    waiting = hand.run("social_publish", vars={"site": app.url}, yes=True)
    assert (waiting.exit_code, app.records.posts) == (3, [])
    with Image.open(FOLDER / "preview.png") as preview:
        assert preview.width > 600
    hand.approve(waiting.run_id)
    assert hand.resume(waiting.run_id).exit_code == 0
    assert hand.run("social_publish", vars={"site": app.url}).counts["skipped"] == 1
    assert [post["title"] for post in app.records.posts] == ["本周新品 New this week"]


@pytest.mark.long
def test_report_export(hand, app):
    last = date.today().replace(day=1) - timedelta(days=1)
    months = [f"{last.replace(day=1) - timedelta(days=1):%Y-%m}", f"{last:%Y-%m}"]
    assert hand.run("report_export", vars={"site": app.url, "month": months[0]}).exit_code == 0
    assert hand.run("report_export", vars={"site": app.url}).exit_code == 0
    assert hand.run("report_export", vars={"site": app.url}).counts["skipped"] == 1
    assert sorted(path.name for path in FOLDER.glob("exports/*")) == [f"orders-{one}.csv" for one in months]
    assert lines("orders.xlsx")[1:] == [
        (order, datetime.fromisoformat(day), region, float(amount))
        for month in months
        for order, day, region, amount in orders_in(month)
    ]
