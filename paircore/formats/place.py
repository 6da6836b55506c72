"""Names the part of an input that a refusal is about, in one safe line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from paircore.errors import InputError

_QUOTE_LENGTH = 40
_LONG_NUMBER = re.compile(r"[0-9a-f][0-9a-f\s,_:]{7,}", re.IGNORECASE)
_is_secret = ContextVar("is_secret", default=False)


@dataclass(frozen=True)
class Place:
    """`Place("in.json")["pairs"][2]` stands for `in.json: pairs[2]`."""

    source: str
    path: str = ""

    def __getitem__(self, step: str | int) -> Place:
        path = f"{self.path}[{step}]" if isinstance(step, int) else f"{self.path}.{step}"
        return Place(self.source, path.removeprefix("."))

    def refusal(self, cause: str) -> InputError:
        return InputError(": ".join(filter(None, (self.source, self.path, cause))))


Named = tuple[Any, Place]
"""A value, and what a refusal calls it."""


@contextmanager
def reading_secrets() -> Iterator[None]:
    """Meanwhile `quote` leaves out long numbers, since messages end up in logs."""
    token = _is_secret.set(True)
    try:
        yield
    finally:
        _is_secret.reset(token)


def quote(text: str) -> str:
    """The user's text, clipped, and with everything but printable ASCII escaped."""
    if _is_secret.get():
        text = _LONG_NUMBER.sub("...", text)
    return ascii(text[:_QUOTE_LENGTH]) + ("..." if len(text) > _QUOTE_LENGTH else "")


def quote_from(text: str, start: int) -> str:
    """From a stray character on. A secret in another alphabet, such as base64, stays hidden."""
    return quote(text[start] if _is_secret.get() else text[start:])


def require_choice(what: str, given: str, choices: Collection[str]) -> None:
    if given not in choices:
        raise InputError(f"unknown {what} {quote(given)}; choose from {', '.join(choices)}")


def require_bytes(given: object, place: Place) -> bytes:
    """Text is refused, since it could mean its letters or hex."""
    if not isinstance(given, bytes | bytearray | memoryview):
        raise place.refusal(f"{describe(given)}; expected bytes")
    return bytes(given)


def require_list(value: object, place: Place, shape: str, *sizes: int) -> Sequence[object]:
    """Of one of the `sizes`, if any is given. From Python, a list may be a tuple."""
    if not isinstance(value, list | tuple) or (sizes and len(value) not in sizes):
        raise place.refusal(f"{describe(value)}; expected {shape}")
    return value


def describe(value: object) -> str:
    """What a value is, in JSON's words."""
    match value:
        case None:
            return "null"
        case bool():
            return "a boolean"
        case int():
            return "an integer"
        case float():
            return "a float"
        case str():
            return f"the text {quote(value)}"
        case list() | tuple():
            return f"a list of {len(value)}"
        case Mapping():
            return "an object"
    return f"a value of type {type(value).__name__}"
