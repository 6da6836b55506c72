"""Products and batches of pairings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import Pairs, agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.errors import InputError
from paircore.formats.lines import read_lines
from paircore.formats.place import Place
from paircore.jobs.pairings import (
    line_rows,
    lines_field,
    lines_layout,
    pair_rows,
    pairing_layout,
    power_options,
)
from paircore.jobs.session import Job, Session
from paircore.microcode.design import COORDINATES
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS, program_for
from paircore.targets.choice import Where, choose_target
from paircore.targets.cluster import require_cores
from paircore.targets.spread import Spread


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


def pair(
    pairs: Pairs = None,
    *,
    curve: str | None = None,
    pairing: str | None = None,
    gt_power: str = "exact",
    each: bool = False,
    lines: str | Path | None = None,
    coordinates: str = COORDINATES[0],
    squaring: str | None = None,
    validate: bool = True,
    waves: str | Path | None = None,
    cores: int = 1,
    **where: Unpack[Where],
) -> PairResult:
    """The product of the pairings of `pairs`, or `each` of them, computed `on` a back end.

    `pairs` is a file's name, a parsed input file, a list of (p, q), or None for the generators.
    `lines` names a file from `precompute`. Several `cores` share each pairing of a product, and
    are dealt the pairings of a batch.
    """
    options = power_options(gt_power)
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
    target = choose_target(chosen, coordinates=coordinates, squaring=squaring, waves=waves, **where)
    pairing = agreed_pairing(pairing, given, chosen)
    if pairing == BETA_WEIL and coordinates == "affine":
        raise InputError(f"{BETA_WEIL} has only projective coordinates")
    if pairing == BETA_WEIL and (options or squaring):
        option = "--gt-power" if options else "--squaring"
        raise InputError(f"{BETA_WEIL} has no final exponentiation for {option} to change")
    if pairs is None:
        given = with_generators(given, chosen)

    if stored is None:
        source = program_for(target.design, 1 if cores > 1 else len(given.pairs))
        layout = pairing_layout(target.design, pairing, each, source)
        rows = pair_rows(given.pairs, Place(given.source)["pairs"])
    elif pairing == PAIRINGS[0]:
        layout = lines_layout(target.design, each)
        stored.require_usable(chosen, lines_field(chosen).numbers, validate)
        rows = line_rows(given, stored.table, Place(stored.source)["points"])
    else:
        raise InputError(f"precomputed lines are for the {PAIRINGS[0]} pairing, not {pairing}")
    session = Session(Spread(target, cores), validate)
    gts = session.run(Job(layout, rows, options=options))
    return PairResult(
        gts=tuple(gts),
        cycles=session.cycles,
        curve=chosen.name,
        p=chosen.p,
        pairing=pairing,
        pairs=len(given.pairs),
        subroutines=dict(session.subroutines),
        kernel=target.kernel,
        cores=cores,
    )
