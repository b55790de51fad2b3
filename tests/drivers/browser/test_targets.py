"""Finding the control that is meant, and never its neighbour."""

import pytest

from tests.apps.site import Site

PEOPLE = """<table><tr><th>Name<th>City<th></tr><tbody id=b></tbody></table><script>
const draw = (names) => names.forEach((name, i) => {
  const row = b.rows[i] ?? b.insertRow();
  if (!row.cells.length) row.innerHTML = "<td><td>Oslo<td><button>Delete</button>";
  row.cells[0].innerHTML = name;
  row.querySelector("button").onclick = () => post({deleted: row.cells[0].innerText});
});
draw(["Alice", "Bob", "<mark>Acme</mark> Holdings"]);</script>"""


def click(target):
    return {"click": target, "settle": 0}


@pytest.mark.parametrize(
    "html",
    [
        "<label for=n>Full name:</label><input id=n>",
        "<label>* FULL  NAME <input id=n></label>",
        "<label>Ｆｕｌｌ ｎａｍｅ：<input id=n></label>",
        "<span id=l>Full name</span><p>Help</p><input id=n aria-labelledby=l>",
        "<input id=n placeholder='Full name'>",
        "<div><div>Full name *</div><div><span>$</span><input id=n></div></div>",
        "Code: <input><br>Full name: <input id=n><br>City: <input>",
        "<dl><dt>Code<dd><input><dt>Full name<dd><input id=n></dl>",
        "<table><tr><th>Code<th>Full name<tr><td><input><td><input id=n></table>",
        "<label>Full name (optional) <input id=n></label>",
        "<label hidden>Full name <input></label><label>Full name <input id=n></label>",
        "<label>Full name of agent <input></label><label>Full name <input id=n></label>",
        "<a href=/>Full name</a><h2>Full name</h2><label>Full name <input id=n></label>",
        "<div><template shadowrootmode=closed><label>Full name"
        "<input oninput='window.n = this'></label></template></div>",
    ],
)
async def test_a_field_is_found_by_what_a_person_would_call_it(page, site, html):
    await page.open(f"{html}<p><button onclick='post({{n: n.value}})'>Save</button>")
    await page.do({"fill": "Full name", "value": "Ada"}, click("Save"))
    assert site.saved == [{"n": "Ada"}]


async def test_two_matches_are_listed_and_neither_is_clicked(page, site):
    await page.open(PEOPLE)
    outcome = await page.fails(click("Delete"))
    assert (outcome.code, site.saved) == ("ambiguous", [])
    assert 'row "Alice | Oslo"' in outcome.message and 'row "Bob | Oslo"' in outcome.message
    assert (await page.fails(click({"name": "Delete", "row": "Oslo"}))).code == "ambiguous"


async def test_save_above_and_below_a_form_is_one_control(page, site):
    site.page("Done", "/save")
    await page.open("<form method=post action=/save><button>Save</button><input name=a><button>Save</button>")
    await page.do({"click": "Save"})
    assert site.saved == [{"a": ""}]


async def test_a_row_is_named_by_a_whole_cell_or_a_position(page, site):
    await page.open(PEOPLE)
    for part in ("Ali", "Acme"):
        assert (await page.fails(click({"name": "Delete", "row": part}))).code == "not_found"
    await page.do(
        click({"name": "Delete", "row": "bob"}),
        click({"name": "Delete", "row": 1}),
        click({"name": "Delete", "nth": -1}),
        click({"name": "Delete", "near": "Bob"}),
    )
    assert [one["deleted"] for one in site.saved] == ["Bob", "Alice", "Acme Holdings", "Bob"]


@pytest.mark.parametrize(
    "item",
    [
        "<li>{name} {button}</li>",
        "<div class=person><div><b>{name}</b></div><div>{button}</div></div>",
        "<article><h3><a href=/x>{name}</a></h3>{button}</article>",
    ],
)
async def test_a_card_without_the_control_does_not_borrow_its_neighbours(page, site, item):
    button = "<button onclick=\"post({deleted: 'Bob'})\">Delete</button>"
    cards = item.format(name="Alice", button="") + item.format(name="Bob", button=button)
    await page.open(f"<table><tr><td><div>{cards}</div></table>")
    assert (await page.fails(click({"name": "Delete", "row": "Alice"}))).code == "not_found"
    await page.do(click({"name": "Delete", "row": "Bob"}))
    assert site.saved == [{"deleted": "Bob"}]


