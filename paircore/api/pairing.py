"""Products and batches of pairings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import Pairs, agreed_pairing, machine_for, take_pairs, with_generators
from paircore.api.lines import stream_with_lines
from paircore.api.stream import Stream
from paircore.backends.images import program_rom
from paircore.backends.simulate import numbers_of
from paircore.errors import InputError
from paircore.formats.lines import read_lines
from paircore.formats.place import Place, quote
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.options import Option
from paircore.microcode.pairings import PAIRINGS
from paircore.microcode.tower import GT_WORDS

GT_POWERS = ("exact", "peer")
_GT_NUMBERS = 2 * GT_WORDS


@dataclass(frozen=True)
class PairResult:
    gts: tuple[tuple[int, ...], ...]  # the product alone, or with `each` one for every pair
    cycles: int
    curve: str
    p: int
    pairing: str
    pairs: int
    subroutines: dict[str, int]  # the cycles spent in each, not counting those that it calls

    @property
    def gt(self) -> tuple[int, ...]:
        """The one result; a batch has only `gts`."""
        (gt,) = self.gts
        return gt


def power_options(gt_power: str) -> list[Option]:
    if gt_power not in GT_POWERS:
        raise InputError(f"unknown GT power {quote(gt_power)}; choose from {', '.join(GT_POWERS)}")
    return [Option.PEER_POWER] * (gt_power == "peer")


def pair(
    pairs: Pairs = None,
    *,
    curve: str | None = None,
    pairing: str | None = None,
    gt_power: str = "exact",
    each: bool = False,
    lines: str | Path | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    validate: bool = True,
    waves: str | Path | None = None,
) -> PairResult:
    """The product of the pairings of `pairs`, or `each` of them, computed on the core.

    `pairs` is a file's name, a parsed input file, a list of (p, q), or None for the generators.
    `lines` names a file from `precompute`.
    """
    options = power_options(gt_power) + [Option.VALIDATE] * validate
    given = take_pairs(pairs)
    named = [(given.curve, given.source)]
    stored = None if lines is None else read_lines(lines)
    if stored:
        named.append((stored.curve, stored.source))
    machine = machine_for(curve, profile, multiplier, named)
    pairing = agreed_pairing(pairing, given, machine.curve)
    if pairs is None:
        given = with_generators(given, machine.curve)

    if stored is None:
        stream = Stream(machine)
        stream.pairs(given.pairs, Place(given.source)["pairs"])
    elif pairing == PAIRINGS[0]:
        stream = stream_with_lines(machine, given, stored, each=each, validate=validate)
    else:
        raise InputError(f"precomputed lines are for the {PAIRINGS[0]} pairing, not {pairing}")
    rom = program_rom(machine, "lines" if stored else "pairing")
    entry = f"{pairing} each" if each else pairing
    outcome = stream.run(rom, entry, len(given.pairs), options, on, waves)
    numbers = numbers_of(outcome.words, machine)
    return PairResult(
        gts=tuple(tuple(numbers[i : i + _GT_NUMBERS]) for i in range(0, len(numbers), _GT_NUMBERS)),
        cycles=outcome.cycles,
        curve=machine.curve.name,
        p=machine.curve.p,
        pairing=pairing,
        pairs=len(given.pairs),
        subroutines=dict(outcome.cycles_by_routine(rom).most_common()),
    )
