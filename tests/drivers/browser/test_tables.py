"""Reading tables, and finding a record's controls in them."""

import pytest

from tests.apps.site import Reply


async def test_read_table_spreads_merged_cells_and_joins_headers(page):
    await page.open("""<table><caption>Sales</caption>
        <tr><th rowspan=2>Region<th colspan=2>Q1<tr><th>Plan<th>Real
        <tr><td rowspan=2>East<td>007<td><input value=2><tr><td colspan=2>n/a<tr hidden><td>x<td>y<td>z
        </table><table><tr><th>Other<th>Table<tr><td colspan=2>No data</table>""")
    assert await page.do({"read_table": "Sales"}) == [
        {"Region": "East", "Q1 Plan": "007", "Q1 Real": "2"},
        {"Region": "East", "Q1 Plan": "n/a", "Q1 Real": "n/a"},
    ]
    assert await page.do({"read_table": "Other"}) == []
    assert (await page.fails({"read_table": None})).code == "ambiguous"


@pytest.fixture
def paged(site):
    def sheet(request):
        number = int(request.query.get("p", 1))
        link = f"<a href=?p={number + 1}>Next</a>" if number < 3 else "Next"
        rows = f"<tr><td>Same<tr><td>Same<tr><td>Page {number}"
        return Reply(f"<table><tr><th>Item{rows}</table>{link}<button>Delete all</button>", delay=0.1)

    return site.route("/list", sheet)


async def test_read_table_gives_every_row_of_every_page_once(page, paged):
    rows = await page.do({"navigate": paged}, {"read_table": None, "next": "Next"})
    assert [row["Item"] for row in rows] == [one for n in (1, 2, 3) for one in ("Same", "Same", f"Page {n}")]
    assert len(await page.do({"navigate": paged}, {"read_table": None, "next": "Next", "limit": 4})) == 4


@pytest.mark.parametrize("turns", [True, False])
async def test_a_field_that_complains_as_it_is_left_stops_the_paging_only_if_the_page_stays(page, turns):
    turn = "c.innerText = 'B'; this.disabled = true" * turns
    await page.open(f"""<p><label>Name <input onblur="e.hidden = false"></label>
        <span id=e class=error hidden>Name is required</span></p>
        <table><tr><th>Item<tr><td id=c>A</table><button onclick="{turn}">Next</button>""")
    outcome = await page.attempt({"click": "Name"}, {"read_table": None, "next": "Next"})
    assert outcome.value == ([{"Item": "A"}, {"Item": "B"}] if turns else None)
    assert turns or "Name is required" in outcome.message


async def test_paging_is_no_way_around_the_gate(page, paged):
    assert (
        await page.fails({"navigate": paged}, {"read_table": None, "next": "Delete all"})
    ).code == "denied"


async def test_a_table_that_loads_late_is_read_when_it_is_there(page, site):
    site.route("/rows", Reply(["A", "B"], delay=0.6))
    await page.open("""<table><thead><tr><th>Item<tbody id=b></table>
        <script>fetch("/rows").then((r) => r.json())
        .then((rows) => b.innerHTML = rows.map((row) => `<tr><td>${row}`).join(""))</script>""")
    assert await page.do({"read_table": None}) == [{"Item": "A"}, {"Item": "B"}]


def side_by_side(key):
    """Two tables that touch, with a name in one and its button in the other."""
    names = "".join(f"<tr {key}={n}><td>{name}" for n, name in enumerate(["Ada", "Bob"]))
    ages = "".join(
        f"<tr {key}={n}><td>{30 + n}<td><button onclick=post({{n:{n}}})>Open</button>" for n in (0, 1)
    )
    return f"""<style>tr {{height: 40px}}</style><div class=grid style="display: flex">
        <table><tr><th>Name{names}</table><table><tr><th>Age<th>Do{ages}</table></div>"""


async def test_frozen_columns_that_are_drawn_as_a_table_of_their_own_belong_to_their_rows(page, site):
    await page.open(side_by_side("data-index"))
    rows = await page.do({"read_table": None})
    assert [(row["Name"], row["Age"]) for row in rows] == [("Ada", "30"), ("Bob", "31")]
    await page.do({"click": {"name": "Open", "row": "Bob"}})
    assert site.saved == [{"n": 1}]


async def test_two_lists_that_only_stand_side_by_side_are_not_joined(page, site):
    await page.open(side_by_side("title"))
    assert await page.do({"read_table": "Name"}) == [{"Name": "Ada"}, {"Name": "Bob"}]
    assert (await page.fails({"click": {"name": "Open", "row": "Bob"}})).code == "not_found"
    assert site.saved == []


ARROWS = """<table><tr><th>Item<tr><td id=c>A</table>
    <div class=pagination><button>1</button><button>2</button>
    <button onclick="c.innerText = 'B'; this.disabled = true">&raquo;</button></div>"""


@pytest.mark.parametrize("name", ["Next page", "下一页"])
async def test_a_pagers_arrow_answers_to_what_it_does(page, name):
    await page.open(ARROWS)
    assert await page.do({"read_table": None, "next": name}) == [{"Item": "A"}, {"Item": "B"}]


async def test_the_first_page_does_not_pass_for_the_whole_where_next_is_misnamed(page):
    await page.open(ARROWS)
    outcome = await page.fails({"read_table": None, "next": "Onward"})
    assert (outcome.code, "more pages" in outcome.message) == ("not_found", True)
    assert len(await page.do({"read_table": None, "next": outcome.fix.split('"')[1]})) == 2
    await page.open("<table><tr><th>Item<tr><td>A</table>", "/short")
    assert await page.do({"read_table": None, "next": "Onward"}) == [{"Item": "A"}]


async def test_a_row_in_a_body_of_its_own_is_one_record(page):
    rows = "".join(
        f"<tbody class=line><tr><td><a href=/{code}>{code}</a><td>Part</tbody>" for code in ("A1", "B2")
    )
    await page.open(f"<table><tr><th>Code<th>Name{rows}</table>")
    assert await page.do({"find_row": "B2"}) is True
