"""The `ask` step: a question about the screen or some data, answered in the shape that the flow names."""

import json
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema, create_model

from surehand.assist.models.client import Asker, Models
from surehand.assist.models.pictures import view_of
from surehand.assist.models.tools import UNTRUSTED, Lenient, Prompt, Tool, fenced
from surehand.assist.screens import look, photograph, position_of
from surehand.core.actions.model import Ask
from surehand.core.errors import Code, Failure, did_you_mean
from surehand.core.outcome import Verdict
from surehand.core.step import Step
from surehand.core.values import as_text
from surehand.engine.walk import Walk

_TYPES: dict[str, Any] = {
    "text": str,
    "number": Annotated[Decimal, WithJsonSchema({"type": "number"})],
    "date": date,
    "flag": bool,
    "list": Annotated[list[str], Lenient],
}
# It is never cut short: an answer from a part would pass for one from the whole.
_MOST_CHARACTERS = 200_000
_INSTRUCTIONS = (
    'Answer the question from what you are shown, by calling "answer". Copy names, codes and amounts exactly.'
    f" Give null for what is not there; never guess. {UNTRUSTED}"
)


async def ask(models: Models, walk: Walk, step: Step, action: Ask) -> None:
    tool = _answer_tool(action)
    shown = await _shown(walk, action)
    png = await photograph(walk) if action.picture else None
    if action.picture and png is None:
        raise Failure(
            Code.BAD_VALUE, "There is no picture to show: nothing is open, or pictures are turned off."
        )
    text, position = f"{shown}\n\nQuestion: {action.question}", position_of(walk, step)
    reply = await models.ask(
        Asker('"ask"', walk.ledger.row.line, position),
        lambda room: Prompt(_INSTRUCTIONS, text, view_of(png, room).png if png else None),
        [tool],
    )
    data = reply.model_dump()
    records = [_named(action, one) for one in (data["items"] if action.many else [data])]
    if step.saves_as:
        walk.ledger.names[step.saves_as] = records if action.many else records[0]
    facts = {"step": position, "where": str(step.where), "control": f"ask {action.question}"}
    walk.ledger.event("step", verb="ask", verdict=Verdict.UNVERIFIED, message="The model answered.", **facts)


async def _shown(walk: Walk, action: Ask) -> str:
    if "about" in action.model_fields_set:
        data = walk.run.redactor.data(action.about, keys=True)
        text = fenced(
            "data", data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=as_text)
        )
    elif snapshot := await look(walk):
        # A snapshot cuts long texts short, and the answer may be in one.
        prose = [one.name for one in snapshot.elements if len(one.name) > len(str(replace(one, row="")))]
        text = fenced("screen", "\n".join([snapshot.text(), *prose]))
    else:
        raise Failure(Code.NOT_FOUND, "Nothing is open to ask about.", fix='Open a page, or give "about".')
    if len(text) > _MOST_CHARACTERS:
        message = f"That is {len(text):,} characters to ask about; the most is {_MOST_CHARACTERS:,}."
        raise Failure(Code.BAD_VALUE, message, fix='Read a part of it, and give that as "about".')
    return text


def _answer_tool(action: Ask) -> type[Tool]:
    """Fields go by number, as providers take only ASCII names."""
    shapes: dict[str, Any] = {
        f"field_{number}": (_type(name, kind) | None, Field(description=name))
        for number, (name, kind) in enumerate((action.fields or {"The answer": "text"}).items(), 1)
    }
    if action.many:
        shapes = {"items": (Annotated[list[create_model("Item", __base__=Tool, **shapes)], Lenient], ...)}  # type: ignore[misc]
    return create_model("Answer", __base__=Tool, __doc__="Give the answer.", **shapes)


def _type(name: str, kind: str | list[str]) -> Any:
    if isinstance(kind, list):
        return Literal[tuple(kind)]
    if kind not in _TYPES:
        fix = did_you_mean(kind, _TYPES) or f"Use one of {', '.join(_TYPES)}, or a list of choices."
        raise Failure(Code.BAD_VALUE, f'The field "{name}" cannot be of the kind "{kind}".', fix=fix)
    return _TYPES[kind]


def _named(action: Ask, numbered: dict[str, Any]) -> Any:
    return dict(zip(action.fields, numbered.values(), strict=True)) if action.fields else numbered["field_1"]
