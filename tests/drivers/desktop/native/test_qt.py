"""The Qt form through UI Automation or AX."""

from tests.apps.desktop.bench import SECRET

AWKWARD = "张三 {a}+^~% 00O81"


async def test_a_form_arrives_exactly(bench):
    await bench.launch("qt_form")
    fields = {
        "Name": AWKWARD,
        "City": "Oslo",
        "Tier": "Gold",
        "Quantity": 12,
        "Notes": "one\ntwo",
        "Active": True,
    }
    await bench.do({"fill_form": fields})
    assert (await bench.attempt({"fill": "Password", "value": "{{ secret.PASSWORD }}"})).ok
    await bench.do({"click": "Save", "expect": "Saved"})
    assert (fields | {"Password": SECRET}).items() <= bench.last("save").items()


async def test_what_is_disabled_covered_or_behind_a_dialog_is_refused(bench):
    await bench.launch("qt_form")
    for step in ({"fill": "Locked", "value": "x"}, {"click": "Archive"}, {"click": "Export"}):
        assert (await bench.fails(step)).code == "not_actionable"
    assert (await bench.attempt({"click": "Delete all"})).ok
    assert (await bench.fails({"click": "Nothing"})).code == "not_actionable"
    await bench.do({"click": "Yes", "expect": "Did delete"})
    assert bench.received() == [{"event": "delete"}]
