"""The 10-field form through Surehand's MCP server and through Playwright MCP: `python -m benchmarks.mcp`.

Both are warm, take turns, and are driven over stdio by the SDK's client in the fewest calls that their tools
allow. Surehand's time includes putting the commit to the client. A model's own time is in neither.
"""

import argparse
import asyncio
import json
import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters, types

from benchmarks import form
from benchmarks.rival import playwright_mcp, ref_in
from tests.apps.site import Site


async def _yes(context, params):
    return types.ElicitResult(action="accept", content={"approve": True})


async def _call(client, said, name, **arguments):
    reply = await client.call_tool(name, arguments)
    said.append("\n".join(one.text for one in reply.content if one.type == "text"))
    assert not reply.is_error, said[-1]
    return said[-1]


async def with_surehand(client, url, row, said):
    # A model must see a form before it can fill it.
    await _call(client, said, "act", steps=[{"navigate": url}])
    await _call(client, said, "act", steps=[{"fill_form": row}, {"click": "Save", "expect": "Saved"}])


async def with_playwright(client, url, row, said):
    seen = await _call(client, said, "browser_navigate", url=url)
    if "[ref=" not in seen:
        seen = await _call(client, said, "browser_snapshot")
    fields = []
    for label, value in row.items():
        kind = {"Tier": "combobox", "Active": "checkbox"}.get(label, "textbox")
        value = "true" if kind == "checkbox" else value
        fields.append({"name": label, "type": kind, "target": ref_in(seen, label, kind), "value": value})
    await _call(client, said, "browser_fill_form", fields=fields)
    await _call(client, said, "browser_click", element="Save", target=ref_in(seen, "Save", "button"))


async def measure(rounds, home):
    env = os.environ | {"SUREHAND_HOME": home, "ALLOWED_DOMAINS": "127.0.0.1"}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "surehand", "mcp"], env=env, cwd=Path(home)
    )
    with Site() as site:
        url = form.serve(site)
        async with Client(server, elicitation_callback=_yes) as ours, playwright_mcp() as theirs:
            tools = {"Surehand": (ours, with_surehand), "Playwright MCP": (theirs, with_playwright)}
            times, replies = {name: [] for name in tools}, {}
            for number in range(rounds + 1):
                for name, (client, fill) in tools.items():
                    replies[name], before, start = [], len(site.saved), time.perf_counter()
                    await fill(client, url, form.row(number), replies[name])
                    times[name].append(time.perf_counter() - start)
                    assert site.saved[before:] == [form.row(number)], name
            medians = {name: statistics.median(taken[1:]) for name, taken in times.items()}
            print("| Server | Calls | Median | Ratio | Characters returned | `tools/list` characters |")
            print("|---|--:|--:|--:|--:|--:|")
            for name, (client, _) in tools.items():
                listed = (await client.list_tools()).model_dump(by_alias=True, exclude_none=True)["tools"]
                size = len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False))
                ratio = medians[name] / medians["Playwright MCP"]
                calls, said = len(replies[name]), sum(map(len, replies[name]))
                print(f"| {name} | {calls} | {medians[name]:.2f} s | {ratio:.2f} | {said:,} | {size:,} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    with TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args().rounds, folder))
