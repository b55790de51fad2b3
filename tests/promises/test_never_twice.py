"""A key is freed only on proof of rejection."""

import pytest

from tests.apps.site import Reply
from tests.promises.pages import (
    button,
    field,
    fill,
    form,
    redirect,
    says_nothing_was_saved,
    scripted,
    success,
    writes,
)
from tests.promises.servers import kept_alive

STEPS = [
    {"navigate": "{{ site }}/{{ row.No }}"},
    fill("Nazwa", "Firma {{ row.No }}"),
    {"click": "{{ row.Button }}"},
]
NAME = field("Nazwa")


def error(text):
    return f"<div role=alert class='alert alert-danger' style='color:#b00'>{text}</div>"


def posted(label, answer, then=""):
    """A form. `then` is the page that its answer may redirect to."""
    return label, lambda to: form(NAME, label, to), answer, then


def fetched(label, answer, shows):
    return (
        label,
        lambda to: scripted(NAME, button(label, f"send('{to}', {{v: v.value}}).then(() => {shows})")),
        answer,
        "",
    )


def serve(site, kinds):
    """Gives the sheet that has one row for each kind of page."""
    for name, (_, page, answer, then) in kinds.items():
        site.page(page(f"/{name}/new"), f"/{name}")
        site.route(f"/{name}/new", redirect(f"/{name}/list") if then else answer)
        site.page(then, f"/{name}/list")
    return {"No": list(kinds), "Button": [kind[0] for kind in kinds.values()]}


def arrivals(site, kinds):
    return {name: site.paths().count(f"/{name}/new") for name in kinds}


def listed(name):
    return f"<table><tr><th>Nazwa<tr><td>Firma {name}</table>"


STORED = {
    "labels that also read": {
        "refresh": posted("Post and refresh", success("OK")),
        "query": posted("登记并查询", success("OK")),
        "hae": posted("Tallenna ja hae", success("OK")),
        "thai": posted("บันทึก", "<p>๑</p>"),
    },
    "warnings after the save": {
        "mail": posted("Save", None, error("Failed to print the label.") + listed("mail")),
        "poczta": posted("Zapisz", None, error("Nie udało się wysłać powiadomienia.") + listed("poczta")),
        "created": fetched("저장", Reply({"id": 8}, 201), "say('메일 발송 실패', 'role=alert class=error')"),
        "unread": (
            "Tallenna",
            lambda to: scripted(
                NAME, button("Tallenna", f"post(v.value, '{to}').then(() => say('Virhe', 'class=error'))")
            ),
            {"success": True},
            "",
        ),
        "cleared": fetched("حفظ", {}, "{ v.value = ''; say('تعذر إرسال البريد', 'role=alert class=error') }"),
    },
    "words that sound like a refusal": {
        "decline": fetched("Decline", {}, "say('The application was declined.')"),
        "invalid": fetched(
            "Void", {}, "say('The voucher is now invalid and cannot be used.', 'role=status')"
        ),
        "bohui": fetched("驳回", {}, "say('审核失败，已驳回')"),
        "broken": posted("Kaydet", Reply("<h1>Sunucu hatası</h1>", 500)),
    },
}


@pytest.mark.parametrize("group", STORED)
async def test_a_stored_row_is_not_sent_again_nor_called_unsaved(job, site, group):
    sheet = serve(site, STORED[group])
    for _ in range(2):
        ran = await job.run(STEPS, sheet, yes=True)
        assert arrivals(site, STORED[group]) == dict.fromkeys(STORED[group], 1), ran
        assert not any(says_nothing_was_saved(row.message) for row in ran.rows), ran


def same_form(name, more="", beside=""):
    return beside + form(field("Nazwa", value=f"Firma {name}", more=more), "Zapisz", f"/{name}/new")


REJECTED = {
    "status": fetched("Tallenna", Reply({"v": "varattu"}, 422), "say('Nimi on varattu')"),
    "body": fetched("Kaydet", {"success": False, "message": "Kayıt mevcut"}, "say('Kayıt mevcut')"),
    "field": posted("Zapisz", same_form("field", "aria-invalid=true")),
    "message": posted("Zapisz", same_form("message", beside=error("Nazwa jest zajęta."))),
}


