"""The real widget kits, judged by the state that each application posts."""

from datetime import date

import pytest

from tests.apps.kits import serve_kit


@pytest.fixture
def kit(page, site):
    return lambda name, query="": page.do({"navigate": serve_kit(site, name) + query})


async def test_antd_takes_every_widget_by_its_label(page, site, kit, tmp_path):
    (tmp_path / "合同.pdf").write_bytes(b"%PDF")
    await kit("antd")
    fields = {
        "客户姓名": "张三",
        "手机号码": "13800138000",
        "所属地区": "华南",
        "是否VIP": "是",
        "签约日期": "2026年5月12日",
        "Born": date(2023, 3, 4),
        "Warehouse": "Depot 87",
        "Company": "Acme",
        "Address": "浙江/杭州/西湖",
        "Tags": "Red, Blue",
        "Unit": "South",
        "Limit": "1200.5",
        "Tier": "Silver",
        "Size": "M",
        "Channels": ["Mail", "SMS"],
        "Contract": "合同.pdf",
    }
    await page.do({"fill_form": "{{ fields }}"}, {"click": "保存", "expect": "保存成功"}, fields=fields)
    assert site.saved == [
        {
            "name": "张三",
            "phone": "13800138000",
            "region": "华南",
            "vip": True,
            "signed": "2026-05-12",
            "born": "2023-03-04",
            "warehouse": "Depot 87",
            "company": "Acme",
            "address": ["浙江", "杭州", "西湖"],
            "tags": ["Red", "Blue"],
            "unit": "South",
            "limit": 1200.5,
            "tier": "Silver",
            "size": "M",
            "channels": ["Mail", "SMS"],
            "files": ["合同.pdf"],
        }
    ]


async def test_antd_refusals_are_reported_as_they_are(page, site, kit):
    await kit("antd")
    assert (await page.fails({"click": "Dead"})).code == "no_effect"
    assert "客户姓名: 请输入客户姓名" in (await page.fails({"click": "保存"})).message
    assert "请输入客户姓名" in (await page.fails({"click": "保存", "timeout": 3})).message
    assert (await page.fails({"fill": "Locked", "value": "A"})).code == "not_actionable"
    missing = await page.fails({"fill": "所属地区", "value": "华", "timeout": 5})
    assert (missing.code, "华东" in missing.fix) == ("not_found", True)
    assert site.saved == []


async def test_antd_clears_a_choice_and_repeats_a_level(page, site, kit):
    await kit("antd")
    await page.do(
        {"fill_form": {"客户姓名": "李四", "所属地区": "华东", "Address": "北京 / 北京 / 朝阳"}},
        {"fill": "所属地区", "value": ""},
        {"click": "保存", "expect": "保存成功"},
    )
    assert site.saved == [{"name": "李四", "address": ["北京", "北京", "朝阳"], "tags": ["Old"]}]


async def test_antd_dialogs_and_tables(page, site, kit):
    await kit("antd")
    await page.do({"click": "Teams"}, {"fill": "Tier", "value": "Green"})
    await page.do({"click": "OK", "expect": {"gone": "Move to a team"}})
    page.asked.clear()
    await page.attempt({"click": {"name": "Delete", "row": "Person 1"}})
    await page.do({"click": "OK"})
    assert site.saved == [{"team": "Green"}, {"deleted": "Person 1"}]
    assert len(page.asked) == 1
    rows = await page.do({"read_table": "Age", "next": "Next Page"})
    assert [(row["Name"], row["Age"]) for row in rows] == [
        (f"Person {n + 1}", f"{20 + n}") for n in range(23)
    ]


@pytest.mark.long
async def test_element_plus_takes_every_widget_by_its_label(page, site, kit):
    await kit("element")
    assert "Name is required" in (await page.fails({"click": "Save"})).message
    fields = {
        "Name": "Ada",
        "Region": "south",
        "Warehouse": "Depot 87",
        "Company": "Acme",
        "Owner": "Acme",
        "Address": "浙江/杭州/西湖",
        "Tags": "Red;Blue",
        "Signed": "2026/5/12",
        "Born": "2023-03-04",
        "VIP": True,
        "Limit": "1,200.50",
        "Tier": "Silver",
        "Channels": "Mail、SMS",
        "Score": 7,
    }
    await page.do({"fill_form": "{{ fields }}"}, {"click": "Save", "expect": "Saved"}, fields=fields)
    assert site.saved == [
        {
            "name": "Ada",
            "region": "South",
            "warehouse": "Depot 87",
            "company": "Acme",
            "owner": "Acme",
            "ownerPicked": "Acme",
            "address": ["浙江", "杭州", "西湖"],
            "tags": ["Red", "Blue"],
            "signed": "2026-05-12",
            "born": "2023-03-04",
            "vip": True,
            "limit": 1200.5,
            "tier": "Silver",
            "channels": ["Mail", "SMS"],
            "score": 7,
        }
    ]


@pytest.mark.long
async def test_element_plus_dialogs_and_tables(page, site, kit):
    await kit("element")
    await page.attempt({"click": {"name": "Delete", "row": "Person 9"}})
    await page.do({"click": "OK"})
    assert (site.saved, len(page.asked)) == ([{"deleted": "Person 9"}], 1)
    rows = await page.do({"read_table": None, "next": "Go to next page"})
    assert [row["Name"] for row in rows] == [f"Person {n}" for n in range(1, 24)]


