"""Products of pairings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.api.configuration import configure
from paircore.api.pair_stream import PairStream
from paircore.backends.images import pairing_rom
from paircore.backends.simulate import numbers_of, simulate
from paircore.curves import curve_named
from paircore.errors import InputError
from paircore.formats import Pair, PairsInput, parse_pairs, read_pairs
from paircore.formats.place import Place, quote
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.pairings import PAIRINGS

Pairs = str | Path | Mapping[str, object] | Sequence[object] | None


@dataclass(frozen=True)
class PairResult:
    gt: tuple[int, ...]
    cycles: int
    curve: str
    pairing: str
    pairs: int
    subroutines: dict[str, int]  # the cycles spent in each, not counting those that it calls


def pair(
    pairs: Pairs = None,
    *,
    curve: str | None = None,
    pairing: str | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    validate: bool = True,
    waves: str | Path | None = None,
) -> PairResult:
    """The product of the pairings of `pairs`, computed on the core.

    `pairs` is a file's name, a parsed input file, a list of (p, q), or None for the generators.
    """
    given = _read(pairs)
    machine = configure(_curve_name(curve, given), profile)
    pairing = _pairing_name(pairing, given)
    points = given.pairs if pairs is not None else (Pair(machine.curve.g1, machine.curve.g2),)
    stream = PairStream(machine, points, Place(given.source)["pairs"])
    job = stream.job(PAIRINGS.index(pairing), validate=validate)
    rom = pairing_rom(machine)
    (outcome,) = simulate(rom, [job], on, None if waves is None else Path(waves))
    stream.raise_fault(outcome, job, lambda jobs: simulate(rom, jobs, on))
    return PairResult(
        gt=tuple(numbers_of(outcome.words, machine)),
        cycles=outcome.cycles,
        curve=machine.curve.name,
        pairing=pairing,
        pairs=len(points),
        subroutines=dict(outcome.cycles_by_routine(rom).most_common()),
    )


def _read(pairs: Pairs) -> PairsInput:
    if isinstance(pairs, str | Path):
        return read_pairs(pairs)
    if isinstance(pairs, Mapping):
        return parse_pairs(pairs, "input")
    return parse_pairs({"pairs": [] if pairs is None else pairs}, "input")


def _curve_name(chosen: str | None, given: PairsInput) -> str | None:
    if given.curve is None:
        return chosen
    place = Place(given.source)["curve"]
    try:
        named = curve_named(given.curve)
    except InputError as error:
        raise place.refusal(str(error)) from None
    if chosen is not None and curve_named(chosen) != named:
        raise place.refusal(f"{named.name}, but --curve is {curve_named(chosen).name}")
    return named.name


def _pairing_name(chosen: str | None, given: PairsInput) -> str:
    place = Place(given.source)["pairing"]
    if chosen and given.pairing and chosen != given.pairing:
        raise place.refusal(f"{quote(given.pairing)}, but --pairing is {quote(chosen)}")
    name = chosen or (PAIRINGS[0] if given.pairing is None else given.pairing)
    if name not in PAIRINGS:
        cause = f"unknown pairing {quote(name)}; choose from {', '.join(PAIRINGS)}"
        raise InputError(cause) if chosen else place.refusal(cause)
    return name
