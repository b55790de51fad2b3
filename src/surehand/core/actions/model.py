"""Verbs that need a model."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from surehand.core.actions.catalogue import Effect, Params, action
from surehand.core.model import Value, Words


def _as_map(given: Any) -> Any:
    names = isinstance(given, list) and all(isinstance(name, str) for name in given)
    return dict.fromkeys(given, "text") if names else given


Fields = Annotated[
    dict[Words, Words | Annotated[list[Words], Field(min_length=1)]],
    BeforeValidator(_as_map),
    WithJsonSchema({"type": ["object", "array"]}),
]


@action(effect=Effect.CONTROL, main="question")
class Ask(Params):
    """Ask the model about the screen or some data, and give its answer. The model cannot act."""

    question: Words
    fields: Fields = Field(default_factory=dict)
    """Names, each with `text`, `number`, `date`, `flag`, `list` or a list of choices. It gives a map."""
    about: Value = None
    """The data to ask about, instead of the screen."""
    many: bool = False
    """Give a list of such maps, one per item."""
    picture: bool = False
    """Also show the model a picture of the screen."""


@action(effect=Effect.CONTROL, main="goal")
class Agent(Params):
    """Let the model reach a goal. A person approves its plan and each commit; what worked is replayed."""

    goal: Words
    secrets: list[Words] = Field(default_factory=list)
    """The names of secrets that it may put into credential fields. It never sees their text."""
