"""Saving what was done, and running it."""

import asyncio
import re

import pytest

from benchmarks import form
from tests.apps import roundup
from tests.mcp.conftest import Person


def ref(reply, line):
    return re.search(rf"(e\d+) {line}", reply.text)[1]


@pytest.mark.long
async def test_a_customer_added_by_refs_replays_over_a_sheet_and_unattended_once_accepted(
    served, django, cli
):
    (served.files / "more.csv").write_text("Code,Full name,Tier\nC-2,Bo,Silver\nC-3,王芳,贵宾\n", "utf-8")
    person = Person({"approve": True}, {"approve": True}, {"approve": True, "all": True})
    async with served.connect(person, "legacy") as tools:
        sign_in = {"fill_form": {"Username": "admin", "Password": "{{ secret.CRM }}"}}
        await tools.do({"navigate": f"{django.url}/admin/"}, sign_in, {"click": "Log in"})
        page = await tools.do({"navigate": f"{django.url}/admin/crm/customer/add/"})
        code, name, tier = (
            ref(page, line) for line in ('textbox "Code"', 'textbox "Name"', 'combobox "Tier"')
        )
        rejected = await tools.act(steps=[{"fill": code, "value": "C-1"}, {"click": "Save"}])
        assert "Name: This field is required" in rejected.text
        await tools.do({"fill_form": {name: "Ada", tier: "Gold"}}, {"click": "Save"})
        columns = {"Code": "C-1", "Full name": "Ada", "Tier": "Gold"}
        assert '"Tier"' in (await tools.flow_save(name="add", columns=columns | {"Tier": "Tin"})).text
        saved = await tools.flow_save(name="add", columns=columns, key="Code")
        assert saved.data["yaml"].partition("steps:\n")[2] == (
            '  - navigate: "{{ site }}/admin/crm/customer/add/"\n'
            '  - fill: Code\n    value: "{{ row.Code }}"\n'
            "  - fill: Name\n    value: \"{{ row['Full name'] }}\"\n"
            '  - fill: Tier\n    value: "{{ row.Tier }}"\n'
            "  - click: Save\n    expect: was added successfully\n"
        )
        [listed] = [one for one in (await tools.flow_list()).data["flows"] if one["name"] == "add"]
        assert listed["columns"] == list(columns) and listed["unaccepted"]
        assert (await tools.flow_run(name="add", rows="more.csv")).data["counts"]["done"] == 2
        assert len(person.asked) == 3

        (served.files / "last.csv").write_text("Code,Full name,Tier\nC-4,Di,Bronze\n")
        env = {"SUREHAND_HOME": str(served.home), "ALLOWED_DOMAINS": "127.0.0.1"}
        run = ("run", "add", "--rows", served.files / "last.csv", "--yes")
        before = cli(*run, env=env | {"ALLOW_STATE_CHANGING_ACTIONS": "true"})
        assert (before.code, len(django.customers())) == (3, 3) and "surehand accept" in before.text
        assert "click: Save" in cli("accept", "add", env=env).out
        assert cli(*run, env=env).code == 0
        assert "a person's flow" in (await tools.flow_save(name="add")).text
    stored = [(one["code"], one["name"], one["tier"]) for one in django.customers()]
    assert stored == [
        ("C-1", "Ada", "gold"),
        ("C-2", "Bo", "silver"),
        ("C-3", "王芳", "vip"),
        ("C-4", "Di", "bronze"),
    ]


@pytest.mark.long
async def test_an_issue_filed_and_closed_in_roundup_replays(stdio, tmp_path):
    with roundup.Roundup(tmp_path) as tracker:
        async with stdio(person=Person(), SUREHAND_SECRET_TRACKER=roundup.PASSWORD) as tools:
            page = await tools.do({"navigate": tracker.url})
            user, password = re.search(r'(e\d+) textbox "Login".*\n(e\d+) textbox', page.text).groups()
            sign_in = {"fill_form": {user: "admin", password: "{{ secret.TRACKER }}"}}
            page = await tools.do(sign_in, {"click": "Login"})
            await tools.do(
                {"click": ref(page, 'link "Create New"')},
                {"fill_form": {"Title": "Printer jam", "Priority": "bug"}},
                {"click": "Submit New Entry"},
            )
            await tools.flow_save(name="file", columns={"Title": "Printer jam", "Priority": "bug"})
            await tools.do(
                {"click": "Show All"},
                {"click": "Printer jam"},
                {"fill": "Status", "value": "resolved"},
                {"click": "Submit Changes"},
            )
            await tools.flow_save(name="close", vars={"title": "Printer jam"})
            rows = [{"Title": "No toner", "Priority": "urgent"}, {"Title": "咖啡机", "Priority": "wish"}]
            assert (await tools.flow_run(name="file", rows=rows)).data["counts"]["done"] == 2
            assert (await tools.flow_run(name="close", vars={"title": "咖啡机"})).data["status"] == "done"
        assert [one[:3] for one in tracker.issues()] == [
            ("Printer jam", "bug", "resolved"),
            ("No toner", "urgent", "unread"),
            ("咖啡机", "wish", "resolved"),
        ]


async def test_a_long_run_gives_its_id_and_goes_on(stdio, site, home):
    (home / "flows").mkdir()
    steps = f"- navigate: {form.serve(site, save_seconds=0.3)}\n- fill: Code\n  value: '{{{{ row.Code }}}}'\n"
    (home / "flows" / "slow.yaml").write_text(f"steps:\n{steps}- click: Save\n")
    async with stdio("--patience", "0.1", ALLOW_STATE_CHANGING_ACTIONS="true") as tools:
        assert '"Code"' in (await tools.flow_run(name="slow")).text
        run = (await tools.flow_run(name="slow", rows=[{"Code": f"00{n}"} for n in range(3)])).data
        assert run["status"] == "running"
        while (state := await tools.run_state(run_id=run["run_id"])).data["status"] == "running":
            await asyncio.sleep(0.1)
    assert state.data["counts"]["done"] == 3
    assert [one["Code"] for one in site.saved] == ["000", "001", "002"]
