"""The `pairing` program: every pairing that the curve has, as products and as batches."""

from __future__ import annotations

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine
from paircore.curves import BN, Curve
from paircore.microcode import miller
from paircore.microcode.design import Design
from paircore.microcode.gt import gt_frobenius, gt_multiply
from paircore.microcode.pair import PAIR_WORDS, neutral_pair, receive_pair
from paircore.microcode.products import chunk_size, entry_points
from paircore.microcode.tower import GT_WORDS

PAIRINGS = ("optimal-ate", "ate", "r-ate")  # in the order of their entry points


def pairings_on(curve: Curve) -> tuple[str, ...]:
    return PAIRINGS if curve.family == BN else PAIRINGS[:1]


def pairing_program(design: Design) -> ir.Program:
    chunk = chunk_size(design, PAIR_WORDS)

    def receive_chunk() -> Ref:
        pairs = local("pairs", PAIR_WORDS, items=chunk)
        neutral_pair(pairs)  # for a product of no pairs
        receive_pair.each()(pairs)
        return pairs

    @subroutine
    def optimal_ate_chunk(f: Ref) -> None:
        miller.optimal_ate(receive_chunk(), f)

    @subroutine
    def ate_chunk(f: Ref) -> None:
        miller.ate(receive_chunk(), f)

    @subroutine
    def r_ate_factors(f: Ref, g: Ref) -> None:
        miller.r_ate(receive_chunk(), f, g)

    @subroutine
    def r_ate_chunk(f: Ref) -> None:
        g = local("g", GT_WORDS)
        r_ate_factors(f, g)
        gt_frobenius(g, g, power=1)
        gt_multiply(f, f, g)

    loops = zip(
        pairings_on(design.curve), (optimal_ate_chunk, ate_chunk, r_ate_chunk), strict=False
    )
    entries = {k: v for name, loop in loops for k, v in entry_points(name, loop, chunk).items()}
    products_first = sorted(entries, key=lambda name: name not in PAIRINGS)
    return design.trace({name: entries[name] for name in products_first})
