"""The base of everything that a flow spells out, and the types of its values."""

import re
from datetime import date, time
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, WithJsonSchema

from surehand.core.secret import Secret
from surehand.core.values import as_text


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _text(value: object) -> object:
    if isinstance(value, Secret):
        raise ValueError("a secret can only be the whole value of a field or a header")
    return as_text(value) if isinstance(value, int | float | Decimal | date | time) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


def _regular_expression(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error})") from None
    return text


Text = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
# Text that names something. An empty name would match anything, so a blank cell must not become one.
Words = Annotated[Text, AfterValidator(_not_blank)]
Pattern = Annotated[Text, AfterValidator(_regular_expression)]
# Text, a number, a date, a yes or no, a list of those, or a secret.
Value = Any
