"""Telling an `expect` that compares values from one that looks at the screen."""

from functools import lru_cache

from jinja2 import nodes

from surehand.core.actions.screen import Expect
from surehand.core.step import Step
from surehand.flows.templates import ENVIRONMENT, whole_expression


def is_data_check(step: Step) -> bool:
    """Whether this is an `expect` of a comparison, such as `{{ total == row.Total }}`, and not of a text."""
    written = step.params.get("condition") if step.action is Expect else None
    return isinstance(written, str) and _compares(written)


@lru_cache(maxsize=1024)
def _compares(template: str) -> bool:
    if not whole_expression(template):
        return False
    node: nodes.Node = next(ENVIRONMENT.parse(template).find_all(nodes.Output)).nodes[0]
    while isinstance(node, nodes.And | nodes.Or):
        node = node.right
    return isinstance(node, nodes.Compare | nodes.Test | nodes.Not)
