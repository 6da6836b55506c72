"""The `groth16` program: e(-A, B) e(alpha, beta) e(C, delta) e(L, gamma) = 1.

L = IC[0] + the sum of input[i] * IC[i + 1]. The job's items are the public inputs. One that is
not below r is refused, whatever the options: x + r would pass wherever x does.
"""

from paircore.compiler import ir
from paircore.compiler.trace import Ref, invert, local, subroutine, take
from paircore.microcode.design import Design
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups import G1
from paircore.microcode.groups.bit_scalars import add_bit_multiples
from paircore.microcode.groups.elements import slots
from paircore.microcode.groups.g1 import receive_g1_element
from paircore.microcode.pairing import miller
from paircore.microcode.pairing.pair import PAIR_WORDS, receive_pair, receive_q
from paircore.microcode.pairing.products import chunk_size, finish

PAIRS = 4
BASE_WORDS = G1.words


def groth16_program(design: Design) -> ir.Program:
    @subroutine
    def combine_inputs(out: Ref) -> None:
        """Infinity comes out as (0, 0), since 0 inverts to 0."""
        total = local("total", G1.words)
        receive_g1_element(total)
        add_bit_multiples.while_items_remain()(total, chunk=chunk_size(design, BASE_WORDS))
        invert(total.part(1))
        x, y, inverse = G1.projective(total.load())
        out[0] = x.with_upper(y) * inverse

    @subroutine
    def four_pairs(f: Ref, combination: Ref) -> None:
        pairs = local("pairs", PAIR_WORDS, items=PAIRS)
        take(PAIRS - 1, fixed=True)
        receive_pair.each()(pairs)
        last = slots(pairs)[-1]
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
