"""What `--print-config` prints is valid for its client, and holds the owner's rules but no secret."""

import json
import shlex
import tomllib

import pytest

from surehand.core.settings import load_settings
from surehand.mcp import configs
from surehand.mcp.http import bearer_token


@pytest.mark.parametrize(
    ("client", "read", "key"),
    [
        ("claude-desktop", json.loads, "mcpServers"),
        ("vscode", json.loads, "servers"),
        ("codex", tomllib.loads, "mcp_servers"),
    ],
)
def test_a_configuration_stands_in_any_folder(client, read, key, tmp_path, monkeypatch):
    monkeypatch.setenv("SUREHAND_SECRET_CRM", "hunter2")
    settings = load_settings(allowed_folders=["数据 \\ 2026"], allowed_domains=["a.test", "b.test"])
    text = configs.over_stdio(client, settings, ["--headed"])
    entry = read(text)[key]["surehand"]
    assert entry["args"] == ["-m", "surehand", "mcp", "--headed"]
    assert entry["env"]["SUREHAND_ALLOWED_FOLDERS"] == str(tmp_path / "数据 \\ 2026")
    assert entry["env"]["SUREHAND_ALLOWED_DOMAINS"] == "a.test,b.test"
    assert "hunter2" not in text


def test_the_token_is_made_once(home):
    line = configs.over_http("claude-code", "http://127.0.0.1:1/mcp", bearer_token(home))
    assert shlex.split(line)[-1] == f"Authorization: Bearer {bearer_token(home)}"
