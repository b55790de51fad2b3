"""Which hosts an address belongs to."""

import re
from collections.abc import Iterable
from urllib.parse import SplitResult, unquote, urlsplit


def _split(url: str) -> SplitResult:
    # Browsers read a backslash as a slash, and drop tabs and line ends.
    return urlsplit(re.sub(r"[\t\r\n]", "", url.strip()).replace("\\", "/"))


def host_of(url: str) -> str:
    """The host that a browser would connect to, in lower-case ASCII; nothing for other schemes."""
    try:
        parts = _split(url)
        host = unquote(parts.hostname or "") if parts.scheme in ("http", "https") else ""
        return host.rstrip(".").encode("idna").decode().lower()
    except ValueError:
        return ""


def origin_of(url: str) -> str:
    """The host and any explicit port: what tells one installation of an application from another."""
    host = host_of(url)
    if not host:
        return url
    try:
        port = _split(url).port
    except ValueError:
        return url
    host = "localhost" if host in ("127.0.0.1", "::1") else host
    return f"{host}:{port}" if port not in (None, 80, 443) else host


def covers(domains: Iterable[str], host: str) -> bool:
    """Whether a host is one of the domains or under one. Domains may be written as addresses."""
    for domain in domains:
        bare = domain.strip().removeprefix("*").removeprefix(".")
        allowed = host_of(bare if "://" in bare else f"http://{bare}")
        if domain == "*" or (allowed and (host == allowed or host.endswith(f".{allowed}"))):
            return bool(host)
    return False
