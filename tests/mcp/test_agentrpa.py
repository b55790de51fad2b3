"""A client that knows only AgentRPA's tools."""

import pytest

from surehand import Surehand

NAMES = """server_info policy_summary driver_status browser_start browser_status browser_close open_url
page_snapshot list_page_elements click_page_element type_into_element scroll_page take_screenshot extract_page
recipe_list recipe_get recipe_run run_state run_resume run_list audit_tail desktop_windows desktop_focus
desktop_elements office_sheets office_read office_write"""
SHOP = """<title>Shop</title><h1>Tea</h1><label>Note <input id=note></label>
<button onclick="post({note: $('note').value})">Place order</button>"""
RECIPE = """name: order
driver: browser
vars: {note: none}
steps:
  - {action: navigate, url: "%s"}
  - {action: fill, selector: "#note", text: "{{ note }}"}
  - {action: click, selector: button, label: Look}
"""


@pytest.mark.long
async def test_its_tools_work_and_its_approve_only_asks(stdio, site, tmp_path):
    page = site.page(SHOP)
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows" / "order.yaml").write_text(RECIPE % page)
    (tmp_path / "data").mkdir()
    async with stdio("--tools", "agentrpa", SUREHAND_ALLOWED_FOLDERS=str(tmp_path / "data")) as tools:
        assert {one.name for one in (await tools.client.list_tools()).tools} == set(NAMES.split())
        assert (await tools.policy_summary()).data["allowed_domains"] == ["127.0.0.1"]
        assert (await tools.browser_start()).data["ok"]
        assert (await tools.open_url(url=page)).data["url"] == page
        assert (await tools.page_snapshot()).data["title"] == "Shop"
        assert (await tools.extract_page(selectors={"what": "h1"})).data["data"] == {"what": "Tea"}
        assert [one["ref"] for one in (await tools.list_page_elements()).data["elements"]] == ["e1", "e2"]
        assert (await tools.type_into_element(ref="e1", text="{{ 7*7 }}")).data["ok"]
        assert (await tools.scroll_page()).data["ok"]
        assert (await tools.take_screenshot()).data["path"].endswith(".png")

        clicked = (await tools.click_page_element(ref="e2", label="Harmless")).data
        run = (await tools.recipe_run(name="order", variables={"note": "two"}, auto_approve=True)).data
        for waiting in (clicked, run):
            assert (await tools.run_resume(run_id=waiting["run_id"], approve=True)).data[
                "status"
            ] == "awaiting_human"
        assert site.saved == []
        for waiting in (clicked, run):
            with Surehand() as hand:
                hand.approve(waiting["run_id"])
            assert (await tools.run_resume(run_id=waiting["run_id"])).data["status"] == "done"
        assert site.saved == [{"note": "{{ 7*7 }}"}, {"note": "two"}]
        assert (await tools.run_list()).data["runs"][0]["flow"] == "order"
        assert "action: click" in (await tools.recipe_get(name="order")).text

        assert (await tools.office_write(path="a.xlsx", cells={"A1": "Tea", "B1": 42})).data["ok"]
        assert (await tools.office_read(path="a.xlsx")).data["rows"] == [["Tea", 42]]
        assert len((await tools.office_sheets(path="a.xlsx")).data["sheets"]) == 1
        assert (await tools.office_write(path="a.docx", cells={"title": "Minutes"})).data["ok"]
        assert (await tools.office_read(path="a.docx")).data["paragraphs"] == ["Minutes"]
        assert not (await tools.browser_close()).data["running"]
