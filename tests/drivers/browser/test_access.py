"""Getting into a company's sites, judged by what they receive."""

import base64
import sys
from pathlib import Path

import pyotp
import pytest

from surehand import Answer, Surehand
from tests.apps.company import HOST, Company
from tests.apps.proxy import Proxy
from tests.apps.site import Reply, Site

KEY = "JBSWY3DPEHPK3PXP" * 2
SECRETS = {"KEY": KEY, "RIGHT": "sesame", "WRONG": "barley"}
FORM = """<button onclick="post({by: 'page'}).then(() => $('said').innerText = 'Saved')">Save</button>
<p id=said role=status></p><a href=/file>Export</a>"""
WORK = """
  - navigate: URL/
  - download: Export
    to: got.bin
  - request: URL/save
    method: POST
    json: {by: request}
  - click: Save
"""
POST = "\n  - request: URL/save\n    method: POST\n    json: {by: request}\n"


@pytest.fixture(autouse=True)
def _no_bypass(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def company(tmp_path):
    return Company(tmp_path)


def run(site, steps, head="", **settings):
    Path("flow.yaml").write_text(f"{head}\nsteps:{steps}".replace("URL", site.url))
    with Surehand(secrets=SECRETS, recover="off", **settings) as hand:
        return hand.run("flow.yaml", yes=True)


def serve(site, guard=lambda reply: reply):
    site.route("/", guard(FORM))
    site.route("/file", guard(Reply(b"data", headers={"Content-Disposition": "attachment; filename=a.bin"})))
    site.route("/save", guard({"success": True}))


def said(result):
    assert result.status in ("paused", "failed"), str(result.json())
    return str(result.json())


@pytest.mark.parametrize(
    "boxes",
    [
        "<input maxlength=1 size=1 aria-label=Digit oninput='nextElementSibling?.focus()'>" * 6
        + "<button onclick=send()>Verify</button>",
        "<span><input size=1 aria-label=Digit oninput='code().length == 6 && send()'></span>" * 6,
    ],
    ids=["passing the focus on", "sending by themselves"],
)
def test_a_one_time_code_goes_into_split_boxes(site, boxes, home):
    site.page(f"""<h1>Sign in</h1><div>{boxes}</div><script>
        const code = () => [...document.querySelectorAll("input")].map((one) => one.value).join("");
        const send = () => location = "/check?code=" + code();</script>""")
    site.route("/check", lambda got: f"Code {pyotp.TOTP(KEY).verify(got.query['code'], valid_window=1)}")
    steps = "\n  - navigate: URL/\n  - fill: {name: Digit, nth: 1}\n    value: '{{ totp.KEY }}'\n"
    result = run(site, steps + "  - click: Verify\n" * ("Verify" in boxes) + "  - expect: Code True\n")
    assert result.status == "done", str(result.json())
    (code,) = [one.query["code"] for one in site.requests if one.path == "/check"]
    assert all(f"code={code}" not in one.read_text("utf-8") for one in home.glob("audit/*"))


def signed_in(reply):
    right = f"Basic {base64.b64encode(b'ann:sesame').decode()}"
    refusal = Reply("Who?", 401, {"WWW-Authenticate": 'Basic realm="erp"'})
    return lambda got: reply if got.headers.get("authorization") == right else refusal


def http_auth(secret):
    return f"http_auth: {{user: ann, password: '{{{{ secret.{secret} }}}}'}}"


def accepted(site):
    return [one.data["by"] for one in site.requests if one.path == "/save" and "authorization" in one.headers]


def test_http_sign_in_is_answered_on_the_flows_own_hosts_only(site):
    serve(site, signed_in)
    with Site(HOST) as other:
        other.route("/logo", signed_in("logo"))
        site.route("/", signed_in(f"{FORM}<iframe src={other.url}/logo></iframe>"))
        result = run(site, WORK, http_auth("RIGHT"), allowed_domains=["127.0.0.1", HOST])
    assert (result.status, accepted(site)) == ("done", ["request", "page"]), str(result.json())
    assert {one.headers.get("authorization") for one in other.requests} == {None}


@pytest.mark.parametrize("steps", [WORK, POST], ids=["page", "request"])
def test_a_wrong_http_password_is_named_and_leaves_no_doubt(site, steps):
    serve(site, signed_in)
    assert "http_auth" in said(run(site, steps, http_auth("WRONG")))


def test_pages_requests_and_downloads_share_the_certificates_and_the_proxy(company):
    with Site(HOST, company.tls("erp.test", employees_only=True)) as site, Proxy(site) as proxy:
        # Only the proxy knows this name.
        site.url = site.url.replace(HOST, "erp.test")
        serve(site)
        result = run(
            site,
            WORK,
            trusted_certificates=[company.files["authority"]],
            client_certificates=[f"{site.url.removeprefix('https://')}={company.files['employee']}"],
            proxy=f"http://ann:p%40ss%20word@{proxy.address}",
        )
    assert (result.status, site.saved) == ("done", [{"by": "request"}, {"by": "page"}]), str(result.json())
    assert (Path("got.bin").read_bytes(), proxy.passed >= len(site.requests)) == (b"data", True)


# As on a busy computer, Node.js stands still after its first TLS message, until the server has answered.
HELD_UP = """
const tls = require("node:tls"), connect = tls.connect;
tls.connect = (...given) => {
  const socket = connect(...given);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  return socket;
};
"""


@pytest.mark.parametrize("start", ["socks5://", "http://ann:p%40ss%20word@"])
def test_a_request_gets_through_a_proxy_that_answers_before_node_looks(company, monkeypatch, start):
    Path("held-up.cjs").write_text(HELD_UP)
    monkeypatch.setenv("NODE_OPTIONS", "--require ./held-up.cjs")
    with Site(HOST, company.tls("erp.test")) as site, Proxy(site) as proxy:
        site.url = site.url.replace(HOST, "erp.test")
        trusted = [company.files["authority"]]
        result = run(site, POST, proxy=start + proxy.address, trusted_certificates=trusted)
    assert (result.status, site.saved) == ("done", [{"by": "request"}]), str(result.json())


@pytest.mark.long
@pytest.mark.parametrize("start", ["socks5://", "http://ann:p%40ss%20word@"])
def test_a_proxy_alone_carries_everything(start):
    with Site(HOST) as site, Proxy(site) as proxy:
        serve(site)
        result = run(site, WORK, proxy=start + proxy.address)
    assert (result.status, len(site.saved)) == ("done", 2), str(result.json())
    assert proxy.passed >= len(site.requests)


@pytest.mark.long
def test_a_wrong_proxy_password_is_named_beside_certificates_too(company):
    with Site(HOST, company.tls()) as site, Proxy(site) as proxy:
        trusted = [company.files["authority"]]
        result = run(site, WORK, proxy=f"http://ann:barley@{proxy.address}", trusted_certificates=trusted)
    assert ("the proxy wants" in said(result), site.requests) == (True, [])


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ("authority", "trusted_certificates"),
        long("no authority", "trusted_certificates"),
        long("host", "for another host"),
        long("employee", "client_certificates"),
        long("password", '"proxy"'),
    ],
)
def test_a_wrong_certificate_or_password_is_named_and_nothing_is_sent(company, site, wrong, named):
    tls = company.tls("erp.example" if wrong == "host" else HOST, employees_only=wrong == "employee")
    with Site(HOST, tls) as erp, Proxy(erp) as proxy:
        settings = {"allowed_domains": ["127.0.0.1", HOST]}
        if wrong not in ("no authority", "password"):
            trusted = "other_authority" if wrong == "authority" else "authority"
            settings["trusted_certificates"] = [company.files[trusted]]
        if wrong == "employee":
            settings["client_certificates"] = [f"{erp.url}={company.files['stranger']}"]
        if "password" in wrong:
            settings["proxy"] = f"http://ann:barley@{proxy.address}"
        site.page(f"<form method=post action={erp.url}/save><button>Save</button></form>")
        steps = [
            {"navigate": site.url},
            {"click": "Save"},
            {"request": f"{erp.url}/save", "method": "POST"},
            {"navigate": erp.url},
        ]
        with (
            Surehand(approver=lambda _: Answer(True, by="tester"), **settings) as hand,
            hand.session() as live,
        ):
            outcomes = [live.act([step])[-1] for step in steps][1:]
    assert [(one.verdict, named in str(one)) for one in outcomes] == [("failed", True)] * 3, list(
        map(str, outcomes)
    )
    assert erp.requests == []


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="Only there does a variable name the system's store")
def test_a_request_trusts_the_systems_authorities_with_no_setting(company, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", company.files["authority"])
    with Site(HOST, company.tls()) as site:
        assert (run(site, POST, timeout=40).status, site.saved) == ("done", [{"by": "request"}])
