"""A model's steps include no flow: that reads a file as the steps are loaded, before any rule is asked."""

from typing import Any

from surehand.core.errors import UsageError

_BLOCKS = ("then", "else", "steps", "on_error")


def refuse_includes(steps: Any) -> None:
    for step in steps if isinstance(steps, list | tuple) else ():
        if isinstance(step, dict):
            if "flow" in step:
                raise UsageError(
                    'A model may not use "flow".', fix="Give the steps, or run the flow by its name."
                )
            for block in _BLOCKS:
                refuse_includes(step.get(block))
