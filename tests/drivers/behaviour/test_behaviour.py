"""What every driver of a screen must do, with the same steps, judged by what the application received.

Tk has no control tree, so it takes part as far as pixels allow. The `xa11y` kinds run the adapter that
Windows and macOS use.
"""

import pytest

from tests.apps.desktop.bench import SECRET

pytestmark = pytest.mark.outside
AWKWARD = "张三 {a}+^~% (00O81) {{ 7*7 }}"
TREES = ("browser", "gtk", "qt")
XA11Y = ("gtk-xa11y", "qt-xa11y")
SAVE = {"click": "Save", "expect": "Saved"}


def on(*kinds):
    def mark(test):
        test.kinds = kinds
        return test

    return mark


def saved(form, *names):
    [record] = form.received("save")
    return [record[name] for name in names]


@on(*TREES, "tk", "gtk-doubled", "qt-doubled", "tk-doubled", *XA11Y)
async def test_a_form_arrives_exactly(form, kind):
    await form.do({"fill_form": {"Name": "{{ name }}", "City": "Oslo"}}, name=AWKWARD)
    await form.do({"fill_form": {"Tier": "Gold", "Active": "是"}})
    assert (await form.attempt({"fill": "Password", "value": "{{ secret.PASSWORD }}"})).ok
    await form.do(SAVE)
    assert saved(form, "Name", "City", "Tier", "Active", "Password") == [
        AWKWARD,
        "Oslo",
        "Gold",
        True,
        SECRET,
    ]
    [question] = form.asked
    assert question.values["Name"] == AWKWARD and SECRET not in str(question)


@on("gtk", "qt", "tk")
async def test_a_window_that_has_moved_is_followed(form, display):
    await form.do({"fill": "Name", "value": "Ann"})
    name = (await form.observe()).ref("Name")
    window = display.run("xdotool", "getactivewindow").strip()
    display.run("xdotool", "windowmove", "--sync", window, "37", "91")
    await form.do({"fill": {"ref": name}, "value": "Bea"}, {"fill": "City", "value": "Rome"}, SAVE)
    assert saved(form, "Name", "City") == ["Bea", "Rome"]


@on(*TREES, "qt-doubled", "qt-xa11y")
async def test_numbers_lines_radios_and_far_options(form, kind):
    fields = {"Name": "Ann", "Quantity": 12, "Notes": "one\ntwo", "Delivery": "Courier", "Tier": "Level 90"}
    await form.do({"fill_form": fields}, SAVE)
    assert saved(form, *fields) == list(fields.values())
    assert await form.do({"read": "Tier"}) == "Level 90"
    await form.do({"expect": {"value": {"of": "Quantity", "is": 12}, "enabled": "Save", "gone": "Recount"}})


async def test_what_cannot_be_filled_is_refused_and_nothing_else_is_touched(form, kind):
    await form.do({"fill": "Name", "value": "Ann"})
    assert (await form.fails({"fill": "Locked", "value": "changed"})).code == "not_actionable"
    cut = await form.fails({"fill": "Code", "value": "1234567", "timeout": 30})
    assert cut.code == "mismatch" and '"12345"' in cut.message
    assert (await form.fails({"fill": "Password", "value": "typed in the flow"})).code == "denied"
    missing = await form.fails({"fill": "Citty", "value": "Oslo"})
    assert missing.code == "not_found" and 'Did you mean "City"?' in missing.fix
    await form.do(SAVE)
    assert saved(form, "Name", "Locked", "Password") == ["Ann", "fixed", ""]


@on(*TREES, "qt-xa11y")
async def test_disabled_and_covered_buttons_are_not_pressed(form):
    assert "disabled" in (await form.fails({"click": "Archive"})).message
    covered = await form.fails({"click": "Export"})
    assert covered.code == "not_actionable" and "Wait" in covered.message
    assert not (await form.fails({"fill": "Tier", "value": "Gol", "timeout": 1})).ok
    assert await form.do({"read": "Tier"}) == "Basic"
    assert form.received() == []


async def test_a_click_that_does_nothing_fails_though_a_clock_ticks(form):
    assert (await form.attempt({"click": "Nothing"})).code == "no_effect"
    await form.do({"click": "File"}, {"click": "Recount", "expect": "Did recount"})
    assert form.received() == [{"event": "recount"}]


@pytest.mark.parametrize(("name", "words"), [("", "Name is required"), ("late", "the period is closed")])
async def test_a_refusal_fails_the_step_with_its_words(form, name, words):
    assert (await form.attempt({"fill": "Name", "value": name, "blank": "keep"})).ok
    refused = await form.attempt({"click": "Save", "settle": 20})
    assert (refused.verdict, refused.code) == ("failed", "app_error") and words in refused.message
    assert form.received() == []


@on("gtk", "qt")
async def test_the_last_saved_is_no_evidence_for_the_next(form):
    await form.do({"fill": "Name", "value": "Ann"}, SAVE)
    assert (await form.attempt(SAVE)).verdict == "in_doubt"
    assert len(form.received("save")) == 2


