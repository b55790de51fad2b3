"""Servers whose connections stay open."""

import base64
import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _KeptAlive(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        if key := self.headers.get("Sec-WebSocket-Key"):
            return self._listen(key)
        return self._show(self.server.page)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/moved"):
            self._forward()
            return
        again = body in self.server.received
        self.server.received.append(body)
        if again:
            self._show("<p role=status class=alert-success>OK</p>")
        else:
            self.close_connection = True

    def do_OPTIONS(self):
        self.send_response(204)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Methods", "PUT")
        self.end_headers()

    def do_PUT(self):
        self.do_POST()

    def _forward(self):
        self.send_response(308 if self.path == "/moved/twice" else 307)
        self.send_header("Location", "/moved" if self.path == "/moved/twice" else "/save")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Length", 0)
        self.end_headers()

    def _show(self, html):
        body = f'<!doctype html><meta charset=utf-8><link rel=icon href="data:,">{html}'.encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def _listen(self, key):
        digest = hashlib.sha1(f"{key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.end_headers()
        self.close_connection = True
        while (head := self.rfile.read(2)) and head[0] == 0x81:  # A short text frame.
            mask, text = self.rfile.read(4), self.rfile.read(head[1] & 0x7F)
            self.server.received.append(bytes(byte ^ mask[at % 4] for at, byte in enumerate(text)))
            self.wfile.write(b"\x81\x02ok")

    def log_message(self, *_):
        pass


@contextmanager
def kept_alive(page):
    """Gives its address, and the POST bodies and WebSocket messages that it has received.

    It hangs up on a POST that it has not seen before, and answers one that comes again. `/moved` forwards.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _KeptAlive) as server:
        server.page, server.received = page, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", server.received
        finally:
            server.shutdown()
