"""The `split` and `weil` programs: one pairing over the cores of a cluster.

Each core has an entry point. All receive every pair, and multiply their own pieces together. The
products then go up the cluster's tree, and core 0 finishes.
"""

from collections.abc import Callable, Sequence
from functools import partial

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine, take
from paircore.microcode.design import Design
from paircore.microcode.field.gt import gt_multiply, gt_one, send_words
from paircore.microcode.field.tower import gt_words
from paircore.microcode.groups.g1 import receive_word
from paircore.microcode.pairing.final_exponentiation import easy_part, hard_part
from paircore.microcode.pairing.pair import pair_words, receive_pair
from paircore.microcode.pairing.partition import partition
from paircore.microcode.pairing.pieces import Function, multiply_by_piece
from paircore.microcode.pairing.products import send_result
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS


def children(core: int, cores: int) -> int:
    """How many send their products to this core, in a binomial tree."""
    return (core & -core or cores).bit_length() - 1


@subroutine
def _absorb(total: Ref) -> None:
    other = local("other", total.words)
    for offset in range(other.words):
        receive_word(other.part(offset))
    gt_multiply(total, total, other)


@subroutine
def _pass_on(total: Ref) -> None:
    send_words(total)


def _program(
    design: Design, name: str, functions: Sequence[Function], finish: Callable[[Ref], None]
) -> ir.Program:
    shares = partition(design, functions)

    @subroutine
    def next_pair(total: Ref, *, core: int) -> None:
        pair = local("pair", pair_words())
        take(1)
        receive_pair(pair)
        for piece in shares[core]:
            multiply_by_piece(total, pair, piece=piece)

    def work(core: int, *, each: bool = False) -> None:
        total = local("total", gt_words())
        gt_one(total)
        (next_pair if each else next_pair.while_items_remain())(total, core=core)
        _absorb.times(children(core, len(shares)))(total)
        if core:
            _pass_on(total)
        else:
            if not shares[0][0].eased:
                easy_part(total)
            finish(total)
            send_result(total)

    @subroutine
    def next_pairing() -> None:
        work(0, each=True)

    entries = {f"{name} core {i}" if i else name: partial(work, i) for i in range(len(shares))}
    batch = {f"{name} each": lambda: next_pairing.while_items_remain()()}
    return design.trace(entries if design.cores > 1 else entries | batch, any_degree=True)


def split_program(design: Design) -> ir.Program:
    return _program(design, PAIRINGS[0], [Function("ate")], hard_part)


def weil_program(design: Design) -> ir.Program:
    functions = [Function(side, i) for i in range(design.curve.twist_degree) for side in "qr"]
    return _program(design, BETA_WEIL, functions, lambda _: None)
