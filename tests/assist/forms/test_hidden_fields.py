"""Fields that are not on the form's first screen."""

from itertools import count
from pathlib import Path

import pytest

from surehand import UsageError
from tests.apps.assisted import write


def field(label, name=None, more=""):
    return f'<p><label>{label} <input name="{name or label}" {more}></label></p>'


SHOW = """<script>const show = (id) =>
document.querySelectorAll(".pane").forEach((e) => e.hidden = e.id != id)
</script>"""
TABS = f"""{SHOW}<form method=post action=/save><div role=tablist>
<button type=button role=tab onclick="show('a')">Eins</button>
<button type=button role=tab onclick="show('b')">Zwei</button>
<button type=button role=tab onclick="show('c')">Drei</button></div>
<div class=pane id=a>{field("Name")}</div><div class=pane id=b hidden>{field("Fax")}</div>
<div class=pane id=c hidden>{field("City")}<details><summary>Mehr</summary>{field("Joined")}</details></div>
<button>Save</button></form>"""


def test_fields_on_another_tab_and_in_its_folded_section_and_the_saved_flow_replays(site, hand):
    rows = write("rows.csv", "Name,City,Joined\nAnn,Oslo,2026-03-04\n")
    result = hand.fill(site.page(TABS), rows, yes=True, save="kept.yaml", format={"Joined": "DD.MM.YYYY"})
    assert result.outputs == {2: {"fields_filled": 3}}, result
    assert "Zwei" not in Path("kept.yaml").read_text()
    hand.run("kept.yaml", rows=write("more.csv", "Name,City,Joined\nBob, ,2026-11-23\n"), yes=True)
    assert site.saved == [
        {"Name": "Ann", "Fax": "", "City": "Oslo", "Joined": "04.03.2026"},
        {"Name": "Bob", "Fax": "", "City": "", "Joined": "23.11.2026"},
    ]


WIZARD = f"""{SHOW}<form id=f onsubmit="return false">
<div class=pane id=a>{field("Name", "name", "required")}
<button type=button onclick="f.reportValidity() && show('b')">Dalej</button>
<button type=button onclick="post({{draft: true}})">Odłóż</button></div>
<div class=pane id=b hidden>{field("City", "city")}
<button type=button onclick="show('c')">Continue</button></div>
<div class=pane id=c hidden><p>All set?</p><button type=button
onclick="post(Object.fromEntries(new FormData(f))).then(() => location = '/done')">Submit</button>
</div></form>"""


@pytest.mark.long
def test_a_wizard_is_followed_to_its_end_and_no_button_that_was_tried_has_sent(site, hand):
    site.page("<p>Thanks</p>", "/done")
    result = hand.fill(site.page(WIZARD), write("rows.csv", "Name,City\nAnn,Oslo\nBob,Rome\n"), yes=True)
    assert site.saved == [{"name": "Ann", "city": "Oslo"}, {"name": "Bob", "city": "Rome"}], result
    assert result.counts["done"] == 2


@pytest.mark.long
def test_a_page_that_is_turned_by_a_request_is_passed_only_on_the_persons_word(site, hand):
    def second(request):
        kept = f"<input type=hidden name=Name value='{request.data['Name']}'>"
        return f"<form method=post action=/save>{kept}{field('City')}<button>Save</button></form>"

    site.route("/second", second)
    url = site.page(f"<form method=post action=/second>{field('Name')}<button>Next</button></form>")
    rows = write("rows.csv", "Name,City\nAnn,Oslo\n")
    with pytest.raises(UsageError, match="City"):
        hand.fill(url, rows, yes=True)
    assert "/second" not in site.paths()
    result = hand.fill(url, rows, yes=True, next="Next")
    assert site.saved == [{"Name": "Ann", "City": "Oslo"}], result