@pytest.mark.parametrize("event", ["pointermove", "pointerdown", "pointerup"])
async def test_a_list_that_resorts_under_the_pointer_never_loses_the_neighbour(page, site, event):
    resort = f"addEventListener('{event}', () => draw(['Bob', 'Alice']), {{once: true}})"
    await page.open(f"{PEOPLE}<script>{resort}</script>")
    await page.do(click({"name": "Delete", "row": "Alice"}))
    assert site.saved == [{"deleted": "Alice"}]


async def test_within_and_the_open_dialog_tell_twins_apart(page, site):
    await page.open("""<fieldset><legend>Billing</legend><label>City <input id=a></label></fieldset>
        <div><h3>Shipping</h3><label>City <input id=b></label></div>
        <button onclick="d.hidden = false">More</button><button>OK</button>
        <div id=d hidden><div style="position:fixed;inset:0;background:rgba(0,0,0,.3)"></div>
        <div style="position:fixed;top:200px;left:400px;width:500px;height:300px;background:#fff">
        <label>City <input id=c></label><button onclick="post([a, b, c].map((i) => i.value))">OK</button>""")
    await page.do(
        {"fill_form": {"City": "Oslo"}, "within": "Billing"},
        {"fill": {"name": "City", "within": "Shipping"}, "value": "Rome"},
        {"click": "More"},
        {"fill": "City", "value": "Lima"},
        click("OK"),
    )
    assert site.saved == [["Oslo", "Rome", "Lima"]]


async def test_frames_of_other_origins_are_searched_but_not_hidden_or_covered_ones(page, site):
    with Site("127.0.0.2") as other:
        form = other.page("<label>Name <input id=n></label><button onclick='post([n.value])'>Save</button>")
        frames = (
            f"<iframe src={form} hidden></iframe><p style='height:1500px'></p><iframe src={form}></iframe>"
        )
        await page.open(frames + "<iframe loading=lazy src=/never style='margin-top:20000px'></iframe>")
        await page.do({"fill": "Name", "value": "Ada"}, click("Save"))
        await page.open(f"<iframe src={form}></iframe><div id=veil style='position:fixed;inset:0'></div>")
        assert "div#veil" in (await page.fails(click("Save"))).message
        assert other.saved == [["Ada"]]


async def test_other_ways_to_name_a_control(page, site):
    await page.open("""<div onclick="post([event.target.closest('[id]').id])">
        <button id=a data-testid=go>A</button><button id=b title=Print><svg width=9 height=9></svg></button>
        <a id=c href=#>Invoice 17 (paid)</a><input id=d type=image alt=Export><button id=e>保 存</button>
        <button id=f><i class="fa fa-trash"></i></button></div>""")
    targets = [{"test_id": "go"}, "Print", {"contains": "invoice 17", "role": "link"}, {"css": "#d"}, "保存"]
    await page.do(*map(click, [*targets, "trash"]))
    assert site.saved == [[name] for name in "abcdef"]
    by_label = [question.control for question in page.asked if not question.operation]
    assert (by_label, len(page.asked)) == (['click button "保 存"', 'click button "trash"'], 6)


async def test_a_miss_says_what_is_there(page):
    await page.open("<label>Phone number <input></label><button hidden>Export</button>")
    assert 'Did you mean "Phone number"?' in (await page.fails({"fill": "Phone numbr", "value": 1})).fix
    assert "hidden" in (await page.fails({"click": "Export"})).message
    assert (await page.fails({"click": {"css": "a[["}})).code == "bad_value"


async def test_a_role_names_the_control_that_has_it_before_one_that_only_takes_clicks(page, site):
    site.page("Arrived", "/orders")
    await page.open("<p onclick='0'>Orders</p><a href=/orders>Orders</a>")
    await page.do({"click": {"role": "link", "name": "Orders"}, "expect": "Arrived"})
