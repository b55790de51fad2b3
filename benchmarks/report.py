"""A report of 10,000 rows against one of 1,000: python -m benchmarks.report"""

import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from surehand import Surehand
from tests.apps.long_run import long_run
from tests.apps.viewer import own_browser


async def measure(browser, count):
    with TemporaryDirectory() as home, Surehand(home=home) as hand:
        run, page = long_run(Path(home), count), await browser.new_page()
        times = [time.perf_counter()]
        report = hand.report(run, Path(home, "report.html"))
        times.append(time.perf_counter())
        await page.goto(report.as_uri())
        await page.get_by_text("C-00050").first.wait_for()
        times.append(time.perf_counter())
        await page.get_by_role("searchbox").fill(f"C-{count - 1:05}")
        await page.get_by_text(f"C-{count - 1:05}").first.wait_for()
        times.append(time.perf_counter())
        await page.close()
        seconds = " | ".join(f"{times[at + 1] - times[at]:.2f} s" for at in range(3))
        return f"| {count:,} | {report.stat().st_size / 2**20:.1f} MB | {seconds} |"


async def main():
    print("| Rows | Size | Written | Opened | Searched |\n|---|---|---|---|---|")
    async with own_browser() as (browser, _):
        await measure(browser, 100)
        for count in (1000, 10_000):
            print(await measure(browser, count), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
