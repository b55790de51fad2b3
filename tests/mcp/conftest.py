"""Real `surehand mcp` processes, reached through the SDK's client. Tests judge by what a site received."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, types
from mcp.client.oauth import BearerAuth

from tests.apps.django_admin import PASSWORD
from tests.apps.site import Site

TOKEN = "a-token-for-tests"
COMMAND = [sys.executable, "-m", "surehand", "mcp"]


class Person:
    """Answers a client's dialogs with the replies given, and after those with yes."""

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    async def __call__(self, context, params):
        self.asked.append(params.message)
        reply = self.replies.pop(0) if self.replies else {"approve": True}
        if isinstance(reply, str):
            return types.ElicitResult(action=reply)
        return types.ElicitResult(action="accept", content=reply)


class Tools:
    """`await tools.act(steps=[...])` calls that tool. Its reply has `.text`, `.data` and `.is_error`."""

    def __init__(self, client):
        self.client = client

    def __getattr__(self, name):
        async def call(progress=None, **arguments):
            reply = await self.client.call_tool(name, arguments, progress_callback=progress)
            text = "\n".join(one.text for one in reply.content if one.type == "text")
            return Reply(text, reply.structured_content, reply.is_error, reply.content)

        return call

    async def do(self, *steps):
        reply = await self.act(steps=list(steps))
        assert reply.data and reply.data["status"] == "done", reply.text
        return reply


@dataclass
class Reply:
    text: str
    data: dict
    is_error: bool
    content: list


@dataclass
class Served:
    url: str
    home: Path
    # The allowed folder, and one beside it that is not.
    files: Path
    private: Path

    @asynccontextmanager
    async def connect(self, person=None, mode="auto"):
        async with Client(self.url, auth=BearerAuth(TOKEN), elicitation_callback=person, mode=mode) as client:
            yield Tools(client)

    def write_flow(self, name, text):
        (self.home / "flows").mkdir(exist_ok=True)
        (self.home / "flows" / f"{name}.yaml").write_text(text, "utf-8")


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One HTTP server for many tests. Sessions of the handshake revision end with their clients."""
    home, files, private = (tmp_path_factory.mktemp(name) for name in ("mcp-home", "files", "private"))
    env = os.environ | {
        "SUREHAND_HOME": str(home),
        "SUREHAND_MCP_TOKEN": TOKEN,
        "SUREHAND_ALLOWED_FOLDERS": str(files),
        "SUREHAND_SECRET_CRM": PASSWORD,
        "SUREHAND_SECRET_ELSEWHERE": "belongs-to-another-site",
        "SUREHAND_HOSTS_OF_SECRETS": "ELSEWHERE=127.0.0.2",
        "ALLOWED_DOMAINS": "127.0.0.1",
        "SUREHAND_DEBUG": "1",
    }
    line = [*COMMAND, "--http", "--port", "0"]
    with subprocess.Popen(line, env=env, cwd=private, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(process.stdout.readline().split()[-1], home, files, private)
        finally:
            process.terminate()


@pytest.fixture
def stdio(home, tmp_path):
    """`async with stdio("--tools", "agentrpa") as tools` starts a server as a desktop client would."""

    @asynccontextmanager
    async def start(*options, person=None, mode="auto", **env):
        env = os.environ | {"ALLOWED_DOMAINS": "127.0.0.1", "SUREHAND_DEBUG": "1"} | env
        server = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], *options], env=env, cwd=tmp_path
        )
        async with Client(server, elicitation_callback=person, mode=mode) as client:
            yield Tools(client)

    return start


@pytest.fixture
def site():
    with Site() as started:
        yield started
