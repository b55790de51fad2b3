"""AgentRPA's long form (`action:` with flat parameters), translated at load. Nothing else knows of it."""

import re
from collections.abc import Callable
from typing import Any

from surehand.core.actions import catalogue
from surehand.core.errors import UsageError, did_you_mean

Given = dict[str, Any]
_RECIPE_ROWS = 500
_VARIABLE = re.compile(r".*\{\{\s*(\w+)\s*\}\}")


def _target(step: Given) -> Any:
    label, name = step.pop("label", None), step.pop("name", None)
    found = {key: step.pop(old) for old, key in (("ref", "ref"), ("selector", "css")) if step.get(old)}
    for unused in ("ref", "selector"):
        step.pop(unused, None)
    # Beside a ref or a selector, the label only describes the control.
    return found or name or label


def _fill(step: Given) -> list[Given]:
    enter = (
        [{"press": "Enter"}] if step.pop("press_enter", False) in (True, "True", "TRUE", "yes", "on") else []
    )
    return [{"fill": _target(step), "value": step.pop("text", None)}, *enter]


def _plain(verb: str, main: str = "", default: Any = None) -> Callable[[Given], list[Given]]:
    return lambda step: [{verb: step.pop(main, default)}]


def _screenshot(step: Given) -> list[Given]:
    # A recipe's picture has a name, not a path: it is kept with the run.
    name = step.pop("name", None)
    return [{"screenshot": name and str(name).removesuffix(".png")}]


def _read(step: Given) -> list[Given]:
    step.pop("limit", None)
    if "path" not in step:
        return [{"snapshot": None}]
    path, most = step.pop("path"), step.pop("max_rows", _RECIPE_ROWS)
    sheet = {"read_rows": path, "grid": True, "limit": most}
    if variable := _VARIABLE.fullmatch(str(path)):
        # Only the run knows which kind of file the variable names.
        is_doc = f"({variable[1]} | lower).endswith('.docx')"
        naming = {key: step[key] for key in ("id", "save_as") if key in step}
        return [
            sheet | {"if": f"{{{{ not {is_doc} }}}}"},
            {"read_doc": path, "if": f"{{{{ {is_doc} }}}}"} | naming,
        ]
    return [{"read_doc": path} if str(path).lower().endswith(".docx") else sheet]


def _write(step: Given) -> list[Given]:
    cells = step.get("cells")
    if isinstance(cells, dict):
        # The "=" is the recipe's own text. One that a variable brings stays text.
        formulas = {name: text for name, text in cells.items() if str(text).startswith("=")}
        step |= {"cells": {name: cells[name] for name in cells if name not in formulas}, "formulas": formulas}
    return [{"write_cells": step.pop("path", None)}]


_ACTIONS: dict[str, Callable[[Given], list[Given]]] = {
    "navigate": _plain("navigate", "url"),
    "snapshot": _plain("snapshot", "max_chars"),
    "elements": _plain("elements", "limit"),
    "click": lambda step: [{"click": _target(step)}],
    "fill": _fill,
    "press": _plain("press", "key", "Enter"),
    "scroll": _plain("scroll", "direction"),
    "back": _plain("back"),
    "wait": _plain("wait", "ms", 1000),
    "screenshot": _screenshot,
    "extract": _plain("extract", "selectors"),
    "launch": _plain("launch", "app"),
    "windows": _plain("windows"),
    "focus": _plain("focus", "title"),
    "sheets": _plain("sheets", "path"),
    "read": _read,
    "write": _write,
    "append": lambda step: [{"write_rows": step.pop("path", None), "append": True}],
}


def translate(step: Given) -> list[Given]:
    """The short-form steps for one long-form step."""
    rest = dict(step)
    name = str(rest.pop("action"))
    if name not in _ACTIONS:
        fix = (
            f'Write "- {name}: ..." without "action".'
            if name in catalogue()
            else did_you_mean(name, _ACTIONS)
        )
        raise UsageError(f'"{name}" is not an action of the long form.', fix=fix)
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
