"""Templates: sandboxed Jinja over plain data, strict about unknown names."""

import operator
import re
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from decimal import Decimal
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from surehand.core.errors import Code, Failure, did_you_mean, listed
from surehand.core.row import Cells
from surehand.core.secret import Secret
from surehand.core.values import BadCell, as_number, as_text
from surehand.flows.filters import FILTERS, decimal

MOST_OUTPUT = 1_000_000
_WHOLE = re.compile(r"\{\{-?((?:(?!\{\{|\}\}).)*?)-?\}\}", re.DOTALL)
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}
SECRET_IS_WHOLE = 'A secret can only be used whole, as in "{{ secret.NAME }}".'


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(_ARITHMETIC)

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A column named "items" or "values" must win over the map's method.
        if isinstance(obj, Mapping) and (attribute in obj or not hasattr(obj, attribute)):
            return self.getitem(obj, attribute)
        return super().getattr(_usable(obj), attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(obj, Mapping):
            return super().getitem(_usable(obj), argument)
        try:
            value = obj[argument]
        except KeyError:
            names = [str(name) for name in obj]
            fix = did_you_mean(str(argument), names) or f"There are: {listed(names, 20)}."
            kind = "column" if isinstance(obj, Cells) else "entry"
            return self.undefined(f'There is no {kind} "{argument}". {fix}')
        if isinstance(value, BadCell):
            raise value.failure()
        return value

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Arithmetic is exact, and the same whether a sheet holds `5` as a number or as text."""
        for side in (left, right):
            _usable(side)
        if operator == "+" and isinstance(left, list) and isinstance(right, list):
            return _bounded(left + right)
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            if as_number(left) is not None and as_number(right) is not None:
                raise Failure(
                    Code.BAD_VALUE, f'"{left}" + "{right}": add with "| decimal", or join with "~".'
                )
            return _bounded(left + right)
        result = _ARITHMETIC[operator](decimal(left), decimal(right))
        if abs(result.adjusted()) > 100:
            raise Failure(Code.BAD_VALUE, "The number has more than 100 digits.")
        return (
            int(result)
            if operator != "/" and type(left) is type(right) is int and result % 1 == 0
            else result
        )


def _usable(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if isinstance(value, Secret):
        raise Failure(Code.DENIED, SECRET_IS_WHOLE)
    return value


def _bounded(value: Any) -> Any:
    if len(value) > MOST_OUTPUT:
        raise Failure(Code.BAD_VALUE, f"A template may give at most {MOST_OUTPUT:,} characters or items.")
    return value


ENVIRONMENT = _Sandbox(
    undefined=StrictUndefined,
    finalize=lambda value: as_text(_usable(value)),
    keep_trailing_newline=True,
    # A page's "{#id}" is no comment, and a flow has YAML's comments.
    comment_start_string="{#\0",
)
ENVIRONMENT.filters.update(FILTERS)
ENVIRONMENT.globals = {"range": ENVIRONMENT.globals["range"]}


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def whole_expression(text: str) -> str | None:
    """The expression, where the template is nothing else. Such a value keeps its type."""
    match = _WHOLE.fullmatch(text)
    return match[1] if match else None


@lru_cache(maxsize=4096)
def _compiled(text: str) -> Callable[[Mapping[str, Any]], Any]:
    if expression := whole_expression(text):
        return ENVIRONMENT.compile_expression(expression, undefined_to_none=False)
    template = ENVIRONMENT.from_string(text)

    def joined(names: Mapping[str, Any]) -> str:
        output = ""
        for piece in template.generate(names):
            output = _bounded(output + piece)
        return output

    return joined


def render(value: Any, names: Mapping[str, Any]) -> Any:
    """Renders every template in plain data, once: what a template gives is never rendered again."""
    if isinstance(value, dict):
        return {
            as_text(render(key, names)): _for_key(key, item, render(item, names))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [render(item, names) for item in value]
    if not is_template(value):
        return value
    try:
        return _plain(_compiled(value)(names))
    except (TemplateError, ArithmeticError, TypeError, ValueError, LookupError) as error:
        fix = 'Text becomes a number with "| decimal".' if "not supported between" in str(error) else ""
        raise Failure(Code.BAD_VALUE, f"{value}: {str(error).rstrip('.?')}.", fix=fix) from None


def _for_key(key: str, written: Any, rendered: Any) -> Any:
    # `row: "{{ row.Code }}"` names a record by its text. Were the code 2 taken for a position, the step
    # would act on another record; so only a loop's counter or an explicit `| int` counts rows.
    if key == "row" and type(rendered) is int and is_template(written):
        return rendered if re.search(r"\bloop\.|\|\s*int\b", written) else str(rendered)
    return rendered


def _plain(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if isinstance(value, float):
        return Decimal(as_text(value))
    if isinstance(value, str):
        return _bounded(str(value))
    if isinstance(value, list | tuple | range | Iterator | KeysView | ValuesView | ItemsView):
        return _bounded([_plain(item) for item in value])
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if callable(value):
        raise TypeError("this is a function, not a value")
    return value
