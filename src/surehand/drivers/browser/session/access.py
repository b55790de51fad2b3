"""Giving the browser its proxy, its certificates and a flow's HTTP sign-in.

Chromium takes no authority from outside but by a flag that skips its checks. Where a context has a client
certificate, however, Playwright relays all its TLS through Node.js, which checks each server in full and can
be given authorities. `request` runs there too.
"""

import asyncio
import hashlib
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from surehand.core.access import (
    client_files,
    is_configured,
    proxy_of,
    trusted_files,
)
from surehand.core.driver import HttpAuth
from surehand.core.files import write_file
from surehand.core.settings import Settings

# An entry with no certificate, for a host that cannot exist, which turns the relay on.
_RELAY = {"origin": "https://relay.invalid", "passphrase": "none"}
_PROXY_TUNNEL = Path(__file__).with_name("proxy_tunnel.cjs")
_environment = threading.Lock()


def context_options(settings: Settings, auth: HttpAuth | None = None) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if proxy := proxy_of(settings):
        # Left alone, Chromium would bypass more of loopback than the other clients do.
        bypass = ["<-loopback>", *proxy.bypass, *(f".{host}" for host in proxy.bypass)]
        options["proxy"] = {"server": proxy.server, "bypass": ",".join(bypass)}
        if proxy.user:
            options["proxy"] |= {"username": proxy.user, "password": proxy.password}
    if settings.trusted_certificates or settings.client_certificates:
        files = client_files(settings).items()
        own = [{"origin": origin, "certPath": path, "keyPath": path} for origin, path in files]
        options["client_certificates"] = own or [_RELAY]
    if auth and auth.origins:
        given = {"username": auth.user, "password": auth.password.reveal()}
        options["http_credentials"] = [given | {"origin": origin} for origin in auth.origins]
    return options


def sign_in_flags(settings: Settings) -> list[str]:
    """With no list, a browser on Windows goes by the system's intranet zone."""
    hosts = ",".join(settings.windows_sign_in)
    return [f"--auth-server-allowlist={hosts}"] if hosts else []


@asynccontextmanager
async def trusting(settings: Settings) -> AsyncIterator[None]:
    """A Playwright that starts in this block trusts the system's authorities and those of the settings.

    With a proxy, it also loads `proxy_tunnel.cjs`.
    """
    if not is_configured(settings):
        yield
        return
    variables = {"NODE_USE_SYSTEM_CA": "1"}
    if bundle := b"\n".join(path.read_bytes() for path in trusted_files(settings)):
        path = settings.home / "certificates" / f"{hashlib.sha256(bundle).hexdigest()[:16]}.pem"
        if not path.is_file():
            settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_file(path, bundle)
        variables["NODE_EXTRA_CA_CERTS"] = str(path)
    # Playwright takes only this process's environment, which runs on other threads share.
    while not _environment.acquire(blocking=False):
        await asyncio.sleep(0.02)
    if settings.proxy:
        own = os.environ.get("NODE_OPTIONS", "")
        variables["NODE_OPTIONS"] = f'{own} --require "{_PROXY_TUNNEL.as_posix()}"'
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
        _environment.release()
