"""What a flow can ask about the screen."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from surehand.core.model import Model, Text, Words
from surehand.core.target import PicturePath, Target
from surehand.core.values import as_text


class ValueIs(Model):
    of: Target
    is_: Text = Field(alias="is")


class LooksLike(Model):
    image: PicturePath
    """The stored picture."""
    of: Target | None = None
    """The control; by default, the whole window."""
    tolerance: float = Field(0, ge=0, lt=1)
    """The share of its pixels that may differ visibly."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return {"image": given} if isinstance(given, str) else given


class Condition(Model):
    """A string is visible text, matched in part. In a map, every key must hold."""

    text: Words | None = None
    """This text is visible, as a part of any text."""
    url: Words | None = None
    """The address, or a window's title, contains this; `*` stands for anything."""
    visible: Target | None = None
    """This target is on the screen."""
    gone: Target | None = None
    """This target is not on the screen."""
    enabled: Target | None = None
    """This control can be used."""
    value: ValueIs | None = None
    """The field `of` holds the value `is`."""
    idle: bool | None = None
    """Nothing is loading."""
    screen: Words | None = None
    """The condition of this name under `screens:` holds."""
    looks_like: LooksLike | None = None
    """The control `of` looks like the picture `image`. If it does not, a difference image is written."""
    any: list["Condition"] | None = Field(None, min_length=1)
    """One of these holds."""
    all: list["Condition"] | None = Field(None, min_length=1)
    """Each of these holds."""
    not_: "Condition | None" = Field(None, alias="not")
    """This does not hold."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if isinstance(given, list):
            return {"all": given}
        return given if isinstance(given, dict | Condition) else {"text": as_text(given)}

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.model_fields_set or len(self.parts()) < len(self.model_fields_set):
            raise ValueError("it is empty")
        return self

    def parts(self) -> list[tuple[str, Any]]:
        """Each key that is set, with its argument."""
        return [(key.rstrip("_"), value) for key, value in self if value is not None]

    def __str__(self) -> str:
        return " and ".join(_PHRASES.get(key, lambda value: str(value))(value) for key, value in self.parts())


_PHRASES: dict[str, Any] = {
    "text": 'the text "{}"'.format,
    "url": 'an address with "{}"'.format,
    "visible": "{} to be visible".format,
    "gone": "{} to be gone".format,
    "enabled": "{} to be enabled".format,
    "value": lambda value: f'{value.of} to hold "{value.is_}"',
    "idle": lambda idle: "loading to end" if idle else "loading to start",
    "screen": 'the screen "{}"'.format,
    "looks_like": lambda like: f"{like.of or 'the window'} to look like {Path(like.image).name}",
    "any": lambda options: " or ".join(map(str, options)),
    "all": lambda options: " and ".join(map(str, options)),
    "not": "the opposite of {}".format,
}
