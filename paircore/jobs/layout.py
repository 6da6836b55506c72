"""The terms in which a job is declared. Packing, C headers and the manual all read them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from paircore.formats.place import Named, Place
from paircore.microcode.design import Source
from paircore.microcode.groups import Group

Row = Mapping[str, Named]
"""Values by the names of their fields."""


@dataclass(frozen=True)
class Field:
    """Some numbers, then some flags. A flag is one word."""

    name: str
    about: str
    numbers: int = 0
    flags: int = 0
    encode: Callable[[Any], Sequence[Any]] | None = tuple  # None sends zeros
    group: Group | None = None  # where the value is an element, or a table of them
    varies: bool = False  # then `flags` is the most that there can be
    shape: tuple[tuple[str, int], ...] = ()  # more figures that its encoder needs


@dataclass(frozen=True)
class Each:
    """These fields of the first item, then of the next, and so on."""

    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Interleaved:
    """A long value in `steps` slices: every item's first slice, then every item's second.

    If the field varies in size, its encoder gives a list of the slices.
    """

    field: Field  # one slice
    steps: int


@dataclass(frozen=True)
class Chunks:
    """These parts for `size` items at a time, since the job has room for no more."""

    size: int
    parts: tuple[Field | Each | Interleaved, ...]
    at_least: int = 0  # chunks, even in a job of no items


Part = Field | Each | Interleaved | Chunks


@dataclass(frozen=True)
class Layout:
    name: str
    about: str
    source: Source
    entry: str
    item: str | None  # what the job's items count
    inputs: tuple[Part, ...]
    output: Field | Each
    options: tuple[int, ...] = ()  # the bits that choose this job among those of its entry
    allows: tuple[int, ...] = ()  # the bits that the caller may add
    checked_together: int = 1  # points of one group that it may take in before it checks any

    @property
    def result(self) -> Field:
        return self.output if isinstance(self.output, Field) else self.output.fields[0]


class Piece(NamedTuple):
    """One field's stretch of a job's input."""

    field: Field
    value: Any
    place: Place
    numbers: Sequence[int]
    flags: Sequence[int]


def pieces(parts: Sequence[Part], once: Row, items: Sequence[Row]) -> Iterator[Piece]:
    """In the order in which the job takes them."""
    for part in parts:
        match part:
            case Field():
                yield _piece(part, once)
            case Each(fields):
                yield from (_piece(field, item) for item in items for field in fields)
            case Chunks(size, inner, at_least):
                for start in range(0, max(len(items), at_least), size):
                    yield from pieces(inner, once, items[start : start + size])
            case Interleaved(field, steps) if items:
                rows = zip(*(_slices(field, steps, item) for item in items), strict=True)
                mixed = [word for row in rows for part in row for word in part]
                halves = (mixed, ()) if field.numbers else ((), mixed)
                yield Piece(field, None, items[-1][field.name][1], *halves)


def _slices(field: Field, steps: int, row: Row) -> Sequence[Sequence[int]]:
    whole, size = _encoded(field, row), field.numbers + field.flags
    return whole if field.varies else [whole[at : at + size] for at in range(0, steps * size, size)]


def _encoded(field: Field, row: Row) -> Sequence[Any]:
    return field.encode(row[field.name][0]) if field.encode else [0] * field.numbers


def _piece(field: Field, row: Row) -> Piece:
    value, place = row[field.name] if field.encode else (None, Place(field.name))
    encoded = _encoded(field, row)
    return Piece(field, value, place, encoded[: field.numbers], encoded[field.numbers :])


def bits(options: Sequence[int]) -> int:
    return sum({1 << option for option in options})
