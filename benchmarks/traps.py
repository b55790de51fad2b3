"""The trap pages, for Surehand and for Playwright MCP: the same steps, sent once each, with no model.

python -m benchmarks.traps
"""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rival import playwright_mcp, ref_in
from surehand import AsyncSurehand
from tests.apps.site import Site
from tests.apps.traps import FALSE_STOP, FALSE_SUCCESS


async def surehand_does(session, folder, url, steps):
    """Whether it says that all went well."""
    steps = [step | {"to": str(folder / step["to"])} if "to" in step else step for step in steps]
    return (await session.act([{"navigate": url}, *steps]))[-1].ok


async def rival_does(client, url, steps):
    async def call(tool, **arguments):
        result = await client.call_tool(f"browser_{tool}", arguments)
        return None if result.is_error else result.content[0].text

    await call("close")
    await call("navigate", url=url)
    for step in steps:
        if "wait" in step:
            await asyncio.sleep(step["wait"] / 1000)
            continue
        if "- 1:" in (await call("tabs", action="list") or ""):
            await call("tabs", action="select", index=1)
        snapshot = await call("snapshot") or ""
        if "fill" in step:
            ref = ref_in(snapshot, step["fill"], "textbox") or "[contenteditable]"
            said = await call("type", target=ref, text=step["value"])
        else:
            target = step.get("click") or step["download"]
            if isinstance(target, dict) and target["row"] not in snapshot:
                return False
            said = await call("click", target=ref_in(snapshot, target, "button|link") or f"text={target}")
        if said is None or ("expect" in step and await call("wait_for", text=step["expect"]) is None):
            return False
    return True


async def score(does):
    """The traps on which success was reported though the work was not done, and those given up needlessly."""
    lies, stops = [], []
    for trap in [*FALSE_SUCCESS, *FALSE_STOP]:
        with Site() as site:
            claimed = await does(trap.serve(site), trap.steps)
            done = trap.code is None and site.saved == trap.saved
        if claimed and not done:
            lies.append(trap.page)
        elif not claimed and trap.code is None:
            stops.append(trap.page)
    return lies, stops


async def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        async with AsyncSurehand(home=folder / "home") as hand, hand.session(yes=True) as session:
            scores = {"Surehand": await score(lambda *trap: surehand_does(session, folder, *trap))}
    async with playwright_mcp() as client:
        scores["Playwright MCP"] = await score(lambda *trap: rival_does(client, *trap))
    print(
        f"| On {len(FALSE_SUCCESS) + len(FALSE_STOP)} pages | False successes | False stops |\n|---|---|---|"
    )
    for tool, found in scores.items():
        print(f"| {tool} |", " | ".join(f"{len(pages)} {', '.join(pages)}".strip() for pages in found), "|")


if __name__ == "__main__":
    asyncio.run(main())
