"""What a request does, as far as its method, its path and the name in its body tell."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from surehand.proof.bodies import Field, fields_of


class Naming(Enum):
    READ = auto()
    # A noun such as "page" or "options", under which applications both list and save.
    LISTING = auto()
    CHANGE = auto()
    SIGN_IN = auto()
    # Analytics, heartbeats and logs.
    NOISE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Operation:
    method: str
    # With its ids blanked.
    path: str
    name: str = ""
    naming: Naming = Naming.UNKNOWN
    # The page posts itself back, as Web Forms and JavaServer Faces do for every event.
    postback: bool = False

    def __str__(self) -> str:
        return f"{self.method} {self.path} {self.name}".strip()


READ_METHODS = ("GET", "HEAD", "OPTIONS")
# These are the words of programs, which are English in applications of every language.
_READS = frozenset(
    [
        "get",
        "search",
        "read",
        "fetch",
        "find",
        "query",
        "lookup",
        "count",
        "suggest",
        "autocomplete",
        "onchange",
        "preview",
        "list",
        "load",
        "describe",
        "export",
        "download",
    ]
)
_LISTINGS = frozenset(["page", "options", "tree", "detail", "details", "info", "table", "grid", "data"])
_CHECKS = frozenset(["check", "validate", "exists"])
_CHANGES = frozenset(
    [
        "save",
        "write",
        "create",
        "update",
        "delete",
        "remove",
        "destroy",
        "unlink",
        "submit",
        "insert",
        "upsert",
        "add",
        "edit",
        "mark",
        "pay",
        "approve",
        "confirm",
        "cancel",
        "send",
        "import",
        "upload",
        "replace",
        "lock",
        "reset",
    ]
)
_NOISE = re.compile(
    r"(?<![a-z])(analytics|telemetry|beacons?|collect|metrics|rum|sentry|envelope|heartbeat|keep-?alive|ping"
    r"|track|pageview|csp-report|doubleclick|hotjar|mixpanel|amplitude|hm\.baidu|umeng|cnzz)(?![a-z])"
    r"|/(log|logs|stats|presence)/?$"
)
_LONG_POLL = re.compile(r"socket\.io|sockjs|signalr|long-?poll|cometd|/poll(ing)?/?$")
_SIGN_IN = re.compile(r"(?<![a-z])((log|sign)[_-]?(in|on)|sso|authorize)(?![a-z])")
_ID = re.compile(r"(?!v\d+$)(?!oauth2$).*\d.*|.*[^\x00-\x7f].*|.*[@ ].*")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.:$/-]{0,120}", re.ASCII)
_ROUTE = re.compile(r"\w+=(?:[A-Za-z_./-]|%2F)+", re.ASCII)
_POSTBACKS = ("__EVENTTARGET", "javax.faces.source", "jakarta.faces.source")
_VIEW_STATES = ("__VIEWSTATE", "javax.faces.ViewState", "jakarta.faces.ViewState")
# The fields that can name a call, the most exact first.
_NAMES = (
    "params.method",
    "method",
    "methodCall.methodName",
    "operationName",
    "action",
    "cmd",
    "op",
    "@action",
)
_GRAPHQL = re.compile(r"\s*(?:#.*\s+)*(?:(?:query|fragment|mutation)\b|\{)")


def operation_of(
    method: str,
    url: str,
    fields: Sequence[Field] = (),
    *,
    page: str = "",
    soap_action: str = "",
    data: Collection[str] = (),
) -> Operation:
    """`page` is the address that sends it. `data` are the row's values, which never name anything."""
    segments = [unquote(one) for one in urlsplit(url).path.split("/")]
    path = "/".join("*" if _ID.fullmatch(one) or one in data else one for one in segments) or "/"
    known = dict(fields)
    # A form that is only drawn again goes, with all its hidden fields, to the page that shows it.
    redraws = segments[-1].partition(".")[0] in ("edit", "new")
    if method == "POST" and known.get("_method"):
        if redraws:
            return Operation(method, path)
        method = known["_method"].upper()
    if method in READ_METHODS:
        return Operation(method, path, naming=Naming.READ)
    if graphql := _graphql(fields):
        return Operation(method, path, *graphql)
    postback = any(one in known for one in (*_POSTBACKS, *_VIEW_STATES))
    names = _names(fields, soap_action, data)
    # A page that posts to itself does so for every button, so its address names none of them.
    own = postback or is_same_page(url, page)
    namings = {_naming(name) for name in names} or {Naming.UNKNOWN}
    by_path = Naming.UNKNOWN if own else _path_naming(path)
    if method != "POST" or Naming.CHANGE in (*namings, by_path):
        naming = Naming.CHANGE
    elif namings != {Naming.UNKNOWN}:
        naming = namings.pop() if len(namings) == 1 else Naming.UNKNOWN
    elif is_sign_in(url):
        naming = Naming.SIGN_IN
    elif is_long_poll(url) or (is_noise(url) and "*" not in path.split("/")[-2:]):
        naming = Naming.NOISE
    else:
        naming = by_path
    return Operation(method, path, ", ".join(names), naming, postback)


def only_asks(method: str, url: str, body: bytes, read_endpoints: Iterable[str]) -> bool:
    """For a request that a flow makes itself: a GET, a listed endpoint, or a call that is named as a read."""
    operation = operation_of(method, url, fields_of(body, "", url))
    named = operation.naming is Naming.READ and (bool(operation.name) or method != "POST")
    return named or is_listed(url, read_endpoints)


