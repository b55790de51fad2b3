"""Values as JSON and back, with their types. A secret is stored as its name alone."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import Any

import orjson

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


@cache
def _packing(given: type) -> tuple[str, Callable[[Any], Any]] | None:
    return next(((tag, pack) for tag, (kind, pack, _) in _TYPES.items() if issubclass(given, kind)), None)


def _tagged(value: object) -> Any:
    packing = _packing(type(value))  # type: ignore[arg-type]
    return {_TAG: [packing[0], packing[1](value)]} if packing else str(value)


def _untagged(data: dict[str, Any]) -> Any:
    match data.get(_TAG):
        case [str(tag), packed] if tag in _TYPES:
            return _TYPES[tag][2](packed)
    return data


_ENCODER = json.JSONEncoder(default=_tagged, separators=(",", ":"))
_DECODER = json.JSONDecoder(object_hook=_untagged)
dumps: Callable[[Any], str] = _ENCODER.encode
loads: Callable[[str], Any] = _DECODER.decode


def dumps_each(values: list[Any]) -> list[str]:
    """`dumps` of each value, three times as fast, for the rows of a large sheet."""
    ours = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS
    try:
        return [orjson.dumps(value, _tagged, ours).decode() for value in values]
    except orjson.JSONEncodeError:
        # It takes neither integers beyond 64 bits nor half an emoji.
        return list(map(dumps, values))
