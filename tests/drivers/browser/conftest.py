"""One session for each file of these tests, and a site of its own for each test."""

import pytest

from surehand import Answer, AsyncSurehand
from tests.apps.site import Site

SECRET = "tr0ub4dor & <3"


class Page:
    """A live session on a site. Its person says yes, unless `approves` is turned off."""

    def __init__(self):
        self.session = self.site = None
        self.approves, self.asked = True, []

    async def ask(self, question):
        self.asked.append(question)
        return Answer(self.approves, by="tester")

    async def open(self, html, path="/"):
        await self.do({"navigate": self.site.page(html, path)})

    async def attempt(self, *steps, **names):
        """The last outcome."""
        return (await self.session.act(steps, **names))[-1]

    async def do(self, *steps, **names):
        """The last value, of steps that must all be verified."""
        outcomes = await self.session.act(steps, **names)
        assert [one.verdict for one in outcomes] == ["verified"] * len(outcomes), str(outcomes[-1])
        return outcomes[-1].value

    async def fails(self, *steps, **names):
        """The outcome of steps of which the last, and no other, must fail. It is not waited for long."""
        await (self.do(*steps[:-1], **names) if steps[:-1] else self.session.act([]))
        outcome = await self.attempt({"timeout": 1.5} | steps[-1], **names)
        assert outcome.verdict == "failed", outcome
        return outcome

    async def observe(self):
        return await self.session.observe()


@pytest.fixture(scope="module")
async def _browser(tmp_path_factory):
    """A session learns what polls and what is slow. One for each file keeps that from the other files."""
    page = Page()
    settings = {"home": tmp_path_factory.mktemp("browser"), "allowed_domains": ["127.0.0.1", "127.0.0.2"]}
    async with (
        AsyncSurehand(approver=page.ask, secrets={"PASSWORD": SECRET}, **settings) as hand,
        hand.session() as page.session,
    ):
        yield page


@pytest.fixture
def site():
    with Site() as started:
        yield started


@pytest.fixture
async def page(_browser, site):
    _browser.site, _browser.approves, _browser.asked = site, True, []
    yield _browser
    while (await _browser.attempt({"tab": "close"})).ok:
        pass
    await _browser.attempt({"navigate": "about:blank"})
