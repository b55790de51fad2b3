import pytest

from surehand.assist.recovery.banners import cookie_button
from surehand.core.snapshot import Element, Snapshot
from tests.apps.assisted import write
from tests.apps.models import call
from tests.apps.site import Reply

FORM = """<label>Name <input id=n></label><button onclick="post({name: n.value})">Save</button>"""
FLOW = """steps:
  - navigate: {url}
  - fill_form: {{Name: "{{{{ row.Name }}}}"}}
  - click: Save
    settle: 0
"""
SAVED = [{"name": "Ann"}, {"name": "Bob"}]


def covered(text, *buttons):
    controls = "".join(f'<button onclick="{code}; d.close()">{name}</button>' for name, code in buttons)
    return f"{FORM}<dialog id=d><p>{text}</p>{controls}</dialog><script>d.showModal()</script>"


def run(person, url, more="", **settings):
    with person.hand(timeout=2, **settings) as hand:
        flow, rows = write("flow.yaml", FLOW.format(url=url) + more), write("rows.csv", "Name\nAnn\nBob\n")
        result = hand.run(flow, rows=rows, yes=True, again=True)
        return result, [one["message"] for one in hand.audit(result.run_id) if one["kind"] == "recovery"]


def test_a_cookie_banner_is_declined_with_no_model_and_no_question(site, person):
    choices = [(name, f"post('{name}', '/consent')") for name in ("Accept all", "Reject all")]
    result, _ = run(person, site.page(covered("We use cookies.", *choices)))
    assert (site.saved, result.counts["done"], person.asked) == (SAVED, 2, []), result.errors
    assert {one.data for one in site.requests if one.path == "/consent"} == {"Reject all"}


def test_a_record_about_cookies_is_no_banner():
    order = [Element("heading", "Order 7: chocolate cookies"), Element("button", "Reject", "e1")]
    assert cookie_button(Snapshot("", "", order)) is None


@pytest.mark.long
def test_a_page_that_is_still_loading_gets_more_time(site, person):
    site.route("/form", lambda request: Reply(FORM, delay=3.5 if not site.saved else 0))
    page = "<p id=p aria-busy=true>Loading</p>"
    page += "<script>fetch('/form').then(r => r.text()).then(t => p.outerHTML = t)</script>"
    result, _ = run(person, site.page(page))
    assert site.saved == SAVED, result.errors


@pytest.mark.long
def test_a_listed_interruption_is_cleared_and_later_rows_do_not_wait_for_it(site, person):
    listed = "interruptions:\n  - if: {text: Maintenance}\n    then: [{click: OK}]\n"
    result, recoveries = run(person, site.page(covered("Maintenance tonight.", ("OK", ""))), listed)
    assert (site.saved, result.counts["done"], len(recoveries)) == (SAVED, 2, 1), (result, person.notices)


@pytest.mark.long
def test_a_models_remedy_is_confirmed_once_and_then_remembered(site, model, person):
    url = site.page(covered("Take our survey?", ("Not now", "")))
    model.script(
        call("propose", cause="A survey is in the way.", sign="our survey", steps=[{"click": "Not now"}])
    )
    assert run(person, url, **model.settings())[0].counts["done"] == 2, person.notices
    assert run(person, url)[0].counts["done"] == 2
    assert (site.saved, len(model.asked), person.kinds()) == (SAVED * 2, 1, ["step"])
    assert "Ann" not in model.asked[0].text and person.asked[0].values == {"1.": "{click: Not now}"}


@pytest.mark.parametrize(
    ("step", "agrees"),
    [
        ({"click": "Store"}, True),
        ({"click": "Other"}, True),
        ({"press": "Enter"}, True),
        ({"click": "Help"}, False),
    ],
    ids=["commit", "leaves", "key", "declined"],
)
def test_a_remedy_cannot_commit_leave_or_go_unconfirmed(site, model, person, step, agrees):
    person.agrees = lambda question: agrees
    page = (
        FORM.replace("Save", "Store").replace("<label>", "<form method=post action=/save><label>") + "</form>"
    )
    page += "<a href=/other>Other</a><button onclick=\"fetch('/other')\">Help</button>"
    model.script(forever=call("propose", cause="It has another name.", sign="Store", steps=[step]))
    result, _ = run(person, site.page(page), **model.settings())
    assert (site.saved, [one.code for one in result.errors]) == ([], ["not_found"] * 2)
    assert "/other" not in site.paths() and 1 <= len(model.asked) <= 3


def test_no_model_is_asked_about_a_failed_check_or_after_a_commit_in_doubt(site, model, person):
    site.route("/save", lambda request: Reply({}, 500 if request.data["name"] == "Ann" else 200))
    result, _ = run(person, site.page(FORM), "  - expect: Welcome\n", **model.settings())
    assert (site.saved, result.counts["in_doubt"], result.counts["failed"], model.asked) == (SAVED, 1, 1, [])
