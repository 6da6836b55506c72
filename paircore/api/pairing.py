"""Products and batches of pairings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import Pairs, agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.api.lines import stream_with_lines
from paircore.errors import InputError
from paircore.formats.lines import read_lines
from paircore.formats.place import Place
from paircore.jobs.stream import Stream
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.design import COORDINATES, Source
from paircore.microcode.options import Option
from paircore.microcode.programs.fixed_argument import FIXED_ARGUMENT, fixed_argument_program
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS, program_for
from paircore.microcode.programs.parallel import weil_program
from paircore.targets.choice import choose_target, require_choice
from paircore.targets.spread import require_cores, run_on_cluster

GT_POWERS = ("exact", "peer")


@dataclass(frozen=True)
class PairResult:
    gts: tuple[tuple[int, ...], ...]  # the product alone, or with `each` one for every pair
    cycles: int | None  # None on a CPU
    curve: str
    p: int
    pairing: str
    pairs: int
    subroutines: dict[str, int]  # the cycles spent in each, not counting those that it calls
    kernel: str | None  # a CPU's field arithmetic
    cores: int = 1

    @property
    def gt(self) -> tuple[int, ...]:
        """The one result; a batch has only `gts`."""
        (gt,) = self.gts
        return gt


def power_options(gt_power: str) -> list[Option]:
    require_choice("GT power", gt_power, GT_POWERS)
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
    kernel: str | None = None,
    coordinates: str = COORDINATES[0],
    squaring: str | None = None,
    validate: bool = True,
    waves: str | Path | None = None,
    cores: int = 1,
) -> PairResult:
    """The product of the pairings of `pairs`, or `each` of them, computed `on` a back end.

    `pairs` is a file's name, a parsed input file, a list of (p, q), or None for the generators.
    `lines` names a file from `precompute`. Several `cores` share each pairing of a product, and
    are dealt the pairings of a batch.
    """
    options = power_options(gt_power) + [Option.NO_VALIDATE] * (not validate)
    require_cores(cores)
    if lines is not None and cores > 1:
        raise InputError("stored lines stream into one core; leave out --lines or --cores")
    if lines is not None and coordinates == "affine":
        raise InputError("with --lines no point is doubled or added; leave out --coordinates")
    given = take_pairs(pairs)
    named = [(given.curve, given.source)]
    stored = None if lines is None else read_lines(lines)
    if stored:
        named.append((stored.curve, stored.source))
    chosen = agreed_curve(curve, named)
    target = choose_target(
        chosen,
        on,
        profile,
        multiplier,
        kernel,
        coordinates=coordinates,
        squaring=squaring,
        waves=waves,
    )
    pairing = agreed_pairing(pairing, given, chosen)
    if pairing == BETA_WEIL and coordinates == "affine":
        raise InputError(f"{BETA_WEIL} has only projective coordinates")
    if pairs is None:
        given = with_generators(given, chosen)

    if stored is None:
        stream = Stream(target)
        stream.pairs(given.pairs, Place(given.source)["pairs"])
    elif pairing == PAIRINGS[0]:
        stream = stream_with_lines(target, given, stored, each=each, validate=validate)
    else:
        raise InputError(f"precomputed lines are for the {PAIRINGS[0]} pairing, not {pairing}")
    if pairing == BETA_WEIL:
        source: Source = weil_program
    else:
        at_once = 1 if cores > 1 else len(given.pairs)
        source = fixed_argument_program if stored else program_for(target.design, at_once)
    entry = (FIXED_ARGUMENT if stored else pairing) + " each" * each
    task = stream.task(source, entry, len(given.pairs), options)
    answer = stream.run(task) if cores == 1 else run_on_cluster(target, cores, stream, task)
    numbers, size = answer.numbers, chosen.degree
    return PairResult(
        gts=tuple(tuple(numbers[i : i + size]) for i in range(0, len(numbers), size)),
        cycles=answer.cycles,
        curve=chosen.name,
        p=chosen.p,
        pairing=pairing,
        pairs=len(given.pairs),
        subroutines=answer.subroutines,
        kernel=target.kernel,
        cores=cores,
    )