CHOOSERS = f"""<form method=post action=/save>{field("Name")}
<p><label>Customer <input name=customer id=c readonly></label>
<button type=button onclick="q.value = ''; draw(); d.showModal()">…</button></p>
<p><label>Store <input name=store id=s readonly></label>
<button type=button onclick="open('/stores', 'w', 'width=500,height=400')">Wybierz</button></p>
<input type=hidden name=owner id=o><button>Save</button></form>
<aside><h3>Owner</h3><button onclick="m.hidden = false">⚙</button><p id=who>Nobody</p><ul id=m hidden
onclick="who.textContent = o.value = event.target.textContent; m.hidden = true">
<li><a href=#>Jo</a><li><a href=#>Jo Lind</a></ul></aside>
<dialog id=d><input id=q aria-label=Szukaj onkeydown="event.key == 'Enter' && draw()">
<table><thead><tr><th><th>Firm<tbody id=t></table><button onclick="d.close()">Cancel</button>
<button onclick="c.value = t.querySelector(':checked').value; d.close()">OK</button></dialog>
<script>const draw = () => t.innerHTML = ["Acme Holdings", "Zeta", "Acme", "Beta"]
.filter((name) => name.includes(q.value)).slice(0, 2)
.map((name) => `<tr><td><input type=radio name=r value="${{name}}"><td>${{name}}`).join("")</script>"""
STORES = """<ul onclick="opener.s.value = event.target.textContent; window.close()">
<li><a href=#>North 2</a><li><a href=#>North</a></ul>"""


@pytest.mark.long
def test_values_are_picked_in_a_dialog_a_window_and_a_sidebar(site, hand):
    site.page(STORES, "/stores")
    rows = "Name,Customer,Store,Owner\nAnn,Acme,North,Jo\nBob,Beta,,Jo Lind\n"
    result = hand.fill(site.page(CHOOSERS), write("rows.csv", rows), yes=True)
    assert site.saved == [
        {"Name": "Ann", "customer": "Acme", "store": "North", "owner": "Jo"},
        {"Name": "Bob", "customer": "Beta", "store": "", "owner": "Jo Lind"},
    ], result
    assert result.outputs == {2: {"fields_filled": 4}, 3: {"fields_filled": 3}}


def type_ahead(label, names):
    return f"""<div><label>{label} <input name="{label}" role=combobox aria-autocomplete=list
    oninput='suggest(this, {names})'></label><ul role=listbox></ul></div>"""


SUGGESTING = f"""<script>function suggest(input, names) {{
  const list = input.closest("div").querySelector("ul");
  list.innerHTML = names.filter((name) => input.value && name.startsWith(input.value))
    .map((name) => `<li role=option>${{name}}`).join("");
  list.onclick = (event) => {{ input.value = event.target.textContent; list.innerHTML = "" }};
}}</script><form method=post action=/save>{field("Name")}{type_ahead("Depot", '["North"]')}
{type_ahead("Party", '["Acme"]')}{type_ahead("Invoice party", '["Acme"]')}<button>Save</button></form>"""


@pytest.mark.long
def test_a_column_goes_to_the_field_that_suggests_its_values(site, hand):
    result = hand.fill(site.page(SUGGESTING), write("rows.csv", "Name,Kontrahent\nAnn,Acme\n"), yes=True)
    assert site.saved == [{"Name": "Ann", "Depot": "", "Party": "Acme", "Invoice party": ""}], result


@pytest.mark.long
def test_the_one_button_may_stand_before_a_sidebar_s_fields(site, person):
    form = site.page("""<form method=post action=/save><label>Title <input name=t></label>
        <button>Create ticket</button><aside><label>Owner <input name=o></label></aside></form>""")
    site.page("<p role=status>Saved</p>", "/save")
    with person.hand() as hand:
        hand.fill(form, write("rows.csv", "Title,Owner\nLate,Ops\n"), yes=True)
    assert site.saved == [{"t": "Late", "o": "Ops"}]


SEND = "JSON.stringify({text: f.elements[0].value})"


