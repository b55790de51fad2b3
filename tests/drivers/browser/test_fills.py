"""Native fields and home-made widgets, judged by what the form sends."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.drivers.browser.conftest import SECRET

SAVE = {"click": "Save"}


@pytest.fixture
def form(page, site):
    site.page("Done", "/save")
    return lambda fields: page.open(f"<form method=post action=/save>{fields}<p><button>Save</button></form>")


@pytest.mark.parametrize(
    ("field", "value", "sent"),
    [
        ("<input name=v value=old>", "15% (net) {a}+^~ <b> =1+1 张三 😀", None),
        ("<input name=v>", "{{ 7*7 }}", None),
        ("<input name=v value=old>", "", ""),
        ("<input name=v onkeydown=0>", "张三 A-1", None),
        ("<input name=v type=number step=any>", "1,200.50", "1200.50"),
        ("<input name=v>", Decimal("12.50"), "12.50"),
        ("<input name=v onblur='value = (+value).toLocaleString()'>", 1200, "1,200"),
        ("<textarea name=v></textarea>", "a\n\tb", "a\r\n\tb"),
        ("<input name=v type=date>", "2026年5月12日", "2026-05-12"),
        ("<input name=v type=datetime-local>", datetime(2026, 5, 12, 9, 30), "2026-05-12T09:30"),
        ("<input name=v type=time>", "9:30", "09:30"),
        ("<input name=v type=month>", "2026-05", None),
        ("<input name=v type=range>", 70, "70"),
        ("<input name=v placeholder=dd/mm/yyyy>", date(2026, 4, 3), "03/04/2026"),
        ("<select name=v><option><option value=1>Acme Ltd<option value=2>Acme</select>", "ACME", "2"),
        ("<select name=v><option><option value=cn>China</select>", "cn", None),
        ("<select name=v><option><option value=1>Yes<option value=0>No</select>", "否", "0"),
        ("<select name=v multiple><option selected>A<option>B<option>C</select>", "B, C", ["B", "C"]),
        ("<input name=v type=checkbox>", "是", "on"),
        ("<input name=v type=radio value=m>Male <input name=v type=radio value=f>Female", "Female", "f"),
        ("<input name=v type=checkbox value=a checked>A <input name=v type=checkbox value=b>B", "B", "b"),
        ("<input name=v list=l><datalist id=l><option>Oslo</datalist>", "Oslo", None),
    ],
)
async def test_one_fill_works_each_native_field(page, site, form, field, value, sent):
    await form(f"<div>Value:</div>{field}")
    await page.do({"fill": "Value", "value": "{{ value }}"}, SAVE, value=value)
    assert site.saved == [{"v": value if sent is None else sent}]


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("<input>", "two\nlines", "mismatch"),
        ("<input oninput='value = value.toUpperCase()'>", "abc", "mismatch"),
        ("<input onblur='value = +value'>", "00420", "mismatch"),
        ("<input type=number>", "many", "mismatch"),
        ("<input type=date>", "03/04/2026", "bad_value"),
        ("<input type=range max=10>", 70, "mismatch"),
        ("<input type=checkbox>", "perhaps", "bad_value"),
        ("<input type=checkbox onclick='return false'>", "yes", "mismatch"),
        ("<input type=file>", "nowhere.pdf", "file"),
        ("<input type=password>", "hunter2", "denied"),
        ("<fieldset disabled><input></fieldset>", "a", "not_actionable"),
        ("<select><option><option>Acme Holdings</select>", "Acme", "not_found"),
        ("<select><option><option value=1>Li Wei<option value=2>Li Wei</select>", "Li Wei", "ambiguous"),
        ("<select><option><option disabled>Gold</select>", "Gold", "not_actionable"),
    ],
)
async def test_a_value_that_does_not_go_in_fails(page, site, form, field, value, code):
    await form(f"<label>Value {field}</label>")
    assert (await page.fails({"fill": "Value", "value": value})).code == code
    assert site.saved == []


async def test_a_select_that_depends_on_another_is_waited_for_and_its_hidden_twin_left(page, site, form):
    await form("""<label>Province <select name=p onchange="setTimeout(() => {
        x.hidden = true; y.hidden = false;
        y.querySelector('select').innerHTML = '<option><option>Ningbo<option>Hangzhou' }, 500)">
        <option>Jiangsu<option>Zhejiang</select></label>
        <label id=x>City <select name=a><option><option>Suzhou</select></label>
        <label id=y hidden>City <select name=b></select></label>""")
    await page.do({"fill_form": {"Province": "Zhejiang", "City": "Hangzhou"}}, SAVE)
    assert site.saved == [{"p": "Zhejiang", "a": "", "b": "Hangzhou"}]


async def test_a_drop_down_made_of_divs(page, site, form):
    await form("""<input type=hidden name=v id=v><p>Tier</p><div class=dropdown style="position:relative">
        <div id=c onclick="m.hidden = !m.hidden">Choose ▾</div>
        <div id=m hidden style="position:absolute;background:#fff;cursor:pointer"
          onclick="v.value = c.textContent = event.target.textContent; hidden = true">
        <div>Gold plus</div><div>Gold</div></div></div>""")
    await page.do({"fill": "Tier", "value": "Gold"}, SAVE)
    assert site.saved == [{"v": "Gold"}]


async def test_a_type_ahead_that_needs_a_choice_refuses_free_text(page, site, form):
    await form("""<label>Company <span><input id=n autocomplete=off><input type=hidden name=id></span></label>
        <ul id=l role=listbox></ul>
        <script>n.oninput = () => l.innerHTML = "<li role=option>Acme Ltd"</script>""")
    assert (await page.fails({"fill": "Company", "value": "Acme"})).code == "not_found"


async def test_a_filter_box_never_clicks_the_row_that_it_finds(page, site):
    await page.open("""<label>Name <input id=n autocomplete=off></label><ul id=l><li>Alice<li>Bob</ul>
        <script>n.oninput = () => l.innerHTML = "<li>Alice"; l.onclick = () => post()</script>""")
    await page.do({"fill": "Name", "value": "Alice"})
    assert site.saved == []


async def test_an_editor_in_a_frame(page, site):
    await page.open("""<label>Body</label><textarea hidden></textarea>
        <iframe id=f srcdoc="<body contenteditable><p>Old</p>"></iframe>
        <button onclick="post([f.contentDocument.body.innerText.trim()])">Save</button>""")
    await page.do({"fill": "Body", "value": "New"}, SAVE | {"settle": 0})
    assert site.saved == [["New"]]


async def test_files_reach_the_server(page, site, tmp_path):
    (tmp_path / "报告 1.txt").write_text("the content")
    site.page("Done", "/up")
    await page.open("""<form method=post action=/up enctype=multipart/form-data>
        <label>Report <input name=f type=file hidden></label><button>Save</button>""")
    await page.do({"fill": "Report", "value": "报告 1.txt"}, SAVE)
    assert 'filename="报告 1.txt"' in site.requests[-1].body.decode()
    assert b"the content" in site.requests[-1].body


def test_a_blank_keeps_the_default_but_not_the_last_rows_value(hand, site, tmp_path):
    url = site.page("""<label>Name <input id=a></label><label>City <input id=b value=Oslo></label>
        <label>Note <input id=c></label>
        <button onclick="post([a, b, c].map((i) => i.value))">Save</button>""")
    (tmp_path / "rows.csv").write_text("Name,City,Note\nAda,,late\nBob,,\n")
    (tmp_path / "flow.yaml").write_text(f"""
        setup: [navigate: "{url}"]
        steps:
          - fill_form: {{Name: "{{{{ row.Name }}}}", City: "{{{{ row.City }}}}", Note: "{{{{ row.Note }}}}"}}
          - {{click: Save, settle: 0}}""")
    hand.run("flow.yaml", rows="rows.csv", yes=True)
    assert site.saved == [["Ada", "Oslo", "late"], ["Bob", "Oslo", ""]]


async def test_a_form_that_is_drawn_again_is_filled_again(page, site):
    await page.open("""<div id=f></div><script>const draw = () => f.innerHTML =
        "<label>Name <input id=n></label><button onclick='post([n.value])'>Save</button>";
        draw(); f.addEventListener("focusout", () => setTimeout(draw, 150), {once: true})</script>""")
    await page.do({"fill": "Name", "value": "Ada"}, {"wait": 400}, SAVE | {"settle": 0})
    assert site.saved == [["Ada"]]


async def test_a_cut_secret_is_not_shown(page, form):
    await form("<label>Password <input type=password maxlength=9></label>")
    outcome = await page.fails({"fill": "Password", "value": "{{ secret.PASSWORD }}"})
    assert (outcome.code, SECRET[:9] in str(outcome)) == ("mismatch", False)


async def test_typing_and_enter_go_to_the_field_just_filled(page, site, form):
    await form("<label>Name <input name=v></label>")
    await page.do({"fill": "Name", "value": "Ada"}, {"type": " 李"}, {"press": "enter"})
    assert site.saved == [{"v": "Ada 李"}]
    assert [(one.control, one.values) for one in page.asked] == [('press button "Save"', {"Name": "Ada 李"})]


@pytest.mark.parametrize(
    "screening",
    [
        "addEventListener('beforeinput', refuse)",
        "v.addEventListener('textInput', refuse)",
        "v.form.onbeforeinput = refuse",
    ],
)
async def test_a_page_that_screens_input_before_it_arrives_is_never_bypassed(page, form, screening):
    script = f"const refuse = (event) => /\\d/.test(event.data) && event.preventDefault(); {screening}"
    await form(f"<label>Value <input id=v name=v></label><script>{script}</script>")
    assert (await page.fails({"fill": "Value", "value": "R2"})).code == "mismatch"


async def test_a_switch_that_is_only_drawn_is_read_by_its_knob(page, site):
    await page.open("""<style>.switch {position: relative; width: 40px; height: 20px; background: grey}
        .switch::after {content: ""; position: absolute; left: 2px; width: 16px; height: 16px}
        .lit::after {left: 22px}</style>
        <p>VIP</p><div class=switch onclick="post({on: this.classList.toggle('lit')})"></div>""")
    await page.do(*({"fill": "VIP", "value": value} for value in ("no", "yes", "yes", "no")))
    assert site.saved == [{"on": True}, {"on": False}]


@pytest.mark.parametrize(
    "opening",
    [
        "c.ariaExpanded = 'true'; setInterval(show, 150)",
        "after(4)",
        "show(); l.animate({scale: ['1 0', '1 0', '1 1']}, 300)",
    ],
    ids=["says that it is open", "asks for frames", "has no size at first"],
)
async def test_a_suggestion_that_is_drawn_some_frames_late_is_still_picked(page, site, opening):
    await page.open(f"""<label>City <input id=c aria-autocomplete=list aria-controls=l></label>
        <ul id=l role=listbox hidden><li role=option onclick="post({{city: 1}}); l.remove()">Oslo</ul>
        <script>const show = () => document.getElementById("l")?.removeAttribute("hidden");
        const after = (n) => n ? requestAnimationFrame(() => after(n - 1)) : show();
        c.oninput = () => {{ {opening} }}</script>""")
    await page.do({"fill": "City", "value": "Oslo"})
    assert site.saved == [{"city": 1}]


@pytest.mark.parametrize(("value", "ok"), [("a@b.test", True), ("2", False)])
async def test_a_choice_that_is_shown_by_another_name_counts_by_what_the_form_sends(page, value, ok):
    await page.open(f"""<span id=t>Owner</span><input type=hidden name=owner id=h>
        <div role=combobox aria-labelledby=t aria-controls=l id=c onclick="l.hidden = false">-</div>
        <ul id=l role=listbox hidden onclick="hidden = true; c.textContent = 'Ann'; h.value = '{value}'">
        <li role=option>{value}</ul>""")
    step = {"fill": "Owner", "value": value}
    if ok:
        await page.do(step)
    else:
        assert (await page.fails(step)).code == "mismatch"


async def test_a_type_ahead_may_turn_its_suggestion_into_a_tag(page, site):
    await page.open("""<label for=n>Group</label><div class=multiselect><div><span id=tag></span>
        <input id=n autocomplete=off><input type=hidden id=h></div><button>Browse</button></div>
        <ul id=l role=listbox></ul>
        <button onclick="post(h.value)">Save</button>
        <script>n.oninput = () => l.innerHTML = "<li role=option>Tills";
        l.onclick = () => { tag.append("Tills"); h.value = 2; n.value = l.innerHTML = "" }</script>""")
    await page.do({"fill": "Group", "value": "Tills"}, SAVE | {"settle": 0})
    assert site.saved == ["2"]
