"""What a test can do to the server, in front of Django. A save is any POST but the sign-in's."""

import io
import json
import threading
import time

_LONGEST_HOLD = 120


class Hooks:
    def __init__(self, application):
        self._application = application
        self._changed = threading.Condition()
        self._working = 0
        self._hold = {}
        self.reset()

    def __call__(self, environ, start_response):
        path = environ["PATH_INFO"]
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        environ["wsgi.input"] = io.BytesIO(body)
        if path.startswith("/_hooks/"):
            answer = getattr(self, path.rpartition("/")[2])(**json.loads(body))
            start_response("200 OK", [("Content-Type", "application/json")])
            return [json.dumps(answer).encode()]
        if path.startswith("/static/") or path.endswith("/jsi18n/"):
            cached = [("Cache-Control", "max-age=3600")]
            return self._application(
                environ,
                lambda status, headers: start_response(
                    status, [one for one in headers if one[0] not in ("Cache-Control", "Expires")] + cached
                ),
            )
        if len(body) < int(environ.get("CONTENT_LENGTH") or 0):
            start_response("400 Bad Request", [])
            return []
        self._requests.append([environ["REQUEST_METHOD"], path, time.time()])
        if environ["REQUEST_METHOD"] != "POST" or "/login/" in path:
            return self._application(environ, start_response)
        return self._save(environ, start_response)

    def _save(self, environ, start_response):
        with self._changed:
            self._saves += 1
            self._working += 1
            self._most_at_once = max(self._most_at_once, self._working)
            hold = self._hold if self._hold.get("number") == self._saves else {}
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._most_at_once >= self._company, _LONGEST_HOLD)
        try:
            if hold and not hold["saved"]:
                self._stall(hold)
            if hold.get("lose") and not hold["saved"]:
                response = []
            else:
                response = self._application(
                    environ, (lambda *_: None) if hold.get("fail") else start_response
                )
            if hold and hold["saved"]:
                self._stall(hold)
            if hold.get("fail") or (hold.get("lose") and not hold["saved"]):
                start_response("502 Bad Gateway", [("Content-Type", "text/plain")])
                return [b"Bad Gateway"]
            return response
        finally:
            with self._changed:
                self._working -= 1
                self._changed.notify_all()

    def _stall(self, hold):
        with self._changed:
            hold["arrived"] = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: hold.get("released"), _LONGEST_HOLD)

    def reset(self):
        self.release()
        self.idle()
        self._requests, self._hold, self._saves, self._company, self._most_at_once = [], {}, 0, 0, 0

    def hold(self, nth, **how):
        self._hold = {"number": self._saves + nth, **how}

    def arrival(self, seconds):
        with self._changed:
            return bool(self._changed.wait_for(lambda: self._hold.get("arrived"), seconds))

    def release(self, lose=False):
        with self._changed:
            self._hold.update(released=True, lose=lose)
            self._changed.notify_all()

    def idle(self):
        with self._changed:
            return self._changed.wait_for(lambda: not self._working, _LONGEST_HOLD)

    def gather(self, saves):
        self._company = saves

    def requests(self):
        return self._requests

    def most_at_once(self):
        return self._most_at_once
