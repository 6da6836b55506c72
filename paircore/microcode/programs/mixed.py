"""The `mixed` program: a product of pairings whose first Q is fixed, and whose others are not."""

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine, take
from paircore.microcode.design import Design
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.pairing import miller
from paircore.microcode.pairing.pair import PAIR_WORDS, receive_secret_pairs
from paircore.microcode.pairing.products import finish_product
from paircore.microcode.programs.fixed_argument import fixed_chunk
from paircore.microcode.programs.pairings import pairs_in_chunk

MIXED_PRODUCT = "mixed-product"


def mixed_program(design: Design) -> ir.Program:
    """The items are the ordinary pairs, which follow the fixed one and its lines."""
    chunk = pairs_in_chunk(design, MIXED_PRODUCT)

    @subroutine
    def ordinary_chunk(f: Ref) -> None:
        pairs = local("pairs", PAIR_WORDS, items=chunk)
        receive_secret_pairs(pairs)
        miller.optimal_ate(pairs, f)

    def product() -> None:
        total = local("total", GT_WORDS)
        take(1, fixed=True)
        fixed_chunk(total)
        finish_product(total, MIXED_PRODUCT, ordinary_chunk, chunk)

    return design.trace({MIXED_PRODUCT: product})
