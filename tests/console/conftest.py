"""One `surehand serve` for these tests, beside a till. Each test uses codes of its own."""

import secrets
import subprocess

import httpx
import pytest

from surehand import Surehand
from tests.apps.till import BOOK, Till, wait_until
from tests.apps.viewer import own_browser, tab_in
from tests.conftest import Command

_ASKS = """
steps:
  - human: The code from the text message
    input: secret
    save_as: code
  - call: app.py:book
    args: ["{{ code }}"]
    commit: true
"""


class Console:
    def __init__(self, command, folder, home):
        self.till, self.home = Till(folder), home
        self.env = {"SUREHAND_HOME": str(home)}
        self.till.flow('vars: {prefix: ""}' + BOOK.replace('{code: "{{', '{code: "{{ prefix }}{{'))
        self.till.flow(_ASKS, "texted.yaml")
        self.process = command.start(
            "serve", "--port", "0", env=self.env, cwd=folder, stderr=subprocess.DEVNULL
        )
        self.link = self.process.stdout.readline().strip()
        self.url, _, self.token = self.link.partition("/?token=")
        self.api = httpx.Client(
            base_url=f"{self.url}/api", headers={"Authorization": f"Bearer {self.token}"}, timeout=90
        )

    def codes(self, count):
        return [f"K{secrets.token_hex(3)}" for _ in range(count)]

    def booked(self, codes):
        return [code for code in self.till.booked if code in codes]

    def stored(self, *rows, yes=False):
        """The id of a run that another program has worked on as far as it could."""
        with Surehand(home=self.home) as hand:
            return hand.run(self.till.folder / "book.yaml", rows=self.till.sheet(*rows), yes=yes).run_id

    def start(self, *rows, **fields):
        sheet = {"rows": ("rows.csv", self.till.sheet(*rows).read_bytes())}
        response = self.api.post("/runs", data={"flow": "book", **fields}, files=sheet)
        assert response.status_code == 202, response.text
        return response.json()["run_id"]

    def ended(self, run):
        return wait_until(lambda: (now := self.api.get(f"/runs/{run}").json())["status"] != "running" and now)

    def question(self, run):
        def asked():
            return [one for one in self.api.get("/inbox").json()["questions"] if one["run_id"] == run]

        return wait_until(asked)[0]


@pytest.fixture(scope="session")
def console(tmp_path_factory):
    command = Command()
    try:
        served = Console(command, tmp_path_factory.mktemp("till"), tmp_path_factory.mktemp("console"))
        with served.api:
            yield served
    finally:
        command.close()


@pytest.fixture
def own_console(cli, tmp_path, home):
    return Console(cli, tmp_path, home)


@pytest.fixture(scope="session")
async def browser():
    async with own_browser() as (opened, _):
        yield opened


@pytest.fixture
async def tab(browser, console):
    """A person's tab, signed in."""
    async with tab_in(browser, base_url=console.url, locale="en-GB") as page:
        await page.goto(console.link)
        yield page
