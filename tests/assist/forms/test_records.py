"""Records that may exist already."""

import json

import pytest

from surehand import UsageError
from surehand.core.outline import Listing, ListPage
from tests.apps.assisted import write
from tests.apps.site import Reply


class Shop:
    """A list of two records a page, whose search looks only in names."""

    def __init__(self, site, *records):
        self.records = [dict(zip(("Code", "Name", "Price"), one, strict=True)) for one in records]
        self.posts = []
        self.list, self.new = site.route("/items", self._list), site.route("/item", self._item)

    def _list(self, request):
        text, page = (next(iter(_values(request, name)), "") for name in ("q", "p"))
        found, page = [one for one in enumerate(self.records) if text in one[1]["Name"]], int(page or 1)
        rows = "".join(
            f"<tr><td><a href='/item?id={at}'>{one['Code']}</a><td>{one['Name']}"
            for at, one in found[2 * page - 2 : 2 * page]
        )
        numbers = range(1, (len(found) + 3) // 2)
        pager = " ".join(
            f"<b>{n}</b>" if n == page else f"<a href='?q={text}&p={n}'>{n}</a>" for n in numbers
        )
        return f"""<a href=/item>New</a><form><input type=search name=q></form>
        <table><thead><tr><th>Code<th>Name<tbody>{rows}</table><p>{pager}</p>"""

    def _item(self, request):
        at = next(map(int, _values(request, "id")), None)
        if request.method == "POST":
            self.posts.append(request.data["Code"])
            self.records[slice(len(self.records), None) if at is None else slice(at, at + 1)] = [request.data]
            return Reply("", 303, {"Location": "/items"})
        held = {} if at is None else self.records[at]
        fields = "".join(
            f"<p><label>{name} <input name={name} value='{held.get(name, '')}'></label>"
            for name in ("Code", "Name", "Price")
        )
        return f"<form method=post>{fields}<button>Save</button></form>"

    def table(self):
        return [tuple(one.values()) for one in self.records]


def _values(request, name):
    given = request.query.get(name, [])
    return [given] if isinstance(given, str) else given


STOCK = [
    ("A-10", "A-1", "1.00"),
    ("B-2", "Bolt", "2.00"),
    ("A-1", "Axle", "3.00"),
    ("T", "t", ""),
    ("T", "u", ""),
]


@pytest.mark.long
def test_only_the_one_whole_match_is_changed_and_only_where_it_differs(site, person):
    shop = Shop(site, *STOCK)
    rows = write("rows.csv", "Code,Name,Price\nA-1,Axle,3.50\nB-2,Bolt,2\nT,Twin,9\nA,Anvil,4\n")
    with person.hand() as hand:
        result = hand.fill(shop.list, rows, key="Code", existing="update")
    assert shop.table() == [*STOCK[:2], ("A-1", "Axle", "3.50"), *STOCK[3:], ("A", "Anvil", "4")], result
    assert shop.posts == ["A-1", "A"]
    assert [one.status for one in result.rows] == ["done", "skipped", "failed", "done"]
    assert result.errors[0].code == "ambiguous"
    assert result.outputs[2] == {"existed": True, "fields_filled": 1}
    assert (person.asked[0].old, person.asked[0].values["Price"]) == ({"Price": "3.00"}, "3.50")


@pytest.mark.parametrize(
    ("existing", "status"), [("skip", "skipped"), pytest.param("fail", "failed", marks=pytest.mark.long)]
)
def test_a_record_that_a_person_entered_is_not_entered_again(site, hand, existing, status):
    shop = Shop(site, *STOCK[:2])
    rows = write("rows.csv", "Code,Name\nB-2,Other\nA-1,Axle\n")
    result = hand.fill(shop.new, rows, key="Code", existing=existing, list=shop.list, yes=True)
    assert (shop.posts, [one.status for one in result.rows]) == (["A-1"], [status, "done"]), result


@pytest.mark.long
def test_a_missing_record_can_fail_and_one_record_can_be_updated_twice(site, hand):
    shop = Shop(site, *STOCK[:2])
    for price in ("5", "6"):
        rows = write("rows.csv", f"Code,Price\nB-2,{price}\nB,1\n")
        result = hand.fill(shop.list, rows, key="Code", existing="update", missing="fail", yes=True)
        assert shop.table() == [STOCK[0], ("B-2", "Bolt", price)], result
        assert "B is not in the list" in result.errors[0].message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"existing": "skip"}, "needs --key"),
        ({"existing": "merge", "key": "Code"}, "--existing takes"),
        ({"missing": "fail"}, "--existing update"),
        ({"list": "http://127.0.0.1/"}, "--list needs --existing"),
        ({"existing": "update", "key": "Code", "group_by": "Code"}, "--group-by cannot go"),
        ({"group_by": "Cod"}, 'Did you mean "Code"'),
        ({"format": {"Code": "long"}}, "must be a date"),
    ],
)
def test_options_that_do_not_go_together_are_refused_before_anything_opens(site, hand, options, words):
    with pytest.raises(UsageError, match=words):
        hand.fill(site.url, write("rows.csv", "Code\nA\n"), **options)
    assert site.requests == []