async def test_select2_flatpickr_imask_and_quill(page, site, kit):
    await kit("classic")
    fields = {
        "Country": "Guinea",
        "Company": "Acme",
        "Tags": ["Red", "Blue"],
        "Due": "2026-05-31",
        "Ship on": "2025-11-01",
        "Paid on": date(2026, 4, 3),
        "Phone": "13800138000",
        "Amount": "1200.5",
        "Notes": "15% (net) {a}+^~ <b>\n第二行",
    }
    await page.do({"fill_form": "{{ fields }}"}, {"click": "Save", "settle": 0}, fields=fields)
    assert site.saved == [
        {
            "country": "gn",
            "company": "#Acme",
            "tags": ["Red", "Blue"],
            "due": "2026-05-31",
            "ship": "2025-11-01",
            "paid": "2026-04-03",
            "phone": "13800138000",
            "amount": 1200.5,
            "notes": "15% (net) {a}+^~ <b>\n第二行\n",
        }
    ]


@pytest.mark.long
async def test_ag_grid_gives_every_row_once_and_row_900_can_be_used(page, site, kit):
    await kit("grid")
    rows = await page.do({"read_table": None, "timeout": 120})
    assert [(row["SKU"], row["Stock"]) for row in rows] == [(f"SKU-{n + 1}", f"{n}") for n in range(1000)]
    await page.do(
        {"click": {"name": "Approve", "row": 900}, "settle": 0},
        {"fill": {"row": "SKU-40", "column": "Stock"}, "value": 5, "timeout": 60},
        {"click": {"name": "Approve", "row": "SKU-41"}, "settle": 0},
    )
    assert site.saved == [{"approved": "SKU-900"}, {"sku": "SKU-40", "stock": 5}, {"approved": "SKU-41"}]


@pytest.mark.long
async def test_ag_grid_gives_the_columns_that_it_has_not_drawn(page, kit):
    await kit("grid", "?extra=12")
    rows = await page.do({"read_table": None})
    assert [(row["SKU"], row["Week 12"]) for row in rows] == [
        (f"SKU-{n + 1}", f"{n * 12}") for n in range(40)
    ]


COMMON = {"name": "Ada", "region": "South", "city": "Acme", "day": "2026-05-12"}
TICKED = {"tags": ["Red", "Blue"], "vip": True, "agree": True}
STATES = {
    "layui": COMMON | dict.fromkeys(["tags[Red]", "tags[Blue]", "vip", "agree"], "on") | {"tier": "s"},
    "mui": COMMON | TICKED | {"tier": "Silver"},
    **dict.fromkeys(
        ["vuetify", "element-ui", "view-design", "quasar", "arco"], COMMON | TICKED | {"tier": "s"}
    ),
    **dict.fromkeys(["fomantic", "choices"], COMMON | TICKED | {"tier": "s", "vip": "on", "agree": "on"}),
    "jquery-ui": {"n": "Ada", "rg": "South", "cid": "Acme", "t": ["Red", "Blue"], "d": "05/12/2026"}
    | {"v": "on", "a": "on", "tier": "s"},
}


@pytest.mark.parametrize("name", STATES)
@pytest.mark.long
async def test_the_same_steps_work_other_kits(page, site, kit, name):
    await kit(name)
    assert (await page.fails({"click": "Save", "timeout": 10})).code == "app_error"
    fields = {"Name": "Ada", "Region": "South", "City": "Acme", "Tags": "Red, Blue", "Day": "2026-05-12"}
    fields |= {"VIP": "yes", "Agree": "yes", "Tier": "Silver"}
    await page.do({"fill_form": fields}, {"click": "Save", "expect": "Saved"})
    assert site.saved == [STATES[name]]


@pytest.mark.parametrize("name", ["element-ui", "view-design", "quasar", "arco", "choices"])
@pytest.mark.long
async def test_the_same_steps_work_the_tables_of_other_kits(page, site, kit, name):
    await kit(name)
    await page.attempt({"click": {"name": "Delete", "row": "Person 1"}})
    await page.do({"click": "OK"})
    assert (site.saved, len(page.asked)) == ([{"deleted": "Person 1"}], 1)
    rows = await page.do({"read_table": None, "next": "Next page"})
    assert [(row["Person"], row["Age"], row["Town"]) for row in rows] == [
        (f"Person {n + 1}", f"{20 + n}", "Bern") for n in range(23)
    ]


async def test_a_select2_that_can_be_cleared_and_draws_its_choice_from_a_template(page, site):
    serve_kit(site, "classic")
    await page.open("""<link rel=stylesheet href=/kits/select2/dist/css/select2.min.css>
        <script src=/kits/jquery/dist/jquery.min.js></script>
        <script src=/kits/select2/dist/js/select2.min.js></script>
        <label for=s>Firm</label>
        <select id=s style="width: 300px"><option value=7>&lt;b>Globex&lt;/b></select>
        <button onclick="post(s.value)">Save</button><script>
        const draw = (one) => jQuery("<b>").text(one.name ?? one.text.replace(/<.*?>/g, ""));
        const processResults = (names) => ({results: names.map((name) => ({id: `#${name}`, name}))});
        jQuery(s).select2({allowClear: true, placeholder: "None", templateResult: draw,
          templateSelection: draw, ajax: {url: "/companies", processResults}})
          .next().find("[role=combobox]").addClass("is-clearable");
        </script>""")
    assert [one.value for one in (await page.observe()).elements if one.name == "Firm"] == ["Globex"]
    await page.do({"fill": "Firm", "value": "Acme"}, {"click": "Save", "settle": 0})
    assert site.saved == ["#Acme"]
