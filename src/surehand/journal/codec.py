"""Values as JSON and back, with their types. A secret is stored as its name alone."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from surehand.core.row import Cells
from surehand.core.secret import Secret
from surehand.core.values import BadCell

_TAG = "$surehand"


@dataclass(frozen=True)
class SecretName:
    """A stored secret, to be looked up again."""

    name: str


# In order: a datetime is a date too.
_TYPES: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "decimal": (Decimal, str, Decimal),
    "bad": (BadCell, lambda cell: cell.reason, BadCell),
    "secret": (Secret | SecretName, lambda secret: secret.name, SecretName),
    "cells": (Cells, dict, Cells),
}


def _tagged(value: object) -> Any:
    for tag, (kind, pack, _) in _TYPES.items():
        if isinstance(value, kind):
            return {_TAG: [tag, pack(value)]}
    return str(value)


def _untagged(data: dict[str, Any]) -> Any:
    match data.get(_TAG):
        case [str(tag), packed] if tag in _TYPES:
            return _TYPES[tag][2](packed)
    return data


_ENCODER = json.JSONEncoder(default=_tagged, separators=(",", ":"))
_DECODER = json.JSONDecoder(object_hook=_untagged)
dumps: Callable[[Any], str] = _ENCODER.encode
loads: Callable[[str], Any] = _DECODER.decode
