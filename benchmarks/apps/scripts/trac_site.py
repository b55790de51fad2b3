"""Run by Trac's own Python, in the folder that holds `site`: `seed PASSWORD`, or `serve PORT`."""

import sys
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Ticket
from trac.web.main import dispatch_request

SITE = str(Path.cwd() / "site")
OPTIONS = [
    ("project", "name", "Accounts"),
    ("project", "url", ""),
    ("header_logo", "src", ""),
    ("ticket-custom", "hours", "text"),
    ("ticket-custom", "hours.label", "Hours"),
]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def seed():
    site = Environment(SITE, create=True, options=OPTIONS)
    PermissionSystem(site).grant_permission("admin", "TRAC_ADMIN")
    for number in (9990, 999, 500, 7770):
        ticket = Ticket(site)
        ticket.populate(
            {"summary": f"Query on INV-{number}", "reporter": "admin", "status": "new", "hours": "1"}
        )
        ticket.populate({"type": "task", "priority": "major", "component": "component1"})
        ticket.insert()


def application(environ, start_response):
    """Trac leaves signing in to the web server, which here knows everybody as the administrator."""
    return dispatch_request(environ | {"trac.env_path": SITE, "REMOTE_USER": "admin"}, start_response)


if sys.argv[1] == "seed":
    seed()
else:
    make_server("127.0.0.1", int(sys.argv[2]), application, Server).serve_forever()