def is_same_page(one: str, other: str) -> bool:
    return urlsplit(one)[:3] == urlsplit(other)[:3]


def is_listed(url: str, read_endpoints: Iterable[str]) -> bool:
    return any(fnmatchcase(url if "://" in one else urlsplit(url).path, one) for one in read_endpoints)


def is_listed_call(url: str, operation: Operation, read_endpoints: Iterable[str]) -> bool:
    """For an address that takes many calls, an entry has the call's name after a space: `/rpc *.totals`."""
    entries = (one.partition(" ") for one in read_endpoints)
    listed = [call for address, _, call in entries if call and is_listed(url, [address])]
    names = operation.name.split(", ")
    return bool(operation.name) and all(any(fnmatchcase(name, one) for one in listed) for name in names)


def read_entry(url: str, operation: Operation, page: str, data: Collection[str] = ()) -> str:
    """The `read_endpoints` entry for a request. Empty where any entry would list the page's saves too.

    Many applications send everything to one script, and say in the query what is meant. Any word there may
    be the one that does, so the entry keeps them all, but for the row's values, `data`.
    """
    if operation.name and not operation.name.startswith("("):
        return f"{operation.path} {operation.name}"
    pairs = urlsplit(url).query.split("&")
    routes = {one for one in pairs if _ROUTE.fullmatch(one) and unquote(one.partition("=")[2]) not in data}
    shared = set(urlsplit(page).query.split("&")) if is_same_page(url, page) else set()
    if routes - shared:
        query = "&".join(one if one in routes else "*" for one in pairs)
        return f"*://*{operation.path}?" + re.sub(r"\*(&\*)+", "*", query)
    return "" if is_same_page(url, page) else operation.path


def is_noise(url: str) -> bool:
    parts = urlsplit(url.lower())
    # A whole application may live under "/analytics/", so only the end of an address counts.
    end = "/" + "/".join(parts.path.strip("/").split("/")[-2:])
    return bool(_NOISE.search(end)) or "-analytics." in parts.netloc


def is_long_poll(url: str) -> bool:
    return bool(_LONG_POLL.search(urlsplit(url.lower()).path))


def is_sign_in(url: str) -> bool:
    return bool(_SIGN_IN.search(urlsplit(url.lower()).path))


def _graphql(fields: Sequence[Field]) -> tuple[str, Naming] | None:
    texts = [text for name, text in fields if re.fullmatch(r"(operations\.)?(\d+\.)?query", name)]
    if not texts or not all(_GRAPHQL.match(text) and "{" in text for text in texts):
        return None
    mutations = [found for text in texts for found in re.findall(r"\bmutation\b[\s{]*(\w*)", text)]
    if mutations:
        return f"mutation {', '.join(mutations)}".strip(), Naming.CHANGE
    return "query", Naming.READ


def _names(fields: Sequence[Field], soap_action: str, data: Collection[str]) -> list[str]:
    """The calls that a body names: one, or several in a batch."""
    if action := re.split(r"[/#:]", soap_action.strip('" '))[-1]:
        return [action]
    for wanted in (*_POSTBACKS, *_NAMES):
        found = [
            text
            for name, text in fields
            if re.sub(r"^\d+\.", "", name) == wanted and _IDENTIFIER.fullmatch(text) and text not in data
        ]
        if found:
            return [re.sub(r"\d+", "*", one) for one in dict.fromkeys(found)]
    calls = (re.match(r"Envelope\.Body\.(\w+)", name) for name, _ in fields)
    return list(dict.fromkeys(call[1] for call in calls if call))


def _path_naming(path: str) -> Naming:
    *before, last = path.rstrip("/").split("/")
    if last == "*" and before:
        # In "/orders/delete/7" the verb comes before the id.
        naming = _naming(before[-1])
        return naming if naming in (Naming.CHANGE, Naming.READ) else Naming.UNKNOWN
    words = _words(last.partition(".")[0])
    # "/messages/7/read" marks it as read, and "/invoices/7/validate" posts it.
    if before[-1:] == ["*"] and len(words) == 1 and words[0] in ("read", *_CHECKS):
        return Naming.UNKNOWN
    return _naming(last.partition(".")[0])


def _naming(name: str) -> Naming:
    """By the last part of a name such as `model.sale.line.on_change_with`."""
    last = re.split(r"[.:$/]", name)[-1]
    words = _words(last)
    if not words:
        return Naming.UNKNOWN
    # "getUpdateHistory" reads, and "getOrCreate" does not.
    reads_first = words[0] in _READS and not {"or", "and"} & set(words)
    if _CHANGES & set(words) and not reads_first:
        return Naming.CHANGE
    if _SIGN_IN.search("-".join(words)):
        return Naming.SIGN_IN
    if reads_first or (words[-1] in _READS and words[0] != "set"):
        return Naming.READ
    if words[0] in _CHECKS and not {"in", "out"} & set(words) and (len(words) == 1 or words[0] != "validate"):
        return Naming.READ
    return Naming.LISTING if words[-1] in _LISTINGS and words[0] != "set" else Naming.UNKNOWN


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return re.findall("[a-z]+", re.sub("(?<![a-z])on[ _-]change", "onchange", spaced))
