"""AgentRPA's long form (`action:` with flat parameters), translated at load. Nothing else knows of it."""

from collections.abc import Callable
from typing import Any

from surehand.core.errors import UsageError, did_you_mean

Given = dict[str, Any]


def _target(step: Given) -> Any:
    label, name = step.pop("label", None), step.pop("name", None)
    found = {key: step.pop(old) for old, key in (("ref", "ref"), ("selector", "css")) if step.get(old)}
    for unused in ("ref", "selector"):
        step.pop(unused, None)
    # Beside a ref or a selector, the label only describes the control.
    return found or name or label


def _fill(step: Given) -> list[Given]:
    enter = [{"press": "Enter"}] if step.pop("press_enter", False) in (True, "True", "yes") else []
    return [{"fill": _target(step), "value": step.pop("text", None)}, *enter]


def _plain(verb: str, main: str | None = None, **renamed: str) -> Callable[[Given], list[Given]]:
    def translate(step: Given) -> list[Given]:
        argument = step.pop(main, None) if main else None
        return [{verb: argument} | {new: step.pop(old) for old, new in renamed.items() if old in step}]

    return translate


def _read(step: Given) -> list[Given]:
    if "path" not in step:
        step.pop("limit", None)
        return [{"snapshot": None}]
    if str(step["path"]).lower().endswith(".docx"):
        return [{"read_doc": step.pop("path")}]
    return _plain("read_rows", "path", max_rows="limit")(step)


_ACTIONS: dict[str, Callable[[Given], list[Given]]] = {
    "navigate": _plain("navigate", "url"),
    "snapshot": _plain("snapshot", "max_chars"),
    "elements": _plain("elements", "limit"),
    "click": lambda step: [{"click": _target(step)}],
    "fill": _fill,
    "press": _plain("press", "key"),
    "scroll": _plain("scroll", "direction"),
    "back": _plain("back"),
    "wait": _plain("wait", "ms"),
    "screenshot": _plain("screenshot", "name"),
    "extract": _plain("extract", "selectors"),
    "launch": _plain("launch", "app"),
    "windows": _plain("windows"),
    "focus": _plain("focus", "title"),
    "sheets": _plain("sheets", "path"),
    "read": _read,
    "write": _plain("write_cells", "path"),
    "append": lambda step: [{"write_rows": step.pop("path", None), "append": True}],
}


def translate(step: Given) -> list[Given]:
    """The short-form steps for one long-form step."""
    rest = dict(step)
    name = str(rest.pop("action"))
    if name not in _ACTIONS:
        raise UsageError(f'"{name}" is not an action.', fix=did_you_mean(name, _ACTIONS))
    # Each verb finds its own driver, so the recipe's choice has nothing left to decide.
    rest.pop("driver", None)
    steps = _ACTIONS[name](rest)
    last_only: Given = {
        key: rest.pop(key) for key in ("expect", "fail_on", "commit", "hitl", "settle") if key in rest
    }
    shared: Given = {key: rest[key] for key in ("if", "on_error", "timeout") if key in rest}
    steps[0] |= rest
    steps[-1] |= shared | last_only
    return steps
