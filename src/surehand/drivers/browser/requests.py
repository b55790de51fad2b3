"""What a request is for, and what its answer says, from its text alone."""

import json
import re
from collections.abc import Iterable
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote_plus, urlsplit


class Kind(Enum):
    READ = auto()
    # A POST whose address says that it only asks, as many list and search endpoints do.
    QUESTION = auto()
    NOISE = auto()
    WRITE = auto()


_NOISE = re.compile(
    r"(?<![a-z])(analytics|telemetry|beacons?|collect|metrics|rum|sentry|envelope|heartbeat|keep-?alive|ping"
    r"|track|pageview|csp-report|doubleclick|hotjar|mixpanel|amplitude|hm\.baidu|umeng|cnzz)(?![a-z])"
    r"|/(log|logs|stats|presence)/?$"
)
_LONG_POLL = re.compile(r"socket\.io|sockjs|signalr|long-?poll|cometd|/poll(ing)?/?$")
_ASKS = re.compile(
    r"^(get|find|search|query|list|load|fetch|check|validate|count|suggest|autocomplete|lookup|preview|read"
    r"|options|page|tree|detail|onchange)(?![a-z])|(?<![a-z])(list|search|query|page|options|read)$"
)
_CHANGES = re.compile(
    r"save|add|create|update|edit|delete|remove|submit|insert|(?<![a-z])(set|in|out)(?![a-z])"
)
_SIGN_IN = re.compile(r"(?<![a-z])((log|sign)[_-]?(in|on)|sso|authorize)(?![a-z])")
_SHORTEST_TELLING = 3


def kind_of(method: str, url: str, body: str, read_endpoints: Iterable[str] = ()) -> Kind:
    parts = urlsplit(url)
    if method in ("GET", "HEAD", "OPTIONS"):
        return Kind.READ
    if any(fnmatchcase(url if "://" in one else parts.path, one) for one in read_endpoints) or _queries(body):
        return Kind.READ
    last = re.sub(
        r"(?<=[a-z])(?=[A-Z])", "-", parts.path.rstrip("/").rpartition("/")[2].partition(".")[0]
    ).lower()
    if method != "POST" or _CHANGES.search(last):
        return Kind.WRITE
    if is_noise(url):
        return Kind.NOISE
    return Kind.QUESTION if _ASKS.search(last) else Kind.WRITE


def is_noise(url: str) -> bool:
    parts = urlsplit(url.lower())
    # A whole application may live under "/analytics/", so only the end of an address counts.
    return (
        bool(_NOISE.search("/" + "/".join(parts.path.strip("/").split("/")[-2:])))
        or "-analytics." in parts.netloc
    )


def is_long_poll(url: str) -> bool:
    return bool(_LONG_POLL.search(urlsplit(url.lower()).path))


def is_sign_in(url: str) -> bool:
    return bool(_SIGN_IN.search(urlsplit(url.lower()).path))


def _json(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _queries(body: str) -> bool:
    """Whether a body is GraphQL, and has no mutation."""
    data = _json(body) if '"query"' in body else None
    texts = [
        one.get("query") if isinstance(one, dict) else None
        for one in (data if isinstance(data, list) else [data])
    ]
    return bool(texts) and all(
        isinstance(text, str)
        and re.match(r"\s*(query\b|fragment\b|\{)", text)
        and "{" in text
        and not re.search(r"\bmutation\b", text)
        for text in texts
    )


def carries(body: str, values: Iterable[str]) -> bool:
    """Whether a body holds any of these values, however it is encoded."""
    spellings = (body, unquote_plus(body))
    return any(
        value in text or json.dumps(value)[1:-1] in text
        for value in values
        if len(value) >= _SHORTEST_TELLING
        for text in spellings
    )


def refusal_in(body: str) -> str:
    """What a successful response says where its body refuses; nothing where it does not."""
    data = _json(body)
    if not isinstance(data, dict):
        return ""
    said = next(
        (data[key] for key in ("message", "msg", "errmsg", "error", "errors", "detail") if data.get(key)), ""
    )
    refuses = (
        any(data.get(key) is False for key in ("success", "ok"))
        or str(data.get("status")).lower() in ("error", "fail", "failed", "failure")
        or bool(data.get("error") or data.get("errors") or data.get("errcode"))
        # `code` is as often the record's own, so it counts only beside a message and in the range of errors.
        or (bool(said) and type(data.get("code")) is int and (data["code"] < 0 or 400 <= data["code"] < 600))
    )
    if not refuses or True in (data.get("success") is True, data.get("ok") is True):
        return ""
    return (said if isinstance(said, str) else json.dumps(said, ensure_ascii=False))[:300] or "it failed"