@pytest.mark.long
def test_a_list_that_opens_no_form_for_new_records_is_still_updated(site, person):
    shop = Shop(site, *STOCK[:2])
    site.route("/items", lambda request: shop._list(request).replace("<a href=/item>New</a>", ""))
    rows = write("rows.csv", "Code,Price\nB-2,2.50\nZ,4\n")
    with person.hand() as hand:
        result = hand.fill(shop.list, rows, key="Code", existing="update")
    assert [one.status for one in result.rows] == ["done", "failed"]
    assert shop.table() == [STOCK[0], ("B-2", "Bolt", "2.50")]


@pytest.mark.long
def test_a_list_s_filter_is_not_taken_for_the_form(site, hand):
    shop = Shop(site, *STOCK[:2])
    own = "<a href=/item>New</a><form><input type=search name=q></form>"
    by_price = "<form><label>Price <input name=price></label><button>Search</button></form>"
    site.route("/items", lambda request: shop._list(request).replace(own, by_price))
    hand.fill(shop.list, write("rows.csv", "Code,Price\nB-2,2.50\n"), key="Code", existing="update", yes=True)
    assert shop.table() == [STOCK[0], ("B-2", "Bolt", "2.50")]


BY_CODE = "<form><label>Code <input name=code></label><button>Apply</button></form>"


@pytest.mark.long
@pytest.mark.parametrize(("above", "named"), [("", []), (BY_CODE, []), (BY_CODE, ["Create item"])])
def test_a_button_that_sounds_like_a_save_opens_the_form_if_it_sends_nothing(site, hand, above, named):
    shop = Shop(site, *STOCK[:2])
    own = "<a href=/item>New</a><form><input type=search name=q></form>"
    drawn = f"<h1>Items</h1><button type=button onclick=location=`/item`>Create item</button>{above}"
    site.route("/items", lambda request: shop._list(request).replace(own, drawn))
    hand.fill(shop.list, write("rows.csv", "Code,Price\nC-3,4.50\n"), yes=True, open=named)
    assert shop.table() == [*STOCK[:2], ("C-3", "", "4.50")]


@pytest.mark.long
def test_a_button_above_a_list_that_does_send_is_stopped_when_it_is_tried(site, hand):
    shop = Shop(site, *STOCK[:2])
    sends = "<h1>Items</h1><button type=button onclick=fetch(`/blank`,{method:`POST`})>Create item</button>"
    site.route("/items", lambda request: shop._list(request).replace("<a href=/item>New</a>", sends))
    with pytest.raises(UsageError, match="There is no form"):
        hand.fill(shop.list, write("rows.csv", "Code,Price\nC-3,4.50\n"), yes=True)
    assert [one for one in site.requests if one.method != "GET"] == []


TABLE = "<table><thead><tr><th>Code<th>State<tbody id=t>{}</table>"
ROWS = "".join(f"<tr style=height:200px><td>C-{n}<td>open" for n in range(5))
LAST = "t.insertRow().innerHTML = '<td>Z<td>open'"
TICKS = """<script>for (const row of document.querySelector("table").rows)
row.insertAdjacentHTML("afterbegin", "<td><input type=checkbox aria-label=Tick>")</script>"""
SELECT = "<label>Show <select>{}</select></label>"


@pytest.mark.parametrize(
    ("around", "query", "outcome"),
    [
        (SELECT.format("<option>Open<option>Closed"), "", "Show: Open"),
        ("<label><input type=checkbox> Archived too</label>", "", "Archived too"),
        ("<p><a class=active href=?s=1>Mine</a> <a href=?s=2>Others</a></p>", "", "Mine"),
        ("", "?state=open", "state=open"),
        (TICKS, "", False),
        ("<p>1–5 of 1,200</p>", "", "1–5 of 1,200"),
        (f'<button onclick="{LAST}; this.remove()">Load more</button>', "", True),
        (f"<script>onscroll = () => {{ onscroll = null; {LAST} }}</script>", "", True),
        (
            "".join(SELECT.format(f"<option>{one}<option>x") for one in ("All", "25", "Code, rising"))
            + "<input type=search value=Z><p>1–5 of 5</p><p>As of 01/05/2026</p>",
            "?view=table",
            False,
        ),
    ],
)
def test_a_row_is_missing_only_from_a_list_that_leaves_nothing_out(site, hand, around, query, outcome):
    url = site.page(TABLE.format(ROWS) + around) + query
    steps = [{"navigate": url}, {"find_row": "Z", "column": "Code", "whole": True, "save_as": "found"}]
    result = hand.run(write("find.yaml", json.dumps({"steps": steps})))
    if isinstance(outcome, str):
        assert outcome in result.errors[0].message
    else:
        assert result.outputs == {"found": outcome}, result


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["A-1 Edit", "B Edit"], "A-1 Edit"),
        (["#A-1", "#B"], "#A-1"),
        (["A-10", "B-20"], ""),
        (["A-1 b", "B"], ""),
    ],
)
def test_a_key_amid_words_that_every_cell_has_is_not_missing(cells, wanted):
    assert ListPage([Listing(["Code"], [[one] for one in cells])]).decorated("A-1", "Code") == wanted


