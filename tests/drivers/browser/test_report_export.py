"""A whole job: sign in, filter, wait out a slow generation or its error, and download."""

import pytest

from tests.apps.site import Reply

FLOW = """
name: export
screens:
  ready: {enabled: Download}
  refused: {any: [No data, Quota]}
setup:
  - navigate: "{{ site }}/login"
  - fill_form: {User: ada, Password: "{{ secret.REPORTS }}"}
  - click: Sign in
steps:
  - fill: Month
    value: "{{ month }}"
  - click: Generate
    expect: {screen: ready}
    fail_on: {screen: refused}
  - download: Download
    to: "reports/{{ month }}.csv"
    save_as: file
"""
LOGIN = """<form method=post action=/session><label>User <input name=u></label>
    <label>Password <input name=p type=password></label><button>Sign in</button></form>"""
REPORTS = """<label>Month <input id=m type=month></label><button id=g>Generate</button><p id=s></p>
    <button id=d disabled onclick="location = `/file?month=${m.value}`">Download</button><script>
    const poll = () => fetch(`/job?month=${m.value}`).then((r) => r.json()).then(({state}) => {
      s.textContent = state; d.disabled = state != "Ready"; if (state == "Working") setTimeout(poll, 300) });
    g.onclick = poll</script>"""


@pytest.fixture
def export(site, hand, tmp_path, monkeypatch):
    def job(request):
        end = "Ready" if request.query["month"] == "2026-11" else "No data for that month"
        return {"state": "Working" if site.paths().count("/job") < 8 else end}

    def file(request):
        assert request.headers["cookie"] == "key=open-sesame"
        return Reply(
            f"month,{request.query['month']}".encode(), headers={"Content-Disposition": "attachment"}
        )

    def session(request):
        return Reply("", 302, {"Set-Cookie": f"key={request.data['p']}", "Location": "/"})

    for path, reply in {
        "/login": LOGIN,
        "/session": session,
        "/": REPORTS,
        "/job": job,
        "/file": file,
    }.items():
        site.route(path, reply)
    monkeypatch.setenv("SUREHAND_SECRET_REPORTS", "open-sesame")
    (tmp_path / "export.yaml").write_text(FLOW)
    return lambda month: hand.run("export.yaml", vars={"site": site.url, "month": month})


def test_a_slow_report_is_waited_out_and_downloaded(export, tmp_path):
    result = export("2026-11")
    assert (result.status, result.outputs) == ("done", {"file": str(tmp_path / "reports" / "2026-11.csv")})
    assert (tmp_path / "reports" / "2026-11.csv").read_text() == "month,2026-11"


def test_a_report_that_fails_ends_with_the_applications_words(export, tmp_path):
    error = export("1999-01").errors[0]
    assert (error.code, "No data for that month" in error.message) == ("app_error", True)
    assert not (tmp_path / "reports").exists()
