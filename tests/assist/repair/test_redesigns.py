"""Flows that were made on one version of a real application, run unchanged on another."""

from pathlib import Path

import pytest

from surehand import Answer, Surehand
from tests.apps import roundup
from tests.apps.assisted import write
from tests.apps.django_admin import PASSWORD, DjangoAdmin, sheets

# No check quotes the interface, as a repair never changes a check.
CUSTOMERS = (
    (Path(sheets.__file__).parent / "customers.yaml")
    .read_text()
    .replace("    expect: was added successfully\n", "")
)
ISSUES = """
setup:
  - navigate: "{{ site }}"
  - fill: {css: "[name=__login_name]"}
    value: admin
  - fill: {css: "[type=password]"}
    value: "{{ secret.TRACKER }}"
  - click: Login
steps:
  - navigate: "{{ site }}issue?@template=item"
  - fill_form: {Title: "{{ row.Title }}", Priority: "{{ row.Priority }}", Change Note: Seen today.}
  - click: Submit New Entry
    expect: created
"""


def enter(folder, look, asked):
    rows = sheets.customers(2)
    (folder / look).mkdir(exist_ok=True)
    with (
        DjangoAdmin(folder / look, look) as django,
        Surehand(
            approver=lambda one: asked.append(one) or Answer(True, True), secrets={"CRM": PASSWORD}
        ) as hand,
    ):
        sheet = sheets.write_workbook(folder / "rows.xlsx", rows)
        result = hand.run(folder / "flow.yaml", rows=sheet, vars={"site": django.url}, yes=True)
        assert sheets.stored(django) == list(map(sheets.as_stored, rows)), result.errors
        return [event["message"] for event in hand.audit(result.run_id) if event["kind"] == "repair"]


@pytest.mark.long
def test_a_flow_from_django_3_runs_on_5_on_unfold_and_in_chinese(tmp_path):
    write("flow.yaml", CUSTOMERS)
    asked = []
    for look in ("3.2", "", "unfold"):
        assert (enter(tmp_path, look, asked), asked) == ([], []), look
    repairs = enter(tmp_path, "chinese", asked)
    assert len(repairs) == 11, repairs
    # Even under --yes.
    assert 'click button "保存"' in [one.control for one in asked if one.kind == "commit"]
    remembered = (tmp_path / "flow.targets.json").read_text("utf-8")
    assert not any(word in remembered for word in ("00001", "Brien", "example.com", "Tr0ub"))


@pytest.mark.long
def test_a_flow_from_roundups_classic_template_runs_on_jinja2(tmp_path, person):
    flow, rows = write("flow.yaml", ISSUES), write("rows.csv", "Title,Priority\nPrinter,urgent\n打印机,bug\n")
    for template in ("classic", "jinja2"):
        (tmp_path / template).mkdir()
        with (
            roundup.Roundup(tmp_path / template, template) as tracker,
            person.hand(secrets={"TRACKER": roundup.PASSWORD}) as hand,
        ):
            result = hand.run(flow, rows=rows, vars={"site": tracker.url}, yes=True)
            assert tracker.notes() == ["Seen today."] * 2, result.errors
            assert [one[:2] for one in tracker.issues()] == [("Printer", "urgent"), ("打印机", "bug")], (
                result.errors
            )
