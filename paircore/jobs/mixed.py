"""A product of pairings in which one Q is known ahead of time, as jobs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from paircore.formats.elements import GT, Element
from paircore.formats.place import Place
from paircore.jobs.session import Jobs
from paircore.jobs.stream import Stream
from paircore.microcode import groups
from paircore.microcode.programs.fixed_argument import (
    LINE_WORDS,
    fixed_argument_program,
    line_count,
)
from paircore.microcode.programs.mixed import MIXED_PRODUCT, mixed_program

Named = tuple[Element, Place]
"""An element, and what a refusal calls it."""

_LINE_NUMBERS = 2 * LINE_WORDS


def lines_of(jobs: Jobs, q: Element, place: Place, *, trusted: bool = False) -> list[int]:
    stream = Stream(jobs.target)
    stream.element(groups.G2, q, place)
    return jobs.run(stream, fixed_argument_program, "precompute", 1, trusted=trusted)


def mixed_product(
    jobs: Jobs,
    p: Named,
    lines: tuple[Sequence[int], Place],
    pairs: Sequence[tuple[Named, Named]],
    options: Iterable[int] = (),
) -> GT:
    """p paired with the finite point that `lines` belong to, times the pairing of each pair."""
    numbers, place = lines
    if len(numbers) != (size := _LINE_NUMBERS * line_count(jobs.curve)):
        raise place.refusal(f"{len(numbers)} numbers; lines on {jobs.curve.name} have {size}")
    stream = Stream(jobs.target)
    stream.element(groups.G1, *p)
    stream.flags([False])
    stream.numbers([*numbers, *[0] * _LINE_NUMBERS], place)
    for first, second in pairs:
        stream.element(groups.G1, *first)
        stream.element(groups.G2, *second)
    return tuple(jobs.run(stream, mixed_program, MIXED_PRODUCT, len(pairs), options))
