import pytest

from tests.apps.roundup import PASSWORD, Roundup

FLOW = """
name: file_issues
setup:
  - navigate: "{{ site }}"
  - fill: {css: "[name=__login_name]"}
    value: admin
  - fill: {css: "[type=password]"}
    value: "{{ secret.TRACKER }}"
  - press: Enter
steps:
  - navigate: "{{ site }}issue?@template=item"
  - fill_form: {Title: "{{ row.Title }}", Priority: "{{ row.Priority }}", Change Note: Seen today.}
  - click: Submit New Entry
    expect: created
  - fill_form: {Status: resolved, Assigned To: admin}
  - click: Submit Changes
    expect: edited ok
"""


@pytest.fixture
def tracker(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREHAND_SECRET_TRACKER", PASSWORD)
    with Roundup(tmp_path) as started:
        yield started


def test_issues_are_filed_and_closed_and_a_refusal_has_roundups_words(tracker, hand, tmp_path):
    (tmp_path / "flow.yaml").write_text(FLOW)
    rows = "Title,Priority\nPrinter failed: error 5,urgent\nNo priority,\n打印机 <b>坏了</b>,bug\n"
    (tmp_path / "rows.csv").write_text(rows, "utf-8")
    result = hand.run("flow.yaml", rows="rows.csv", vars={"site": tracker.url}, yes=True)
    assert tracker.issues() == [
        ("Printer failed: error 5", "urgent", "resolved", "admin"),
        ("打印机 <b>坏了</b>", "bug", "resolved", "admin"),
    ], result.errors
    assert (result.counts["done"], result.counts["failed"]) == (2, 1)
    assert "Required issue property priority not supplied" in result.errors[0].message
