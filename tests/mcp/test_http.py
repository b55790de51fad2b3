"""Who gets in over HTTP, and that clients are kept apart."""

import json
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.mcp.conftest import COMMAND, TOKEN

INSPECTOR = Path(__file__).parents[1] / "kits" / "node_modules" / ".bin"
_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def call(served, name, arguments, **headers):
    """As a client of revision 2026-07-28 that keeps no cookies."""
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    body["params"] = {"name": name, "arguments": arguments, "_meta": _ENVELOPE}
    usual = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json, text/event-stream"}
    usual |= {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": name}
    return httpx.post(served.url, json=body, headers=usual | headers, timeout=120, trust_env=False)


def result_of(response):
    return json.loads(response.text.rpartition("data: ")[2])["result"]


def test_a_request_needs_the_token_and_no_foreign_origin(served, site):
    assert call(served, "server_info", {}).status_code == 200
    assert call(served, "server_info", {}, Authorization="Bearer wrong").status_code == 401
    assert httpx.post(served.url, json={}, trust_env=False).status_code == 401
    assert call(served, "server_info", {}, Origin=site.url).status_code == 403
    assert call(served, "server_info", {}, Host="rebound.test").status_code == 421


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_two_clients_share_no_page_and_no_cookie(served, site, mode):
    page = site.page("<label>Note <input oninput=\"document.cookie = 'who=' + this.value\"></label>")
    async with served.connect(mode=mode) as one, served.connect(mode=mode) as other:
        await one.do({"navigate": page}, {"fill": "Note", "value": "first"})
        assert "Nothing is open" in (await other.observe()).text
        await other.do({"navigate": page}, {"fill": "Note", "value": "second"})
        assert "cookie" not in site.requests[-1].headers
        assert '= "first"' in (await one.observe()).text


def test_a_client_with_no_session_and_no_cookies_is_given_a_handle(served, site):
    opened = result_of(call(served, "act", {"steps": [{"navigate": site.page("<h1>Mine</h1>")}]}))
    handle = opened["structuredContent"]["session"]
    assert "Mine" in result_of(call(served, "observe", {"session": handle}))["content"][0]["text"]
    assert 'give the "session"' in result_of(call(served, "observe", {}))["content"][0]["text"]


@pytest.mark.long
def test_the_inspector_finds_the_schemas_portable_and_can_act(served, site, tmp_path):
    def inspect(*arguments):
        program = shutil.which("mcp-inspector", path=INSPECTOR)
        assert program, "The MCP Inspector is not installed; scripts/test installs it."
        done = subprocess.run([program, "--cli", *arguments], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    config = tmp_path / "client.json"
    config.write_bytes(subprocess.run([*COMMAND, "--print-config", "cursor"], capture_output=True).stdout)
    listed = inspect("--config", config, "--server", "surehand", "--method", "tools/list", "--strict")
    assert len(listed["tools"]) == 10
    steps = json.dumps([{"navigate": site.page("<h1>Hello</h1>")}])
    over_http = (served.url, "--header", f"Authorization: Bearer {TOKEN}")
    acted = inspect(
        *over_http, "--method", "tools/call", "--tool-name", "act", "--tool-arg", f"steps={steps}"
    )
    assert '# "Hello"' in acted["structuredContent"]["screen"]
