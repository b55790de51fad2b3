from pathlib import Path

import pytest

from surehand.core.actions import Effect, Reach
from surehand.policy.hosts import origin_of
from surehand.policy.rules import Allow, Ask, Deny, Intent, Rules, decide

WORK, HOME = Path("/work").resolve(), Path("/work/home").resolve()
MODEL = {"author": "model"}


def click(**facts):
    return Intent(Effect.TRIGGER, **facts)


def password(source):
    return Intent(Effect.INPUT, field="Password", credential="password", source=source)


def reach(kind, name):
    return Intent(Effect.READ, reaches=[Reach(kind, str(name))])


CASES = {
    "a harmless click": (click(), {}, Allow),
    "a commit": (click(commits="save"), {}, Ask),
    "a commit under --yes": (click(commits="save"), {"yes": True}, Allow),
    "a model's commit under --yes": (click(commits="save"), {"yes": True, **MODEL}, Ask),
    "hitl under --yes": (click(hitl=True), {"yes": True}, Ask),
    "a commit in setup": (click(commits="save", section="setup"), {"yes": True}, Deny),
    "a commit in verify": (click(commits="save", section="verify"), {"yes": True}, Deny),
    "a model's commit: false": (click(denies_commit=True), MODEL, Deny),
    "ask always": (click(), {"ask": "always", "yes": True}, Ask),
    "advise only": (click(), {"ask": "advise"}, Deny),
    "looking, under advise only": (Intent(Effect.READ), {"ask": "advise"}, Allow),
    "a literal password": (password("literal"), {"open_fields": ["Password"]}, Deny),
    "a password from a row": (password("data"), {}, Deny),
    "an opened field from a row": (password("data"), {"open_fields": ["password:"]}, Allow),
    "a secret": (password("secret"), MODEL, Allow),
    "a model's secret in a plain field": (Intent(Effect.INPUT, source="secret"), MODEL, Deny),
    "a named host": (reach("url", "https://a.test/x"), {"named_hosts": {"a.test"}}, Allow),
    "a host that is not named": (
        reach("url", "https://b.test/"),
        {"named_hosts": {"a.test"}, "yes": True},
        Ask,
    ),
    "a named host off the list": (
        reach("url", "https://a.test/"),
        {"named_hosts": {"a.test"}, "domains": ["b.test"]},
        Deny,
    ),
    "a named program": (reach("app", "calc"), {"named_apps": {"calc"}}, Allow),
    "a model's unlisted program": (reach("app", "calc"), MODEL, Deny),
    "a model's call": (reach("code", "a.py"), MODEL, Deny),
    "Surehand's own home": (reach("read", HOME / "journal.db"), {"own": [HOME]}, Deny),
    "a model's file inside": (reach("write", WORK / "a.xlsx"), {"folders": [WORK], **MODEL}, Allow),
    "a model's file next door": (reach("write", f"{WORK}2/a.xlsx"), {"folders": [WORK], **MODEL}, Deny),
    "a denial beside a question": (click(commits="save", reaches=[Reach("url", "ftp://a.test")]), {}, Deny),
}


@pytest.mark.parametrize(("intent", "rules", "wanted"), CASES.values(), ids=CASES)
def test_the_decision(intent, rules, wanted):
    assert type(decide(intent, Rules(**rules))) is wanted


@pytest.mark.parametrize("written", ["shop.example", "*.shop.example", "https://Shop.Example:8443/login"])
@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        ("https://shop.example/a", Allow),
        ("http://EU.shop.example.:8080/", Allow),
        ("https://shop.example.evil.test/", Deny),
        ("https://myshop.example/", Deny),
        ("https://shop.example@evil.test/", Deny),
        ("https://evil.test\\@shop.example/", Deny),
        ("https://evil.test/?shop.example", Deny),
        ("file://shop.example/notes.txt", Deny),
        ("javascript://shop.example/", Deny),
    ],
)
def test_a_domain_covers_its_subdomains_and_no_look_alike(written, url, wanted):
    assert type(decide(reach("url", url), Rules(domains=[written]))) is wanted


def test_one_installation_has_one_origin():
    assert origin_of("http://127.0.0.1:8000/a") == origin_of("http://localhost:8000/b")
    assert origin_of("http://crm.example/") == origin_of("https://CRM.example:443/")
    assert origin_of("http://localhost:8000/") != origin_of("http://localhost:8001/")
