"""Fixed arguments: the lines of each Q, computed once and streamed in afterwards."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import Pairs, agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.curves import G2, Curve
from paircore.formats import PairsInput
from paircore.formats.lines import Lines, Table, digest, is_lines_file, lines_json
from paircore.formats.output import replacing
from paircore.formats.place import Place
from paircore.formats.text import MAX_BYTES
from paircore.jobs.stream import Stream
from paircore.jobs.task import Target
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.options import Option
from paircore.microcode.pairing.products import chunk_size
from paircore.microcode.programs.fixed_argument import (
    LINE_WORDS,
    fixed_argument_program,
    line_count,
)
from paircore.microcode.programs.pairings import PAIRINGS
from paircore.targets.choice import choose_target

_LINE_NUMBERS = 2 * LINE_WORDS


@dataclass(frozen=True)
class PrecomputeResult:
    points: int  # distinct ones
    lines: int  # for each
    cycles: int | None  # None on a CPU
    curve: str


def precompute(
    pairs: Pairs,
    out: str | Path,
    *,
    curve: str | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    kernel: str | None = None,
    validate: bool = True,
) -> PrecomputeResult:
    """Computes the optimal ate lines of each q in `pairs`, and writes them to `out`."""
    given = take_pairs(pairs, needs_p=False)
    chosen = agreed_curve(curve, [(given.curve, given.source)])
    chosen.require_degree_12("precompute")
    target = choose_target(chosen, on, profile, multiplier, kernel)
    if agreed_pairing(None, given, chosen) != PAIRINGS[0]:
        raise Place(given.source)["pairing"].refusal(f"lines are for {PAIRINGS[0]} only")
    if pairs is None:
        given = with_generators(given, chosen)
    place = Place(given.source)["pairs"]
    places: dict[G2 | None, Place] = {}
    for index, pair in enumerate(given.pairs):
        places.setdefault(pair.q, place[index]["q"])
    if len(places) > (most := _most_points(chosen)):
        raise place.refusal(f"{len(places)} distinct q, and a lines file has room for {most}")
    stream = Stream(target)
    for q, where in places.items():
        stream.g2(q, where)

    with replacing(out, "a lines file", is_lines_file) as file:
        options = [Option.NO_VALIDATE] * (not validate)
        answer = stream.run(stream.task(fixed_argument_program, "precompute", len(places), options))
        numbers = answer.numbers
        size = _LINE_NUMBERS * line_count(chosen)
        table = {q: tuple(numbers[i * size : (i + 1) * size]) for i, q in enumerate(places)}
        file.write(lines_json(table, chosen, validate))
    return PrecomputeResult(len(table), size // _LINE_NUMBERS, answer.cycles, chosen.name)


def _most_points(curve: Curve) -> int:
    """In a file that is small enough to be read back."""
    one: Table = {curve.g2: (0,) * (_LINE_NUMBERS * line_count(curve))}
    return MAX_BYTES // len(lines_json(one, curve, validated=False))


def stream_with_lines(
    target: Target, given: PairsInput, stored: Lines, *, each: bool, validate: bool
) -> Stream:
    """Chunk by chunk: the points P, then their lines in the order that the loop meets them."""
    curve, file, place = target.design.curve, Place(stored.source), Place(given.source)["pairs"]
    size = _LINE_NUMBERS * line_count(curve)
    whole = all(len(numbers) == size for numbers in stored.table.values())
    if not whole or stored.sha256 != digest(stored.table, curve, stored.validated):
        raise file.refusal(f"damaged, or not for this {curve.name}: its checksum does not match")
    if validate and not stored.validated:
        raise file.refusal("its points were not validated; precompute again, or use --no-validate")

    stream, total = Stream(target), len(given.pairs)
    chunk = 1 if each else chunk_size(target.design, 1)
    for start in range(0, total if each else max(total, 1), chunk):
        pairs = given.pairs[start : start + chunk]
        for index, pair in enumerate(pairs, start):
            if pair.q not in stored.table:
                raise place[index]["q"].refusal(f"{stored.source} has no lines for this point")
            stream.g1(pair.p, place[index]["p"])
            stream.flags([pair.q is None])
        numbers = [
            number
            for at in range(0, size, _LINE_NUMBERS)
            for pair in pairs
            for number in stored.table[pair.q][at : at + _LINE_NUMBERS]
        ]
        stream.numbers([*numbers, *[0] * _LINE_NUMBERS], file["points"])
    return stream