@on(*TREES, "tk", "qt-xa11y")
async def test_a_commit_and_its_confirmation_ask_once_and_nothing_behind_the_dialog_is_reached(form):
    form.approves = False
    assert (await form.attempt({"click": "Delete all"})).code == "denied"
    form.approves, form.asked = True, []
    assert (await form.attempt({"click": "Delete all"})).ok
    assert (await form.fails({"fill": "City", "value": "Oslo"})).code in ("not_actionable", "not_found")
    assert form.received() == []
    await form.do({"click": "Yes", "expect": "Did delete"})
    assert (len(form.asked), form.received()) == (1, [{"event": "delete"}])


@on(*TREES)
async def test_a_field_that_was_wiped_is_filled_again_before_the_commit(form):
    await form.do({"fill_form": {"Name": "Ann", "City": "Wipe"}}, SAVE)
    assert saved(form, "Name", "City") == ["Ann", "Wipe"]


@on(*TREES, "gtk-xa11y")
@pytest.mark.long
async def test_a_long_table_is_read_whole_and_any_row_can_be_opened(form, kind):
    count = 30 if kind in XA11Y else 1000
    await form.do({"click": "People"}, {"click": "People"})
    rows = await form.do({"read_table": None, "timeout": 60})
    assert [row["Number"] for row in rows] == [f"{number:05}" for number in range(1, count + 1)]
    assert rows[0] == {"Number": "00001", "Person": "Alice", "Town": "北京"}
    far = f"Person {count * 9 // 10}"
    await form.do({"click": {"row": far, "column": "Town"}, "count": 2, "expect": "Did open"})
    assert form.received() == [{"event": "open", "person": far}]
    assert (await form.fails({"click": "Oslo"})).code == "ambiguous"


@on("gtk")
@pytest.mark.long
async def test_a_double_click_right_after_a_click_on_another_row_opens_its_row(form):
    await form.do({"click": "People"}, {"click": "People"})
    await form.do(
        {"click": {"row": "Person 5", "column": "Town"}},
        {"click": {"row": "Person 8", "column": "Town"}, "count": 2, "expect": "Did open"},
    )
    assert form.received() == [{"event": "open", "person": "Person 8"}]


@on(*TREES)
@pytest.mark.long
async def test_a_field_out_of_view_is_scrolled_to_and_an_icon_goes_by_its_tooltip(form):
    await form.do({"fill": "Name", "value": "Ann"}, {"click": "More"})
    await form.do({"fill_form": {"Extra 29": "far", "Extra 2": "near"}}, SAVE)
    assert saved(form, "Extra 29", "Extra 2", "Extra 28") == ["far", "near", ""]
    await form.do({"click": "Reload", "expect": "Did reload"})


async def test_a_snapshot_names_the_controls_and_hides_the_password(form, kind):
    assert (await form.attempt({"fill": "Password", "value": "{{ secret.PASSWORD }}"})).ok
    snapshot = await form.observe()
    controls = {one.name: one for one in snapshot.elements if one.ref}
    assert [controls[name].role for name in ("City", "Active", "Save")] == ["textbox", "checkbox", "button"]
    assert controls["Locked"].value == "fixed" and SECRET not in snapshot.text()
    assert controls["Save"].confidence == ("low" if kind == "tk" else "high")
    assert kind == "tk" or "disabled" in controls["Locked"].states


@on(*TREES)
async def test_typing_never_presses_enter_or_a_button(form):
    await form.do({"fill": "Name", "value": "Ann"}, {"click": "Name"})
    assert (await form.fails({"type": "Ada\n"})).code == "bad_value"
    await form.do(SAVE)
    refused = await form.fails({"type": " "})
    assert refused.code == "not_actionable" and "takes no text" in refused.message
    assert saved(form, "Name") == ["Ann"]


@on(*TREES)
async def test_keys_are_named_alike_and_edit_the_field_that_has_the_focus(form):
    await form.do({"click": "Name"}, {"type": "Ann"})
    await form.do({"press": "ControlOrMeta + back_space"}, {"type": "Ada 李"})
    unknown = await form.fails({"press": "Entre"})
    assert (unknown.code, unknown.fix) == ("bad_value", 'Did you mean "Enter"?')
    await form.do(SAVE)
    assert saved(form, "Name") == ["Ada 李"]


@on(*TREES)
async def test_a_state_that_already_holds_is_no_failure(form):
    await form.do({"click": "Details"}, {"click": "Ship"}, {"fill": "Name", "value": "Ann"}, SAVE)
    assert saved(form, "Delivery") == ["Ship"]


@on(*TREES)
async def test_a_part_of_a_text_is_read_by_a_pattern_and_data_matches_only_whole(form):
    await form.do({"fill": "Name", "value": "INV-998"}, SAVE)
    assert await form.do({"read": {"contains": "Saved"}, "pattern": r"INV-(\d+)"}) == "998"
    await form.do({"expect": "Saved {{ no }}"}, no="INV-998")
    await form.do({"expect": {"not": "Saved {{ no }}"}}, no="INV-99")


@on(*TREES)
async def test_no_part_of_a_secret_is_read_out(form):
    await form.do({"fill": "Name", "value": "{{ secret.PASSWORD }}"}, SAVE)
    assert saved(form, "Name") == [SECRET]
    part = await form.do({"read": {"contains": "Saved"}, "pattern": "Saved (.{3})"})
    assert part != SECRET[:3] and SECRET[:5] not in str(await form.do({"snapshot": None}))
