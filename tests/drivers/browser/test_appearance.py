"""What a model is shown of things that only their drawing tells."""

import re

import pytest
from PIL import Image

from tests.apps.site import Reply

JQUERY_UI = """<script src=/kits/jquery/dist/jquery.js></script>
<script src=/kits/jquery-ui-dist/jquery-ui.js></script>
<link rel=stylesheet href=/kits/jquery-ui-dist/jquery-ui.css>"""
ICON = "style='display: inline-block; width: 16px; height: 16px; cursor: pointer'"


async def lines(page):
    return [re.sub(r"\be\d+ ", "", line) for line in (await page.observe()).text().splitlines()[1:]]


async def test_icons_and_drawn_states_are_shown(page, site):
    await page.open(f"""<span class="ico star" {ICON}></span><span id=closeMail class=ico {ICON}></span>
        <img src="/img/paper-clip.png?v=2" {ICON} onclick="post(['clip'])">
        <div><b onclick=0>One</b><b onclick=0 class=tab-active>Two</b></div>
        <ul><li onclick=0>Tools<ul><li onclick=0>Saw</ul></ul>
        <input aria-label=Age style="border: 1px solid red"><input aria-label=Size type=range min=2 max=8>
        <p draggable=true>Card</p><p>Price: <s>12</s> 9</p>
        <table><tr><th>Item<th>Cost<tr><td>Tea<td><del>4</del></table>""")
    shown = await lines(page)
    for line in (
        'clickable "star"',
        'clickable "close mail"',
        'clickable "paper clip"',
        'clickable "One"',
        'clickable "Two" [selected]',
        'clickable "Saw" [level 2]',
        'textbox "Age" [invalid]',
        'slider "Size" = "5" [2 to 8]',
        'item "Card" [draggable]',
        '"Price: ~~12~~ 9"',
        '| "Tea | ~~4~~"',
    ):
        assert line in shown
    await page.attempt({"click": "paper clip", "settle": 0})
    assert site.saved == [["clip"]]


async def test_suggestions_and_a_sliders_handle_are_shown(page):
    await page.open(f"""{JQUERY_UI}<div id=s style="width: 200px"></div><p><label>Town <input id=t></label>
        <script>jQuery(s).slider({{value: 25}})
        jQuery(t).autocomplete({{source: ["Oslo", "Osaka"], delay: 0}})</script>""")
    await page.attempt({"click": "Town"}, {"type": "Os"}, {"expect": "Osaka"})
    shown = (await page.observe()).elements
    [handle] = [one for one in shown if one.role == "handle"]
    assert int(handle.value.rstrip("%")) == pytest.approx(25, abs=2)
    assert [one.name for one in shown if one.ref and one.name.startswith("Os")] == ["Oslo", "Osaka"]


async def test_an_item_is_dragged_to_its_place_and_the_new_order_is_told(page):
    items = "".join(f"<li style='padding: 8px'>{name}" for name in ("Ash", "Beech", "Cedar", "Oak"))
    await page.open(f"{JQUERY_UI}<ul id=u>{items}</ul><script>jQuery(u).sortable()</script>")
    before = await page.observe()
    await page.do({"drag": "Ash", "after": "Cedar"}, {"drag": "Oak", "before": "Cedar"})
    assert await page.do({"read": {"css": "#u"}}) == "Beech\nOak\nCedar\nAsh"
    told = (await page.observe()).changes_since(before)
    assert re.findall(r'~ e\d+ \w+ "(\w+)"', told) == ["Beech", "Oak", "Cedar", "Ash"]


async def test_an_item_that_lands_elsewhere_fails(page):
    await page.open("<ul><li draggable=true>Ash<li>Beech<li>Cedar</ul>")
    failed = await page.fails({"drag": "Ash", "before": "Cedar", "timeout": 30})
    assert failed.message == '"Ash" is before "Beech", and not before "Cedar".'


async def test_a_ref_that_is_no_field_is_not_called_gone(page):
    await page.open("<a href=/>Home</a>")
    failed = await page.fails({"fill": {"ref": (await page.observe()).ref("Home")}, "value": "x"})
    assert failed.message.endswith('is link "Home", which is no field.')


async def test_a_question_names_each_field_once_and_marks_a_control_that_has_no_name(page):
    await page.open("""<form method=post action=/save><input name=city><input>
        <button style="width: 40px; height: 20px"></button></form>""")
    city, other, button = (one.ref for one in (await page.observe()).elements)
    fills = [{"fill": {"ref": ref}, "value": text} for ref, text in ((city, "Oslo"), (other, "7"))]
    await page.attempt(*fills, {"click": {"ref": button}, "commit": True})
    assert page.asked[-1].values == {"city": "Oslo", "textbox": "7"}
    with Image.open(page.asked[-1].picture) as picture:
        assert (0xE0, 0x11, 0x5F) in [colour for _, colour in picture.getcolors(100_000)]


@pytest.mark.parametrize("event", ["oninput", "onsubmit"])
async def test_a_preview_that_the_saves_page_load_cuts_off_casts_no_doubt(page, site, event):
    site.route("/markup", Reply({"html": ""}, delay=4))
    site.route("/save", Reply(status=303, headers={"Location": "/ticket/7"}, delay=0.5))
    site.page("<h1>Ticket 7</h1>", "/ticket/7")
    await page.open(f"""<form method=post action=/save
        {event}="setTimeout(() => post({{text: text.value}}, '/markup'), {200 * (event == "oninput")})">
        <label>Text <input name=text></label><button>Save</button></form>""")
    outcome = await page.attempt({"fill": "Text", "value": "Printer jams"}, {"click": "Save"})
    assert (outcome.verdict, site.saved) == ("verified", [{"text": "Printer jams"}]), outcome


async def test_an_empty_cell_keeps_the_later_ones_under_their_headers(page):
    await page.open("""<table><tr><th><th>Account<th>Debit<th>Credit<th>Note
        <tr><td><input type=checkbox><td>Cash<td>80<td><td>
        <tr><td><input type=checkbox><td>Sales<td><td>80<td></table>""")
    shown = await page.observe()
    assert [one.name.split(" | ") for one in shown.elements if one.role in ("header", "row")] == [
        ["Account", "Debit", "Credit", "Note"],
        ["Cash", "80"],
        ["Sales", "", "80"],
    ]