@pytest.mark.long
def test_a_record_that_a_filter_may_hide_is_created_only_on_the_persons_word(site, hand):
    shop = Shop(site, *STOCK[:2])
    site.route("/items", lambda request: SELECT.format("<option>In stock") + shop._list(request))
    rows = write("rows.csv", "Code,Name\nB-2,Bolt\nZ,Zinc\n")
    result = hand.fill(shop.list, rows, key="Code", existing="skip", yes=True)
    assert (shop.posts, [one.status for one in result.rows]) == ([], ["skipped", "failed"]), result
    assert "so the record may exist" in result.errors[0].message
    hand.fill(shop.list, rows, key="Code", existing="skip", missing="create", yes=True)
    assert shop.posts == ["Z"]


PEOPLE = """<button id=e disabled onclick="location = '/person?id=' + t.querySelector(':checked').value">
<i class="fa fa-pencil" style="display:inline-block;width:16px;height:16px"></i></button>
<table><thead><tr><th><th>Display name<th>Town<tbody id=t onchange="e.disabled = false">{}</table>"""


@pytest.mark.long
def test_a_ticked_row_is_opened_by_the_toolbar_and_known_by_a_key_in_two_fields(site, hand):
    cell = "<td><span>{}</span><button aria-label=Edit></button>"
    site.page(
        PEOPLE.format(
            "".join(
                f"<tr><td><input type=checkbox value={at}>{cell.format(name)}{cell.format('Oslo')}"
                for at, name in enumerate(["Jo Lind", "Mary Ann Lee", "Bo Ek"])
            )
        )
    )

    def person(request):
        # The last row opens another's record.
        first, last = [("Jo", "Lind"), ("Mary Ann", "Lee"), ("Bo", "Eklund")][int(request.query["id"])]
        held = {"Given": first, "Family": last, "Town": "Oslo"}
        fields = "".join(f"<p><label>{one} <input name={one} value='{held[one]}'></label>" for one in held)
        return f"<form method=post action=/save>{fields}<button>Save</button></form>"

    site.route("/person", person)
    site.page("<p role=status>Saved</p>", "/save")
    rows = write("rows.csv", "Display name,Town\nMary Ann Lee,Rome\nBo Ek,Bern\n")
    result = hand.fill(site.url, rows, key="Display name", existing="update", missing="fail", yes=True)
    assert site.saved == [{"Given": "Mary Ann", "Family": "Lee", "Town": "Rome"}], result
    assert result.rows[1].status == "failed"


@pytest.mark.long
def test_a_call_that_opens_a_record_goes_out_only_once_it_is_listed_as_a_read(site, person):
    shop = Shop(site, *STOCK[:2])
    opening = """<script>document.querySelector("tbody").onclick = (event) => (event.preventDefault(),
    fetch("/rpc", {method: "POST", body: '{"method": "item.extras"}'})
    .then(() => location = event.target.href))</script>"""
    site.route("/items", lambda request: shop._list(request) + opening)
    options = {"key": "Code", "existing": "update", "missing": "fail"}
    rows = write("rows.csv", "Code,Price\nB-2,5\n")
    refusal = pytest.raises(UsageError, match=r'add "/rpc item\.extras" to the setting')
    with person.hand(read_endpoints=["/rpc other"]) as hand, refusal:
        hand.fill(shop.list, rows, **options)
    assert "/rpc" not in site.paths()
    with person.hand(read_endpoints=["/rpc *.extras"]) as hand:
        hand.fill(shop.list, rows, **options)
    assert shop.table() == [STOCK[0], ("B-2", "Bolt", "5")]


def test_the_box_that_ticks_all_rows_of_an_empty_list_is_no_filter(site, hand):
    url = site.page("""<table><thead><tr><td><input type=checkbox aria-label=Tick><th>Code<th>State
        <tbody><tr><td colspan=3>Nothing found</table>""")
    steps = [{"navigate": url}, {"find_row": "Z", "column": "Code", "whole": True, "save_as": "found"}]
    result = hand.run(write("find.yaml", json.dumps({"steps": steps})))
    assert result.outputs == {"found": False}, result
