"""Bytes from a user, each with what a refusal calls it."""

from typing import NamedTuple

from paircore.formats.pairs import MAX_PAIRS
from paircore.formats.place import Place, require_bytes


class Given(NamedTuple):
    data: bytes
    place: Place


def one(given: object, name: str) -> Given:
    return Given(require_bytes(given, Place(name)), Place(name))


def several(given: object, name: str, least: int = 1) -> list[Given]:
    """From a list, or from a lone element."""
    place, items = Place("", name), given if isinstance(given, list | tuple) else [given]
    require_count(len(items), place, least)
    places = [place] if len(items) == 1 else [place[i] for i in range(len(items))]
    return [Given(require_bytes(item, at), at) for item, at in zip(items, places, strict=True)]


def require_count(count: int, place: Place, least: int = 1) -> None:
    if not least <= count <= MAX_PAIRS:
        raise place.refusal(f"{count} given; expected {least} to {MAX_PAIRS}")
