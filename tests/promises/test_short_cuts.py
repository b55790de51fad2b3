"""What makes later rows faster does not let one of them go wrong."""

from tests.apps.site import Site
from tests.promises.pages import OPEN, button, field, fill, form, scripted

NAMES = ["Lapio", "Harava", "Kuokka", "Talikko"]


async def test_a_late_refusal_is_seen_after_rows_that_were_answered_alike(job, site):
    late = "answer.includes('7') && setTimeout(() => say('Varasto on täynnä', 'role=alert class=error'), 400)"
    saves = f"send('/save', {{v: v.value}}).then((answer) => {{ v.value = ''; good('Lisätty'); {late} }})"
    site.page(scripted(field("Tuote"), button("Lisää", saves)))
    site.route("/save", lambda request: {"id": 7 if request.data["v"] == NAMES[-1] else 1})
    ran = await job.run([OPEN, fill("Tuote", "{{ row.No }}"), {"click": "Lisää"}], {"No": NAMES}, yes=True)
    assert ran.statuses[:-1] == ["done"] * 3, ran
    assert (ran.statuses[-1], "Varasto on täynnä" in ran.rows[-1].message) == ("in_doubt", True), ran


async def test_a_dialog_that_a_timer_fills_is_waited_for_in_every_row(job, site):
    opens = "box.showModal(); setTimeout(() => (chosen.value = v.value), 400)"
    saves = "send('/save', {v: v.value, chosen: chosen.value}).then(() => { box.close(); good('Lisätty') })"
    dialog = f"<dialog id=box>{field('Valittu', 'chosen')}{button('Lisää', saves)}</dialog>"
    site.page(scripted(field("Tuote"), button("Valitse", opens), dialog))
    steps = [OPEN, fill("Tuote", "{{ row.No }}"), {"click": "Valitse"}]
    ran = await job.run([*steps, {"click": "Lisää", "expect": "Lisätty"}], {"No": NAMES}, yes=True)
    assert site.saved == [{"v": one, "chosen": one} for one in NAMES], ran


async def test_the_page_and_a_frame_of_another_site_have_the_whole_window(job, site):
    with Site("127.0.0.2") as other:
        frame = other.page(scripted(button("Lisää", "send('/save', {v: 1}).then(() => good('Lisätty'))")))
        site.page("<body onload='document.body.append(outerWidth + `x` + outerHeight)'>", "/size")
        site.page(f"<iframe style='margin: 500px 0 0 800px' src={frame}></iframe>")
        size = {"navigate": "{{ site }}/size", "expect": "1280x800"}
        # A flow allows the hosts that it names.
        steps = [size, {"navigate": frame}, OPEN, {"click": "Lisää", "expect": "Lisätty"}]
        ran = await job.run(steps, yes=True)
        assert (ran.statuses, other.saved) == (["done"], [{"v": 1}]), ran


async def test_a_refusal_is_seen_among_thousands_of_hidden_messages(job, site):
    closed_tabs = f"<div hidden>{f'<div><p class=error>Pakollinen{field(NAMES[0], 0)}</div>' * 1500}</div>"
    site.page(closed_tabs + form(field("Tuote"), "Lisää"))
    refused = f"<form method=post><p class=error>Tuote on jo olemassa{field('Tuote', value='Lapio')}</form>"
    site.route("/save", closed_tabs + refused)
    ran = await job.run([OPEN, fill("Tuote", "Lapio"), {"click": "Lisää"}], yes=True)
    assert (ran.statuses, "jo olemassa" in ran.rows[0].message) == (["failed"], True), ran


async def test_a_green_notice_is_quoted_before_words_that_only_sound_like_one(live, site):
    live.approves()
    lines = "".join(f"<p>{one}</p>" for one in ("Added", *NAMES))
    site.route("/save", f"{lines}<div style='color: green'>Issue #5 created.</div>")
    page = form(field("Tuote"), "Lisää")
    assert "Issue #5 created." in (await live.act(page, fill("Tuote", "Saha"), {"click": "Lisää"})).message
