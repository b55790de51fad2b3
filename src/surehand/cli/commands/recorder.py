"""Commands that make a flow by showing it, and that keep it working."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from surehand.cli import options as o
from surehand.core.errors import UsageError
from surehand.core.files import write_file

commands = Typer()


@commands.command()
def record(
    url: Annotated[str | None, Argument(metavar="[URL]", help="Where the task starts.")] = None,
    window: Annotated[str | None, Option(metavar="TITLE", help="A desktop window, instead.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FLOW", help="The new file; by default recorded.yaml.")
    ] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="A sheet, whose first row you enter.")] = None,
    sheet: o.SheetName = None,
    header_row: o.HeaderRow = None,
    dates: o.Dates = None,
    encoding: o.Encoding = None,
    key: Annotated[str, Option(metavar="COLUMN", help="The column that identifies a record.")] = "",
    profile: Annotated[str | None, Option(metavar="NAME", help="A saved sign-in.")] = None,
    attach: o.Attach = False,
    no_rehearse: Annotated[bool, Option("--no-rehearse", help="Try no second row as a dry run.")] = False,
) -> None:
    """Do a task once, and get its flow."""
    import asyncio
    import signal

    from surehand.api.recorder import RecorderApi, recording, sample_rows
    from surehand.cli.prompt import Keyboard
    from surehand.core.errors import did_you_mean, listed
    from surehand.core.files import check_writable
    from surehand.core.paths import unused_path
    from surehand.core.settings import load_settings
    from surehand.core.values import BadCell, as_text, is_blank

    path = save or unused_path(Path(), "recorded.yaml")
    if path.exists():
        raise UsageError(f"{path} exists, and a recording replaces nothing.", fix="Give --save a new name.")
    reading = {"sheet": sheet, "header_row": header_row, "dates": dates, "encoding": encoding}
    row, *others = sample_rows(rows, **reading) if rows else [{}]
    if key and key not in row:
        raise UsageError(f'--key "{key}" is not a column of --rows.', fix=did_you_mean(key, row))
    check_writable(path)

    def prompt() -> None:
        print("Do the task once; it is done for real. Then close the window, or press Enter here.")
        cells = [f"  {name}: {as_text(cell)}" for name, cell in row.items() if not isinstance(cell, BadCell)]
        print(*(["Enter these values:", *cells] if cells else []), sep="\n", flush=True)

    async def watch() -> RecorderApi:
        ended, loop = asyncio.Event(), asyncio.get_running_loop()
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(ended.set))

        async def on_enter() -> None:
            if await Keyboard().line(prompt) is None:
                await asyncio.Future()

        async with recording(
            load_settings(**o.window(attach=attach)), url, window=window, profile=profile
        ) as made:
            ends = [
                asyncio.ensure_future(one) for one in (made.watcher.until_closed(), on_enter(), ended.wait())
            ]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        return made

    recorded = asyncio.run(watch())
    draft = recorded.draft(path.stem, row, key)
    write_file(path, draft.text)
    print(draft.text, *draft.notes, f"Saved as {path}.", sep="\n")
    if url and others and not (no_rehearse or attach):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        print("Trying the second row as a dry run, which saves nothing.", flush=True)
        failure = asyncio.run(recorded.rehearse(draft, row, others[0]))
        failed = f"It failed, so correct the flow before you run it. {failure}"
        print(failed if failure else "It went well up to the first step that could save, where it stopped.")
    if left_out := [name for name in draft.unused if not is_blank(row[name])]:
        fix = "Add a step for each that belongs in the record."
        print(f"The flow does not enter {listed(left_out)}, and a run will not say so. {fix}")
    if rows:
        print(f"The first row is entered now. Take it out of {rows.name} before you run the flow over it.")


@commands.command()
def repairs(
    flow: o.FlowPath,
    apply: Annotated[
        list[str] | None, Option(metavar="N|all", help="Write this repair into the flow.")
    ] = None,
    discard: Annotated[list[str] | None, Option(metavar="N|all", help="Forget this repair.")] = None,
) -> None:
    """Review the targets that runs have found again, and write them into the flow."""
    from surehand.api import repairs
    from surehand.api.changes import record_change
    from surehand.api.flows import find_flow
    from surehand.cli.prompt import has_terminal
    from surehand.core.question import person
    from surehand.core.settings import load_settings
    from surehand.core.values import as_flag

    home = load_settings().home
    path = find_flow(flow, home)
    reviews = dict(enumerate(repairs.pending(path, home), 1))
    if not reviews:
        return print(f"{path.name} has no repairs to review.")
    taken, dropped = (_numbers(given or [], len(reviews)) for given in (apply, discard))
    taken -= dropped
    asking = not (apply or discard) and has_terminal()
    if not (apply or discard):
        print(f"With pictures: {repairs.show(path, home, list(reviews.values())).as_uri()}\n")
    for number, review in reviews.items():
        repair = review.repair
        print(f"{number}. {review.where}, found in run {repair.run_id}: {repair.reason}.")
        print(review.standing, review.diff, sep="\n")
        print(
            *(f"{when}: {one}" for when, one in (("Before", review.before), ("After", review.after)) if one),
            sep="\n",
        )
        if asking and as_flag(input("Write it into the flow? [y/N] ")):
            taken.add(number)
        print()
    if taken:
        repairs.apply(path, home, [reviews[number].repair.key for number in taken])
        for review in map(reviews.__getitem__, sorted(taken)):
            record_change(load_settings(), "repair_written", str(review.where), person(), review.diff)
        print(f"Written into the flow: {', '.join(map(str, sorted(taken)))}.")
    repairs.discard(path, home, [reviews[number].repair.key for number in dropped])
    if not (taken or dropped or asking):
        print(f'To write them into the flow: surehand repairs "{flow}" --apply N|all')
    return None


def _numbers(given: list[str], count: int) -> set[int]:
    every = {str(number): {number} for number in range(1, count + 1)} | {"all": set(range(1, count + 1))}
    for word in set(given) - every.keys():
        raise UsageError(f'There is no repair "{word}".', fix=f'Give a number up to {count}, or "all".')
    return set().union(*(every[word] for word in given))