async def test_a_row_that_is_proven_rejected_is_sent_again(job, site):
    sheet = serve(site, REJECTED)
    for times in (1, 2):
        ran = await job.run(STEPS, sheet, yes=True)
        assert ran.statuses == ["failed"] * len(REJECTED), ran
        assert arrivals(site, REJECTED) == dict.fromkeys(REJECTED, times), ran


@pytest.mark.parametrize(
    ("label", "says", "marks"),
    [
        ("Decline", "Request 12 was denied", ""),
        ("Hylkää", "Hakemus hylättiin", "role=alert class=text-danger"),
    ],
)
async def test_a_met_expect_outranks_the_tone_of_its_words(live, site, label, says, marks):
    live.approves()
    page = scripted(button(label, f"send('/save', {{id: 12}}).then(() => say('{says}', '{marks}'))"))
    outcome = await live.act(page, {"click": label, "expect": says})
    assert (outcome.verdict, site.saved) == ("verified", [{"id": 12}]), outcome


@pytest.mark.parametrize(
    "page",
    [
        form(NAME, "Save"),
        scripted(NAME, button("Save", "send('/save', {v: v.value}).then(() => out.append('OK'))")),
        scripted(
            NAME, button("Save", "fetch(`//localhost:${location.port}/save`, {method: 'PUT', body: v.value})")
        ),
        scripted(NAME, button("Save", "send('/save', {v: v.value}); fetch('/count')")),
        form(NAME, "Save", "/moved"),
        scripted(NAME, button("Save", "send('/moved/twice', {v: v.value})")),
        scripted(
            NAME,
            button("Save", "fetch(`//localhost:${location.port}/moved`, {method: 'POST', body: v.value})"),
        ),
    ],
    ids=[
        "form",
        "fetch",
        "after a preflight",
        "beside a read",
        "307",
        "308 and 307",
        "307 in another origin",
    ],
)
async def test_a_kept_alive_server_that_hangs_up_gets_the_row_once(job, page):
    with kept_alive(page) as (url, received):
        steps = [{"navigate": url}, *STEPS[1:]]
        sheet = {"No": ["A1"], "Button": ["Save"]}
        ran = await job.run(steps, sheet, yes=True)
        assert (len(received), ran.statuses) == (1, ["in_doubt"]), ran
        ran = await job.run(steps, sheet, yes=True, again=True)
        assert len(received) == 1, ran


@pytest.mark.parametrize(
    "landing", [Reply(success("OK")), Reply("<h1>Brak dostępu</h1>", 403)], ids=["shown", "403"]
)
async def test_a_forwarded_commit_arrives_whole_and_is_judged_by_its_own_answer(job, site, landing):
    site.page(form(NAME, "Save", "/old"), "/A1")
    site.route("/old", Reply("", 307, {"Location": "/new", "Set-Cookie": "step=2"}))
    site.route("/new", redirect("/list"))
    site.route("/list", landing)
    for _ in range(2):
        ran = await job.run(STEPS, {"No": ["A1"], "Button": ["Save"]}, yes=True)
        assert [(one.path, one.body) for one in writes(site)] == [
            ("/old", b"v=Firma+A1"),
            ("/new", b"v=Firma+A1"),
        ], ran
        assert writes(site)[1].headers["cookie"] == "step=2"
        assert not says_nothing_was_saved(ran.rows[0].message), ran
        assert landing.status == 403 or ran.statuses[0] in ("done", "skipped"), ran


async def test_a_browser_without_its_network_page_still_commits_and_warns_once(
    job, site, monkeypatch, caplog
):
    monkeypatch.setattr("surehand.drivers.browser.network.connections._PAGE", "chrome://no-such-page/")
    site.route("/save", Reply("<p>Saved</p>"))
    steps = [{"navigate": site.page(form(NAME, "Save"))}, STEPS[1], {"click": "Save", "expect": "Saved"}]
    ran = await job.run(steps, {"No": ["A1", "A2"]}, yes=True)
    assert (len(site.saved), ran.statuses) == (2, ["done", "done"]), ran
    assert [one.module for one in caplog.records].count("connections") == 1
