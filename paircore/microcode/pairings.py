"""The program in the ROM: one entry point for each pairing, over any number of pairs."""

from __future__ import annotations

from functools import partial

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine, take, trace
from paircore.machine import Machine
from paircore.microcode import miller
from paircore.microcode.final_exponentiation import final_exponentiation
from paircore.microcode.gt import gt_frobenius, gt_multiply, gt_send
from paircore.microcode.pair import PAIR_WORDS, neutral_pair, receive_pair
from paircore.microcode.tower import GT_WORDS

PAIRINGS = ("optimal-ate", "ate", "r-ate")  # in the order of their entry points

_RESERVED_WORDS = 3 * GT_WORDS + 22  # three Fp12 values, and a Miller step's temporaries
_MAX_CHUNK = 64  # past this, sharing more squarings gains under 1%


def chunk_size(machine: Machine) -> int:
    """How many pairs share a Miller loop."""
    spare = machine.profile.registers - _RESERVED_WORDS
    return min(max(spare // PAIR_WORDS, 1), _MAX_CHUNK)


def pairing_program(machine: Machine) -> ir.Program:
    chunk = chunk_size(machine)

    def receive_chunk() -> Ref:
        pairs = local("pairs", PAIR_WORDS, items=chunk)
        neutral_pair(pairs)  # for a product of no pairs
        take(chunk)
        receive_pair.each()(pairs)
        return pairs

    @subroutine
    def r_ate_factors(f: Ref, g: Ref) -> None:
        miller.r_ate(receive_chunk(), f, g)

    @subroutine
    def miller_loop(f: Ref, *, pairing: str) -> None:
        if pairing == "r-ate":
            g = local("g", GT_WORDS)
            r_ate_factors(f, g)
            gt_frobenius(g, g, power=1)
            gt_multiply(f, f, g)
        else:
            (miller.ate if pairing == "ate" else miller.optimal_ate)(receive_chunk(), f)

    @subroutine
    def next_chunk(total: Ref, *, pairing: str) -> None:
        f = local("f", GT_WORDS)
        miller_loop(f, pairing=pairing)
        gt_multiply(total, total, f)

    def product(*, pairing: str) -> None:
        total = local("total", GT_WORDS)
        miller_loop(total, pairing=pairing)
        next_chunk.while_items_remain()(total, pairing=pairing)
        final_exponentiation(total)
        gt_send(total)

    return trace(machine.curve, {name: partial(product, pairing=name) for name in PAIRINGS})
