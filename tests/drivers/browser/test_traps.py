import pytest

from tests.apps.traps import FALSE_STOP, FALSE_SUCCESS


@pytest.mark.parametrize("trap", FALSE_SUCCESS, ids=lambda trap: trap.page)
async def test_it_does_not_claim_success(page, site, tmp_path, trap):
    *first, last = trap.steps
    outcome = await page.attempt({"navigate": trap.serve(site)}, *first, {"timeout": 2} | last)
    assert (outcome.ok, outcome.code) == (False, trap.code), outcome
    assert trap.says in str(outcome)
    assert site.saved == trap.saved
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("trap", FALSE_STOP, ids=lambda trap: trap.page)
async def test_it_does_not_stop(page, site, trap):
    await page.do({"navigate": trap.serve(site)}, *trap.steps)
    assert site.saved == trap.saved
