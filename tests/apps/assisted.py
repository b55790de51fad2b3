"""Fixtures for the tests of `fill`, models, the agent and recovery."""

from pathlib import Path

import pytest

from surehand import Answer, Surehand
from tests.apps.models import ModelServer
from tests.apps.site import Site

SIGN_IN = """steps:
  - navigate: {url}/admin/
  - fill_form: {{Username: admin, Password: "{{{{ secret.CRM }}}}"}}
  - click: Log in
"""


class Person:
    """Says yes to all that `agrees` lets through, and no to the rest."""

    def __init__(self):
        self.asked, self.notices, self.agrees = [], [], lambda question: True

    def __call__(self, question):
        self.asked.append(question)
        return Answer(self.agrees(question), for_all=True, by="tester")

    def kinds(self):
        return [question.kind for question in self.asked]

    def hand(self, **settings):
        def hear(progress):
            self.notices += [progress.note.message] if progress.note and not progress.note.status else []

        return Surehand(approver=self, on_progress=hear, **settings)


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.fixture
def person(home):
    return Person()


@pytest.fixture
def site():
    with Site() as started:
        yield started


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def sign_in(django):
    return write("sign-in.yaml", SIGN_IN.format(url=django.url))
