"""`--attach`, on a real Chromium that Surehand did not start."""

import threading
from pathlib import Path

import pytest

from surehand import Surehand, UsageError
from surehand.api.recorder import recording
from surehand.core.settings import load_settings
from tests.apps.site import Reply, Site
from tests.apps.till import counted, wait_until
from tests.apps.users_browser import UsersBrowser
from tests.console.conftest import Console

pytestmark = pytest.mark.outside
FORM = """<label>Name <input id=n></label><p id=say></p>
<button onclick="post([n.value]).then(() => say.textContent = 'Saved ' + n.value)">Save</button>"""
ENTER = """
key: "{{ row.Name }}"
steps:
  - navigate: %s
  - {fill: Name, value: "{{ row.Name }}"}
  - {click: Save, expect: Saved}
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with UsersBrowser(tmp_path_factory.mktemp("user")) as browser:
        yield browser


@pytest.fixture
def user(running, monkeypatch):
    monkeypatch.setenv("SUREHAND_ATTACH_TO", str(running.folder))
    monkeypatch.setenv("SUREHAND_TIMEOUT", "40")
    before = running.tabs()
    yield running
    for tab in running.tabs().keys() - before.keys():
        running.send("Target.closeTarget", targetId=tab)
    wait_until(lambda: running.tabs().keys() == before.keys())


@pytest.fixture
def site():
    with Site() as served:
        yield served


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def test_it_uses_the_users_sign_in_and_leaves_their_tabs_as_they_were(user, site, cli):
    release = threading.Event()

    def slowly():
        yield b"begun "
        release.wait(200)
        yield b"ended"

    site.route("/stream", lambda _: Reply(slowly()))
    site.route("/in", Reply(FORM, headers={"Set-Cookie": "session=ann; HttpOnly"}))
    mine = user.shown(f"{site.url}/in")
    user.evaluate(
        mine, "n.value = 'draft'; void (window.stream = fetch('/stream').then((one) => one.text()))"
    )
    seen = {}

    def meanwhile(request):
        if request.data == ["Ann"]:
            seen["entered"] = user.tabs()[mine]["attached"]
            seen["posted"] = user.evaluate(mine, "post(['mine'], '/own').then((one) => one.status)")
            seen["opened"] = user.shown(site.page("<p>News", "/news"))
            user.evaluate(seen["opened"], "void setTimeout(() => post([confirm('Sure?')], '/answered'))")
        return {"success": True}

    site.route("/save", meanwhile)
    before = set(user.tabs())
    flow, rows = write("enter.yaml", ENTER % site.page(FORM, "/new")), write("rows.csv", "Name\nAnn\nBo")
    done = cli("run", flow, "--rows", rows, "--attach", "--yes", "--parallel", 2, "--json")
    release.set()
    assert (counted(done.json), site.saved) == ({"done": 2}, [["Ann"], ["Bo"]]), done.text
    # Neither a picture of a tab at the back nor anything else has made it start again.
    assert (site.paths().count("/new"), "starting it again" in done.text) == (2, False)
    assert {one.headers.get("cookie") for one in site.requests if one.path == "/save"} == {"session=ann"}
    assert (seen["entered"], seen["posted"], "/answered" in site.paths()) == (False, 200, False)
    wait_until(lambda: set(user.tabs()) == before | {seen["opened"]})
    state = "stream.then((text) => [text, n.value, '__surehand' in window])"
    assert user.evaluate(mine, state) == ["begun ended", "draft", False]


@pytest.mark.long
def test_nothing_leaves_unapproved_from_a_frame_a_new_tab_a_worker_or_a_closing_page(user, site):
    with Site("127.0.0.2") as other, Site("127.0.0.3") as forbidden:
        framed = other.page("<button onclick=\"post(['frame'])\">Fred</button>")
        worker = "self.onfetch = (event) => event.respondWith(fetch(event.request))"
        site.route("/worker.js", Reply(worker.encode(), headers={"Content-Type": "text/javascript"}))
        mine = user.shown(site.page("<p>Mine", "/mine"))
        user.evaluate(
            mine,
            "navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => 1)",
        )
        url = site.page(f"""<iframe src="{framed}"></iframe><button onclick="post(['page'])">Barney</button>
            <form method=post action=/save target=_blank rel=noopener>
            <button name=a value=b>Wilma</button></form>
            <a href="{forbidden.url}" target=_blank>Away</a><label>Name <input id=n></label>
            <script>onpagehide = () => n.value && navigator.sendBeacon('/save', n.value)</script>""")
        steps = [{"click": "Barney"}, {"click": "Fred"}, {"click": "Wilma"}, {"click": "Away"}]
        with (
            Surehand(attach=True, allowed_domains=["127.0.0.1", "127.0.0.2"]) as hand,
            hand.session() as session,
        ):
            for step in steps:
                assert session.act({"navigate": url})[-1].ok
                assert not session.act(step)[-1].ok, step
            session.act([{"navigate": url}, {"fill": "Name", "value": "Ann"}])
        assert user.evaluate(mine, "post([], '/last').then((one) => one.ok)")
        assert (site.saved, other.saved, forbidden.requests) == ([], [], [])


def test_a_held_commit_dies_with_surehand(user, site, cli, hand):
    failing = FORM.replace("post([n.value])", "post([n.value]).finally(() => post([], '/over'))")
    # Nothing in its words asks earlier, so the question comes while the request is held.
    flow = ENTER.replace("Save,", "Fred,") % site.page(failing.replace(">Save<", ">Fred<"))
    rows = write("rows.csv", "Name\nAnn")
    process = cli.start("run", write("enter.yaml", flow), "--rows", rows, "--attach", "--wait", 200)
    [question] = wait_until(lambda: hand.runs() and hand.show("last").questions)
    assert "/save" in question.operation
    cli.kill(process)
    wait_until(lambda: "/over" in site.paths())
    assert site.saved == []
    hand.approve("last")
    # The run remembers where it works.
    user.shown(site.route("/in", Reply("", headers={"Set-Cookie": "session=bo"})))
    assert counted(hand.resume("last")) == {"done": 1}
    assert [one.headers["cookie"] for one in site.requests if one.path == "/save"] == ["session=bo"]


@pytest.mark.long
@pytest.mark.parametrize("forwards", [False, True])
def test_a_server_that_hangs_up_gets_the_commit_once(user, site, monkeypatch, forwards):
    monkeypatch.setattr("tests.apps.site._Handler.protocol_version", "HTTP/1.1")

    def hang_up(_):
        raise ConnectionAbortedError

    site._server.handle_error = lambda *_: None
    site.route("/save", Reply("", 307, {"Location": "/moved"}) if forwards else hang_up)
    site.route("/moved", hang_up)
    user.shown(url := site.page(FORM))
    with Surehand(attach=True) as hand:
        result = hand.run(write("enter.yaml", ENTER % url), rows=write("rows.csv", "Name\nAnn"), yes=True)
    assert (counted(result), site.saved) == ({"in_doubt": 1}, [["Ann"]])
    assert site.paths().count("/moved") == forwards


@pytest.mark.long
def test_downloads_go_where_the_flow_says_and_the_users_where_they_always_do(user, site):
    for name in ("ours", "theirs"):
        site.route(
            f"/{name}",
            Reply(name.encode(), headers={"Content-Disposition": f"attachment; filename={name}.txt"}),
        )
    url = site.page("<a href=/ours>Report</a><form method=post action=/save><button>Save</button></form>")
    site.route("/save", "<p role=status>Saved")
    with Surehand(attach=True) as hand, hand.session(yes=True) as session:
        assert session.act([{"navigate": url}, {"download": "Report", "to": "report.txt"}])[-1].ok
        user.open(f"{site.url}/theirs")
        wait_until(lambda: [one.name for one in user.downloads.iterdir()] == ["theirs.txt"])
        assert session.act({"click": "Save", "expect": "Saved"})[-1].ok
        assert session.picture().startswith(b"\x89PNG")
    assert (Path("report.txt").read_text(), len(site.saved)) == ("ours", 1)


@pytest.mark.long
def test_the_console_is_open_to_the_user_and_closed_to_surehands_tabs(user, site, cli, tmp_path, home):
    console = Console(cli, tmp_path, home)
    run = console.stored(*console.codes(1))
    mine = user.shown(console.link)
    inbox, answer = (
        f"{console.url}/api/inbox",
        f"{console.url}/api/runs/{run}/questions/{console.question(run)['id']}",
    )
    approval = "{method: 'POST', credentials: 'include', mode: 'no-cors', body: '{\"approved\": true}'}"
    redirect = site.route("/away", Reply(status=302, headers={"Location": console.url}))
    page = site.page(f"""<iframe src="{console.url}"></iframe><a href="{console.url}/" target=_blank>Tab</a>
        <a href="{console.url}/runs/{run}">Ahead</a><button onclick='window.agree()'>Agree</button>
        <script>agree = () => fetch("{answer}", {approval})</script>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["{console.url}/runs/{run}"]}}]}}</script>""")
    with Surehand(attach=True) as hand, hand.session(yes=True) as session:
        for step in ({"navigate": console.url}, {"navigate": redirect}, {"request": inbox}):
            assert "HTTP 403" in session.act(step)[-1].message
        session.act([{"navigate": page}, {"click": "Agree"}])
        for link in ("Ahead", "Tab"):
            session.act([{"navigate": page}, {"click": link}])
            wait_until(lambda: "cannot be opened by the browser" in session.observe().text())
        assert user.evaluate(mine, f"fetch('{inbox}').then((one) => one.status)") == 200
    assert console.question(run)
    console.api.close()


@pytest.mark.long
def test_a_watch_has_two_tabs_and_takes_no_cookie_away(user, site, cli):
    mine = user.shown(site.route("/in", Reply("", headers={"Set-Cookie": "kept=yes"})))
    listing = site.page("<table><caption>New</caption><tr><th>Name<tr><td>Ann<tr><td>Bo</table>", "/list")
    flow = f"setup: [navigate: {listing}]\nwatch: [navigate: {listing}, read_table: New]" + ENTER % site.page(
        FORM
    )
    watch = cli.start("watch", write("watch.yaml", flow), "--attach", "--yes", "--json")
    wait_until(lambda: len(site.saved) == 2)
    watch.terminate()
    assert counted(cli.finish(watch).json) == {"done": 2}
    assert "kept=yes" in user.evaluate(mine, "document.cookie")


@pytest.mark.long
async def test_a_recording_hears_only_its_own_tab(user, site):
    mine, before = user.shown(site.page(FORM)), set(user.tabs())
    async with recording(
        load_settings(attach=True, attach_to=f"http://127.0.0.1:{user.port}"), site.url
    ) as made:
        [page] = made.watcher.context.pages
        await page.get_by_label("Name").press_sequentially("Ann")
        await page.get_by_text("Save").click()
    assert "Ann" in made.draft("made", {}, "").text
    assert user.evaluate(mine, "'__surehand' in window") is False
    wait_until(lambda: set(user.tabs()) == before)


def test_with_no_browser_to_attach_to_it_says_how_to_allow_it(tmp_path):
    with (
        Surehand(attach=True, attach_to=str(tmp_path)) as hand,
        pytest.raises(UsageError, match="chrome://inspect"),
    ):
        hand.run(write("open.yaml", "steps: [navigate: 'about:blank']"))
