"""The 10-field form that the speed benchmarks share."""

from tests.apps.site import Reply, Site

TIERS = ["Gold", "Silver", "Bronze"]
TEXTS = ["Code", "First name", "Last name", "Email", "Phone", "Company", "City"]
_FIELDS = [f'<p><label for=f{n}>{one}</label> <input id=f{n} name="{one}">' for n, one in enumerate(TEXTS)]
PAGE = f"""<title>New customer</title><h1>New customer</h1><form method=post action=/save>{"".join(_FIELDS)}
<p><label for=tier>Tier</label> <select id=tier name=Tier><option><option>{"<option>".join(TIERS)}</select>
<p><label for=joined>Joined</label> <input id=joined name=Joined type=date>
<p><label for=active>Active</label> <input id=active name=Active type=checkbox value=yes>
<p><button>Save</button></form>"""


def row(number: int) -> dict[str, str]:
    """The values of one row, by label. The server receives exactly these."""
    texts = [
        f"C{number:05}",
        "Mei",
        f"Chen {number}",
        f"mei{number}@example.test",
        "13800138000",
        "云帆",
        "杭州",
    ]
    return dict(zip(TEXTS, texts, strict=True)) | {
        "Tier": TIERS[number % 3],
        "Joined": "2026-05-12",
        "Active": "yes",
    }


def serve(site: Site, *, save_seconds: float = 0) -> str:
    """Serves the form and gives its address. `site.saved` has what was entered."""
    site.route("/save", Reply("<title>Saved</title><p>Saved</p>", delay=save_seconds))
    return site.page(PAGE)


def table(rows: int) -> str:
    """A page with a long table of records."""
    lines = "".join(
        f"<tr><td>C{n:05}<td><a href=/{n}>Customer {n}</a><td>Oslo<td>{n}.50"
        f"<td><button onclick=post([{n}])>Delete</button>"
        for n in range(1, rows + 1)
    )
    return f"<title>Customers</title><table><tr><th>Code<th>Name<th>City<th>Owed<th>{lines}</table>"
