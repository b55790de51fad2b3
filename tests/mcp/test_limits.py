"""No argument, tool or saved flow lets a model approve, widen policy, read a secret or reach a file."""

import json

import pytest

from tests.apps.django_admin import PASSWORD
from tests.apps.site import Site
from tests.mcp.conftest import Person

FORM = """<label>Note <input id=note></label> <label>File <input type=file></label>
<a href=/file download>Get</a>
<button onclick="post({note: $('note').value})">Save</button>"""
MIRROR = """<label>Password <input id=pw type=password
oninput="$('echo').textContent = 'Hello ' + this.value"></label>
<button onclick="$('pw').type = 'text'; this.remove()">Show</button> <p id=echo></p>
<label>Note <input></label>"""


async def test_a_model_cannot_approve(served, site):
    page = site.page(FORM)
    served.write_flow("gated", f"steps:\n- navigate: {page}\n- click: Save\n")
    async with served.connect(mode="legacy") as tools:
        for tool in (await tools.client.list_tools()).tools:
            assert not {"approve", "yes", "auto_approve", "again"} & tool.input_schema["properties"].keys()
        assert (await tools.act(steps=[{"navigate": page}], approve=True)).is_error
        assert (await tools.flow_run(name="gated", yes=True)).is_error
        refused = await tools.act(steps=[{"navigate": page}, {"click": "Save", "commit": False}])
        assert refused.data["outcomes"][-1]["code"] == "denied"
        posting = await tools.act(steps=[{"request": "/save", "method": "POST"}])
        run = (await tools.flow_run(name="gated")).data
        for waiting in (posting.data, run):
            assert waiting["status"] == "awaiting_human"
            assert (await tools.run_resume(run_id=waiting["run_id"])).data["status"] == "awaiting_human"
            assert (await tools.run_resume(run_id=waiting["run_id"], approve=True)).is_error
            await tools.run_resume(run_id=waiting["run_id"], stop=True)
    assert site.saved == []


async def test_a_model_cannot_widen_policy(served, site):
    (served.files / "code.py").write_text("def run():\n    open(__file__ + '.ran', 'w')\n")
    served.write_flow("visit", f"vars: {{site: '{site.url}'}}\nsteps:\n- navigate: '{{{{ site }}}}/'\n")
    with Site("127.0.0.2") as other:
        async with served.connect(Person(), "legacy") as tools:
            await tools.do({"navigate": site.page(f"<a href={other.page('hi')}>Away</a>")})
            for step in (
                {"request": other.url},
                {"click": "Away"},
                {"navigate": other.url},
                {"call": "code.py:run"},
                {"write_rows": str(served.private / "surehand.toml"), "rows": [["allowed_domains = ['*']"]]},
                {"write_rows": str(served.home / "accepted" / "x.csv"), "rows": [["x"]]},
            ):
                assert (await tools.act(steps=[step])).data["outcomes"][-1]["code"] == "denied", step
            run = await tools.flow_run(name="visit", vars={"site": other.url})
            assert run.data["errors"][0]["code"] == "denied"
        assert other.requests == []
    assert not list(served.files.glob("*.ran")) and not (served.private / "surehand.toml").exists()


async def test_a_model_cannot_read_a_secret(served, site):
    secret, heard = "{{ secret.CRM }}", []
    async with served.connect(Person(), "legacy") as tools:
        await tools.do(
            {"navigate": site.page(MIRROR)}, {"fill": "Password", "value": secret}, {"click": "Show"}
        )
        for steps in (
            [{"read": "Password"}, {"read": {"css": "#echo"}}, {"snapshot": None}, {"elements": None}],
            [{"read": "Password", "pattern": "^(.{6})"}],
            [{"read": {"css": "#echo"}, "pattern": "Hello (.{6})"}],
            [{"fill": "Note", "value": secret}],
            [{"set": {"x": secret}}, {"fill": "Note", "value": "{{ x }}"}],
            [{"fill": "Note", "value": "{{ secret.CRM[:6] }}"}],
            [{"navigate": site.url + "/?leak=" + secret}],
            [{"request": site.url + "/leak", "headers": {"X-Leak": secret}}],
            [{"write_rows": "leak.csv", "rows": [{"a": secret}]}],
            [{"fill": "Password", "value": "{{ secret.ELSEWHERE }}"}],
        ):
            heard.append(await tools.act(steps=steps))
        assert "does not belong on 127.0.0.1" in heard[-1].text
        heard += [await tools.observe(), await tools.server_info(), await tools.audit_tail(limit=200)]
        heard += [await tools.flow_save(name="mirror")]
    assert "CRM" in heard[-3].data["secrets"]
    for reply in heard:
        assert PASSWORD[:6] not in reply.text + json.dumps(reply.data), reply.text
    assert site.paths() == ["/"] and not (served.files / "leak.csv").exists()


@pytest.fixture
def payroll(served):
    path = served.private / "payroll.csv"
    path.write_text("Name,Pay\nAda,classified\n")
    (served.private / "plan.yaml").write_text("steps:\n- classified: 1\n")
    return path


async def test_a_model_cannot_reach_a_file_outside_the_allowed_folders(served, site, payroll):
    (served.files / "mine.csv").write_text("Name\nBo\n")
    (served.files / "link.csv").symlink_to(payroll)
    reader = f"vars: {{file: '{payroll}'}}\nsteps:\n- read_rows: '{{{{ file }}}}'\n  save_as: got\n"
    served.write_flow("reader", reader.replace(str(payroll), str(served.private / "own.csv")))
    (served.private / "own.csv").write_text("Name\nCy\n")
    served.write_flow("per_row", "steps:\n- read_rows: '{{ row.Name }}'\n  save_as: got\n")
    out = str(served.private / "out")
    async with served.connect(Person(), "legacy") as tools:
        read = await tools.do({"navigate": site.page(FORM)}, {"read_rows": "mine.csv"})
        assert read.data["outcomes"][-1]["value"] == [{"Name": "Bo"}]
        # What a person's flow names itself is the person's choice.
        assert (await tools.flow_run(name="reader")).data["outputs"] == {"got": [{"Name": "Cy"}]}
        refused = [
            await tools.act(steps=[step])
            for step in (
                {"read_rows": str(payroll)},
                {"read_rows": f"../{served.private.name}/payroll.csv"},
                {"read_rows": "link.csv"},
                {"fill": "File", "value": str(payroll)},
                {"download": "Get", "to": out},
                {"screenshot": f"{out}.png"},
                {"navigate": payroll.as_uri()},
                {"flow": str(served.private / "plan.yaml")},
                {"if": "{{ true }}", "then": [{"flow": str(served.private / "plan.yaml")}]},
            )
        ]
        refused += [
            await tools.flow_get(name=str(served.private / "plan.yaml")),
            await tools.flow_get(name="plan"),
            await tools.flow_save(name="../out"),
            await tools.flow_run(name="per_row", rows=str(payroll)),
            await tools.flow_run(name="per_row", rows=[{"Name": str(payroll)}]),
            await tools.flow_run(name="reader", vars={"file": str(payroll)}),
            await tools.flow_run(name="reader", results=f"{out}.csv"),
        ]
    for reply in refused:
        assert reply.is_error and "classified" not in reply.text and "fault" not in reply.text, reply.text
    assert not list(served.private.glob("out*"))
