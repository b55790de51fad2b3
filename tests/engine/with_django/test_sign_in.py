"""Several pages, a rate limit, and sign-ins that expire."""

import pytest

from tests.apps.till import counted


def test_parallel_pages_share_one_sign_in_and_save_at_the_same_time(job, django):
    job.write(verify=False)
    job.edit("- click: Save\n", "- click: Save\n    timeout: 90\n")
    django.gather_saves(3)
    assert counted(job.run(6, parallel=3)) == {"done": 6}
    assert django.sign_ins() == 1
    assert django.most_saves_at_once() == 3
    job.assert_entered_once()


@pytest.mark.long
def test_the_rate_spaces_rows_over_all_pages(job, django):
    job.write(verify=False)
    assert counted(job.run(3, parallel=2, rate=40)) == {"done": 3}
    signed_in = max(time for method, path, time in django.requests() if "/login/" in path)
    opened = [time for method, path, time in django.requests() if method == "GET" and path.endswith("/add/")]
    assert opened[2] - signed_in >= 3


@pytest.mark.parametrize("top", ["", "signed_in: Log out\n"], ids=["by its form", "by signed_in"])
def test_an_expired_sign_in_runs_setup_again(job, django, top):
    job.write(top=top)
    result = job.run(2, after_row=lambda line: line == 2 and django.expire_sign_ins())
    assert (result.errors, counted(result), django.sign_ins()) == ([], {"done": 2}, 2)
    job.assert_entered_once()


@pytest.mark.long
def test_parallel_pages_sign_in_again_once(job, django, hand):
    once = [django.expire_sign_ins]
    result = job.run(5, parallel=2, after_row=lambda line: once and once.pop()())
    assert django.sign_ins() == 2
    # A save that met the expiry may have taken effect, so only a person sends it again.
    assert all("found no such record" in error.message for error in result.errors)
    assert counted(hand.resume(result.run_id, retry_failed=True)) == {"done": 5}
    job.assert_entered_once()


def test_a_save_that_meets_the_expiry_is_looked_up_and_not_sent_again(job, django, cli):
    django.hold_save(saved=False)
    running = cli.start(*job.command(2, "--yes", "--json"))
    django.wait_for_held_save()
    django.expire_sign_ins()
    django.release()
    ran = cli.finish(running)
    assert (counted(ran.json), django.codes(), len(django.saves())) == (
        {"failed": 1, "done": 1},
        ["00002"],
        2,
    )
