"""Values as JSON and back, with their types. A secret is stored as its name alone."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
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
_FLAT_ENCODER = json.JSONEncoder(default=_tagged, separators=(",", ":"), check_circular=False)
_DECODER = json.JSONDecoder(object_hook=_untagged)
dumps: Callable[[Any], str] = _ENCODER.encode
loads: Callable[[str], Any] = _DECODER.decode


def dumps_each(values: list[Any]) -> list[str]:
    """`dumps` of each value. To start the encoder costs as much as to encode a row, so it starts once."""
    mark = secrets.token_hex(8)
    parted = [mark] * (2 * len(values) - 1)
    parted[::2] = values
    return _FLAT_ENCODER.encode(parted)[1:-1].split(f',"{mark}",')
