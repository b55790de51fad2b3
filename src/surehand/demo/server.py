"""Serving the demo application on this computer only, from a thread."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.cookies import CookieError, SimpleCookie
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

from surehand.core.errors import UsageError
from surehand.demo.app import App, Request
from surehand.demo.records import Records

HOST = "127.0.0.1"
# The examples look for the application here.
USUAL_PORT = 8765
_LARGEST_FORM = 1_000_000


@dataclass(frozen=True)
class Served:
    url: str
    records: Records


class _Server(ThreadingTCPServer):
    daemon_threads = True
    # On Windows the same option would let two servers share a port.
    allow_reuse_address = os.name != "nt"
    app: App
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        self._answer("")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _LARGEST_FORM:
            return self.send_error(413)
        return self._answer(self.rfile.read(int(length)).decode(errors="replace"))

    def _answer(self, fields: str) -> None:
        cookies = SimpleCookie()
        with suppress(CookieError):
            cookies.load(self.headers.get("Cookie", ""))
        session = cookies["session"].value if "session" in cookies else ""
        address = urlsplit(self.path)
        given = dict(parse_qsl(f"{address.query}&{fields}", keep_blank_values=True))
        request = Request(self.command, address.path, given, session)
        response = self.server.app.answer(request)
        body = response.body.encode()
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body))}
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (usual | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(port: int | None = None, folder: Path | None = None) -> Iterator[Served]:
    """`port` is by default the usual one, or any free one if that is taken; 0 is any free one.

    Records are kept in `folder` by port, because the journal remembers what it has sent by address.
    """
    try:
        server = _Server((HOST, USUAL_PORT if port is None else port), _Handler)
    except (OSError, OverflowError) as error:
        if port is not None:
            raise UsageError(
                f"Port {port} cannot be used: {error}.", fix="Choose another with --port."
            ) from None
        server, folder = _Server((HOST, 0), _Handler), None
    with server:
        port = server.server_address[1]
        records = Records(folder and folder / f".records-{port}.json")
        server.app = App(records)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield Served(f"http://{HOST}:{port}", records)
        finally:
            server.shutdown()