@pytest.mark.long
@pytest.mark.parametrize(
    "saving",
    [
        f"f.oninput = () => fetch('/notes/7', {{method: 'POST', body: {SEND}}})",
        f"f.oninput = () => setTimeout(() => fetch('/notes/7', {{method: 'PUT', body: {SEND}}}), 900)",
        f"setInterval(() => fetch('/notes/7', {{method: 'POST', body: {SEND}}}), 200)",
        f"onpagehide = () => navigator.sendBeacon('/notes/7', {SEND})",
    ],
)
def test_a_form_that_saves_by_itself_gets_nothing_that_is_typed_to_try_it(site, hand, saving):
    url = site.page(f"{WIZARD}<script>{saving}</script>")
    with pytest.raises(UsageError, match="Shoe size"):
        hand.fill(url, write("rows.csv", "Name,City,Shoe size\nAnnabel,Oslo,7\n"), yes=True)
    assert [one for one in site.requests if b"Annabel" in one.body] == []


PICKER = f"""<form method=post action=/save>{field("Name")}<input type=hidden name=firm id=v>
<div class=form-item><label for=i>Firm</label><div class=x-picker onclick="d.showModal()">
<span id=chip></span><input id=i oninput="value = ''"></div></div><button>Save</button></form>
<dialog id=d onclick="v.value = event.target.textContent; d.close();
chip.innerHTML = `<i>×</i> <span class=x-picker-label onclick=0>${{v.value}}</span>`">
<p><a href=#>Acme Holdings</a><p><a href=#>Acme</a></dialog>"""


@pytest.mark.long
def test_a_picker_that_is_drawn_like_a_date_s_is_worked_in_its_dialog(site, hand):
    result = hand.fill(site.page(PICKER), write("rows.csv", "Name,Firm\nAnn,Acme\n"), yes=True)
    assert site.saved == [{"Name": "Ann", "firm": "Acme"}], result


@pytest.mark.long
@pytest.mark.parametrize(
    ("contents", "opener"), [("", "Pick"), ("<p><a href=#c>Depot</a></p>", "Choose depot")]
)
def test_a_form_may_have_nothing_but_a_picker(site, hand, contents, opener):
    url = site.page(f"""{contents}<form method=post action=/save><div><label>Depot</label> <span id=c></span>
    <input type=hidden name=depot id=v><button type=button onclick=d.showModal()>{opener}</button></div>
    <button>Save</button></form><dialog id=d onclick="c.textContent = v.value = event.target.textContent;
    d.close()"><p><a href=#>North 2</a><p><a href=#>North</a></dialog>""")
    result = hand.fill(url, write("rows.csv", "Depot\nNorth\n"), yes=True)
    assert site.saved == [{"depot": "North"}], result


@pytest.mark.long
def test_a_field_is_not_known_by_an_id_that_the_page_counts_out(site, hand):
    loads = count()

    def form(_):
        ids = ["ui-id-1", "ui-id-2"][:: -1 if next(loads) else 1]
        fields = "".join(f"<label for={one}>Price</label><input id={one}>" for one in ids)
        send = "post({prices: [...document.querySelectorAll('input')].map((one) => one.value).join()})"
        return f'{fields}<button onclick="{send}">Save</button>'

    result = hand.fill(
        site.route("/", form), write("rows.csv", "Cost\n5\n"), map={"Cost": "Price #1"}, yes=True
    )
    assert site.saved == [{"prices": "5,"}], result


def test_map_may_give_a_label_with_the_words_of_a_link_in_it(site, hand):
    form = site.page("""<form method=post action=/save>
        <label for=d>Due <a onclick="d.value = ''">Clear</a></label><input id=d name=d>
        <button>Save</button></form>""")
    site.page("<p role=status>Saved</p>", "/save")
    hand.fill(form, write("rows.csv", "When\nsoon\n"), map={"When": "Due Clear"}, yes=True)
    assert site.saved == [{"d": "soon"}]


@pytest.mark.long
def test_a_tab_that_leads_to_another_page_is_no_part_of_the_form(site, hand):
    site.page(f"<form>{field('Status')}<button>Go</button></form>", "/logs")
    form = site.page(f"""<form method=post action=/save><a role=tab href=/logs>Logs</a>
        {field("Name")}<button>Save</button></form>""")
    with pytest.raises(UsageError, match="not clear where these columns go"):
        hand.fill(form, write("rows.csv", "Name,Status\nAnn,open\n"), yes=True)
