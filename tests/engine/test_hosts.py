"""A host that is not allowed gets no request. Both hosts are this test's own servers, on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from surehand import Answer, Surehand
from tests.apps.till import counted

PAGE = """<!doctype html><title>Ways out</title>
<a href="/302">Redirect</a> <a href="{other}/link">Link</a>
<a href="{other}/tab" target="_blank">Tab</a>
<button onclick="window.open('{other}/popup')">Pop-up</button>
<button onclick="window.open('/302')">Redirected pop-up</button>
<form method="post" action="/307"><input aria-label="Note" name="note"><button>Forward</button></form>
<iframe src="{other}/frame"></iframe><iframe src="/302"></iframe>
"""


@contextmanager
def serving(other=""):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.seen.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(int(self.path[1:]) if self.path[1:].isdigit() else 200)
            self.send_header("Location", f"{other}/redirected")
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((PAGE.format(other=other) if other else "Elsewhere").encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def hosts():
    """The allowed site's address, and the other server, which goes by the name localhost."""
    with serving() as other:
        other.url = f"http://localhost:{other.server_port}"
        with serving(other.url) as own:
            yield f"http://127.0.0.1:{own.server_port}", other


CLICK = 'vars: {site: ""}\nsteps:\n  - navigate: "{{ site }}"\n  - click: "{{ row.Code }}"'


@pytest.mark.parametrize("ways", [("Redirect", "Link", "Forward"), ("Tab", "Pop-up", "Redirected pop-up")])
def test_no_redirect_pop_up_or_frame_reaches_a_host_that_is_not_allowed(till, hosts, monkeypatch, ways):
    site, other = hosts
    monkeypatch.setenv("ALLOWED_DOMAINS", "127.0.0.1")
    result = till.run(CLICK, *ways, vars={"site": site})
    assert other.seen == []
    assert [error.code for error in result.errors] == ["denied"] * len(ways)
    assert all("localhost is not an allowed domain" in error.message for error in result.errors)


def test_with_no_list_a_host_that_the_flow_does_not_name_asks_even_under_yes(till, hosts):
    site, other = hosts
    result = till.run(CLICK, "Redirect", vars={"site": site})
    assert (result.exit_code, result.questions[0].place, other.seen) == (3, "localhost", [])
    with Surehand(approver=lambda question: Answer(True)) as hand:
        assert counted(hand.resume(result.run_id)) == {"done": 1}
    assert "/redirected" in other.seen
