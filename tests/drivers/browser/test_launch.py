from surehand.core.settings import load_settings
from surehand.drivers.browser.launch import launched


async def test_every_feature_that_playwright_turns_off_stays_off():
    async with launched(load_settings(), headless=True) as (browser, _):
        facts = await (await browser.new_browser_cdp_session()).send("SystemInfo.getInfo")
    lists = [word for word in facts["commandLine"].split() if word.startswith("--disable-features=")]
    theirs, ours = (set(one.partition("=")[2].split(",")) for one in (lists[0], lists[-1]))
    assert theirs < ours
