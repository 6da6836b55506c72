"""The `groth16` program: e(-A, B) e(alpha, beta) e(C, delta) e(L, gamma) = 1.

L = IC[0] + the sum of input[i] * IC[i + 1]. The job's items are the public inputs.
"""

from __future__ import annotations

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    invert,
    local,
    receive_flag,
    select,
    subroutine,
    take,
    the_curve,
)
from paircore.microcode.design import Design
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups.g1 import load_projective, receive_g1, unpacked
from paircore.microcode.groups.points import Projective
from paircore.microcode.pairing import miller
from paircore.microcode.pairing.pair import PAIR_WORDS, receive_pair, receive_q
from paircore.microcode.pairing.products import chunk_size, finish

PAIRS = 4
BASE_WORDS = 2  # (x, y), and z


def _base(words: Ref) -> Projective:
    x, y = unpacked(words[0])
    return Projective(x, y, words[1].re())


def _accumulate(total: Ref, point: Projective) -> None:
    curve = the_curve()
    total.store(load_projective(total).complete_add(point, curve.field(curve.b)))


@subroutine
def _receive_base(base: Ref) -> None:
    """Infinity arrives as (0, 0), and no point of odd order has y = 0."""
    receive_g1(base.part(0))
    flag_if_zero(base[0].im())
    base.store(
        [select(constant(the_curve().field(0, 1)), base[0]), select(constant(0), constant(1))]
    )


@subroutine
def _add_points(total: Ref, other: Ref) -> None:
    _accumulate(total, load_projective(other))


@subroutine
def _add_if_bit(base: Ref, total: Ref) -> None:
    receive_flag()
    x, y = unpacked(select(base[0], constant(the_curve().field(0, 1))))
    _accumulate(total, Projective(x, y, select(base[1].re(), constant(0))))


@subroutine
def _next_bit(bases: Ref, total: Ref) -> None:
    _add_points(total, total)
    _add_if_bit.each()(bases, total)


def groth16_program(design: Design) -> ir.Program:
    chunk = chunk_size(design, BASE_WORDS)

    @subroutine
    def add_inputs(total: Ref) -> None:
        """A chunk's points, then its scalars a bit at a time, sharing the doublings (Straus)."""
        bases, partial = local("bases", BASE_WORDS, items=chunk), local("partial", 3)
        take(chunk)
        _receive_base.each()(bases)
        partial.store(map(constant, (0, 1, 0)))
        _next_bit.times(design.curve.r.bit_length())(bases, partial)
        _add_points(total, partial)

    @subroutine
    def combine_inputs(out: Ref) -> None:
        """Infinity comes out as (0, 0), since 0 inverts to 0."""
        first, total = local("first", BASE_WORDS), local("total", 3)
        _receive_base(first)
        total.store(_base(first))
        add_inputs.while_items_remain()(total)
        invert(total.part(2))
        out[0] = total[0].re().with_upper(total[1].re()) * total[2].re()

    @subroutine
    def four_pairs(f: Ref, combination: Ref) -> None:
        pairs = local("pairs", PAIR_WORDS, items=PAIRS)
        take(PAIRS - 1, fixed=True)
        receive_pair.each()(pairs)
        last = pairs.part((PAIRS - 1) * PAIR_WORDS, PAIR_WORDS)
        pairs[0] = pairs[0].conjugate()  # -A
        last[0] = combination[0]
        receive_q(last)
        take(PAIRS, fixed=True)
        miller.optimal_ate(pairs, f)

    def verify() -> None:
        f, combination = local("f", GT_WORDS), local("combination", 1)
        combine_inputs(combination)
        four_pairs(f, combination)
        finish(f)

    return design.trace({"groth16": verify})
