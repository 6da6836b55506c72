"""Frozen dataclasses as plain JSON, read back by their type hints and by nothing else.

A record is a list: its class's name, then the fields that take part in its equality, unless their
metadata says that they are not stored.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from enum import Enum, EnumType
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from paircore.compiler import ir
from paircore.formats.place import Place, describe

_STORED_NAMES: dict[type, str] = {ir.Location: "Place"}


def encode(value: Any) -> object:
    if is_dataclass(value):
        kind: type = type(value)
        return [_name(kind), *(encode(getattr(value, name)) for name in _hints(kind))]
    if isinstance(value, tuple):
        return list(map(encode, value))
    return value.name if isinstance(value, Enum) else value


def decode(hint: Any, data: object, place: Place) -> Any:
    """`hint` is made of records, tuples, unions, enums, integers, booleans and text."""
    for kind in get_args(hint) if isinstance(hint, UnionType) else (hint,):
        if kind in (int, bool, NoneType) and type(data) is kind:
            return data
        if kind is str and isinstance(data, str) and data.isprintable():
            return data
        if isinstance(kind, EnumType) and isinstance(data, str) and data in kind.__members__:
            return kind.__members__[data]
        if get_origin(kind) is tuple and isinstance(data, list):
            parts = get_args(kind)
            return _each(parts[:1] * len(data) if parts[-1] is ... else parts, data, place)
        is_record = isinstance(kind, type) and is_dataclass(kind)
        if is_record and isinstance(data, list) and data[:1] == [_name(kind)]:
            return kind(*_each(tuple(_hints(kind).values()), data[1:], place))
    raise place.refusal(f"{describe(data)} is out of place")


def _name(kind: type) -> str:
    return _STORED_NAMES.get(kind, kind.__name__)


def _each(hints: tuple[Any, ...], data: list[object], place: Place) -> tuple[Any, ...]:
    if len(hints) != len(data):
        raise place.refusal(f"{describe(data)}; expected {len(hints)}")
    return tuple(decode(hint, part, place) for hint, part in zip(hints, data, strict=True))


@cache
def _hints(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    stored = (each for each in fields(kind) if each.compare and each.metadata.get("stored", True))
    return {each.name: hints[each.name] for each in stored}
