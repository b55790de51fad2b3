"""Picking from a list that a kit draws: drop-downs, type-aheads and cascaders."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from surehand.core.errors import Code, Failure, NotYet
from surehand.core.values import as_text, fold
from surehand.drivers.browser import calls
from surehand.drivers.browser.replies import Option, OptionList
from surehand.drivers.browser.widgets.choices import levels, matching, no_such, several, the_one
from surehand.drivers.browser.widgets.entry import Entry
from surehand.drivers.browser.widgets.trees import below, is_tree

# How long a list gets to open, or to change, when the page shows no sign of being at work.
_FOR_A_LIST = 0.4
_MOST_BRANCHES = 100


async def fill_combo(entry: Entry) -> Any:
    held = entry.field["content"]
    if _shows(held, [as_text(entry.value)] if not entry.blank else []) or _shows(held, several(entry.value)):
        await entry.start()
        return await entry.leave()
    await entry.start()
    try:
        picked = await (_clear(entry) if entry.blank else _pick_all(entry))
    except NotYet as blocker:
        with suppress(NotYet):
            await entry.leave(popups=True)
        # The list has been opened and searched to its end, so trying again would find no more.
        if blocker.code is Code.NOT_FOUND and await entry.surface.idle():
            raise Failure(blocker.code, blocker.message, fix=blocker.fix) from None
        raise
    content = await entry.leave(popups=True)
    if not (any(_shows(content, labels) for labels in picked) or await _sends_value(entry)):
        raise entry.mismatch(content)
    return content


async def _sends_value(entry: Entry) -> bool:
    """A widget may show a record by its name, while the form sends the address or code that was given."""
    sent = (await entry.found.call(calls.CONTENT, False))["sent"]
    # A bare number may be the id of another option.
    return any(map(str.isalpha, sent)) and _shows(sent, several(entry.value))


def _shows(content: list[str] | str, labels: list[str]) -> bool:
    """Whether a widget shows these choices and no other, as one text or as one each."""
    content = content if isinstance(content, list) else several([content])
    shown, wanted = ([_bare(text) for text in texts] for texts in (content, labels))
    return sorted(shown) == sorted(wanted) or "".join(shown) == "".join(wanted)


def _bare(text: str) -> str:
    return "".join(fold(part) for level in levels(text) for part in several(level))


async def _clear(entry: Entry) -> list[list[str]]:
    found = entry.found
    await found.tab.input(found.tab.page.mouse.move(*await found.in_window(await found.call(calls.POINT))))
    await found.tab.call(found.frame, calls.SETTLE, 100, 300)
    if button := (await found.call(calls.CLEAR_BUTTON))["node"]:
        await entry.click(button)
    return [[]]


async def _pick_all(entry: Entry) -> list[list[str]]:
    """Picks what the value names. Gives the ways in which the widget may show that."""
    state = await _open(entry)
    wanted, held = several(entry.value, state["options"]), several(entry.field["content"])
    if entry.field.get("captioned"):
        # With nothing chosen, it says so in words of its own.
        held = [label for label in held if matching(label, state["options"])]
    # Some lists do not say that they take several. One that does not fails the read-back.
    listed = len(wanted) > 1 and all(matching(one, state["options"]) for one in wanted)
    if entry.field["multiple"] or state["multiple"] or (listed and not isinstance(entry.value, list)):
        labels = [label for label in held if fold(label) in map(fold, wanted)]
        for label in held:
            if label not in labels:
                await _remove(entry, label)
        paths = [await _pick_path(entry, one) for one in wanted if fold(one) not in map(fold, held)]
        return [[*labels, *(path[-1]["label"] for path in paths)]]
    *above, choice = await _pick_path(entry, entry.value)
    if entry.field.get("captioned"):
        await _drop_others(entry, held, choice)
    return [[one["label"] for one in (*above, choice)], [choice["label"]], [choice["value"]]]


async def _drop_others(entry: Entry, held: list[str], choice: Option) -> None:
    """Takes back the earlier choices of a list that stays open, as one for several does."""
    for label in held:
        if label != choice["label"] and (await entry.found.call(calls.OPTIONS))["open"]:
            await _pick(entry, label)


async def _pick_path(entry: Entry, value: Any) -> list[Option]:
    """Picks an option by its name, or by the names that lead to it. Gives those that it went through."""
    options, text, path = (await _open(entry))["options"], as_text(value).strip(), levels(value)
    if len(path) < 2 or matching(text, options) or not matching(path[0], options):
        return [await _pick(entry, text)]
    chosen: list[Option] = []
    if not is_tree(options):
        for level in path:
            chosen.append(await _pick(entry, level, earlier=chosen))
        return chosen
    called = entry.found.called
    for depth, level in enumerate(path[:-1]):
        chosen.append(the_one(called, level, below(called, path[:depth], options)))
        if chosen[-1]["opener"]:
            options = (await _open_branch(entry, chosen[-1], options))["options"]
    return [*chosen, await click_option(entry, path[-1], below(called, path[:-1], options))]


async def _open_branch(entry: Entry, branch: Option, before: list[Option]) -> OptionList:
    await entry.click_when_still(branch["opener"])
    nodes = {one["node"] for one in before}
    return await _settled(entry, lambda now: any(one["node"] not in nodes for one in now["options"]))


async def _unfold(entry: Entry, state: OptionList) -> OptionList:
    """Opens every branch, as a name may be under more than one."""
    tried: set[int] = set()
    while closed := [one for one in state["options"] if one["opener"] and one["node"] not in tried]:
        if len(tried) == _MOST_BRANCHES or not entry.deadline.left:
            fix = 'Give the whole path to it, as in "Sales/North".'
            raise Failure(Code.NOT_FOUND, f"{entry.found.called} has too many branches to search.", fix=fix)
        tried.add(closed[0]["node"])
        state = await _open_branch(entry, closed[0], state["options"])
    return state


async def _remove(entry: Entry, label: str) -> None:
    """A list may leave out what is chosen, which only its chip can then remove."""
    offered = matching(label, (await _open(entry))["options"])
    if not offered and (remover := (await entry.found.call(calls.REMOVER, label))["node"]):
        await entry.click(remover)
        await entry.settle()
    else:
        await _pick(entry, label)


async def _open(entry: Entry) -> OptionList:
    state = await entry.found.call(calls.OPTIONS)
    if not state["open"]:
        await entry.click()
        state = await _settled(entry, lambda now: now["open"])
    return state


async def _settled(entry: Entry, enough: Callable[[OptionList], object]) -> OptionList:
    """The list, once it has what is wanted and stands still, or once nothing more is coming."""
    give_up = entry.deadline.elapsed + _FOR_A_LIST
    while True:
        state = await entry.found.call(calls.OPTIONS)
        if state["busy"] or state["moving"]:
            give_up = entry.deadline.elapsed + _FOR_A_LIST
        if (
            (enough(state) and not state["moving"] and not state["loading"])
            or entry.deadline.elapsed > give_up
            or not entry.deadline.left
        ):
            return state
        await entry.surface.next_change(0.03)


async def _pick(entry: Entry, text: str, earlier: list[Option] | None = None) -> Option:
    """Finds an option by looking, then by searching, then by scrolling, and clicks it."""
    state = await _open(entry)
    # In a cascader, a level is in the column to the right of the one before.
    left = earlier[-1]["right"] - 1 if earlier else float("-inf")

    def offered(now: OptionList) -> list[Option]:
        options = [one for one in now["options"] if one["left"] >= left]
        return (
            [one for one in options if one["left"] < min(other["right"] for other in options)]
            if earlier is not None
            else options
        )

    def has_it(now: OptionList) -> bool:
        return bool(matching(text, offered(now)))

    seen = [one["label"] for one in offered(state)]
    if not has_it(state) and (earlier or not (state["search"] or state["scrolls"])):
        state = await _settled(entry, has_it)
    if not has_it(state) and state["search"] and earlier is None:
        state = await _search(entry, state["search"], text, has_it)
        if not has_it(state):
            # Some lists search by a code that they do not show.
            seen += [one["label"] for one in offered(state)]
            state = await _search(entry, state["search"], "", lambda now: len(now["options"]) > 1)
    if not has_it(state) and is_tree(state["options"]):
        state = await _unfold(entry, state)
    moved = not has_it(state) and (await entry.found.call(calls.SCROLL_LIST, True) or state["scrolls"])
    while moved and entry.deadline.left:
        state = await _settled(entry, lambda now: True)
        seen += [one["label"] for one in offered(state)]
        moved = not has_it(state) and await entry.found.call(calls.SCROLL_LIST, False)
    if not has_it(state):
        raise no_such(entry.found.called, text, [*seen, *(one["label"] for one in offered(state))])
    return await click_option(entry, text, offered(state))


async def _search(entry: Entry, box: int, text: str, enough: Callable[[OptionList], object]) -> OptionList:
    await entry.found.call(calls.TAKE_FOCUS, node=box)
    await entry.write(text)
    entry.found.refuse(await entry.found.tab.call(entry.found.frame, calls.DISARM))
    # Some lists filter only when a key comes up.
    await entry.press("End")
    return await _settled(entry, enough)


async def click_option(entry: Entry, text: str, options: list[Option]) -> Option:
    choice = the_one(entry.found.called, text, options)
    await entry.click(choice["node"], choice["label"])
    await entry.settle(5000)
    return choice


async def take_suggestion(entry: Entry, text: str) -> Option | None:
    """Picks the suggestion that is exactly the typed text, if one comes."""

    def offered(now: OptionList) -> list[Option]:
        return [one for one in now["options"] if one["plain"]]

    state = await _settled(entry, lambda now: not now["busy"] or matching(text, offered(now)))
    return await click_option(entry, text, offered(state)) if matching(text, offered(state)) else None
