"""What a user's microcode imports. Like the names in `paircore`, these stay compatible.

docs/microcode.md describes the language, and docs/tutorial.md shows it at work.
"""

from __future__ import annotations

from paircore.compiler.trace import (
    Ref,
    constant,
    entry,
    flag_if_zero,
    invert,
    local,
    public,
    receive,
    receive_flag,
    require_nonzero,
    require_zero,
    select,
    send,
    subroutine,
    take,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.microcode.field.gt import gt_inverse, gt_multiply, gt_send
from paircore.microcode.field.tower import GT_WORDS, Fp12
from paircore.microcode.pairing import miller as _miller
from paircore.microcode.pairing.final_exponentiation import final_exponentiation
from paircore.microcode.pairing.pair import PAIR_WORDS, receive_pair

__all__ = [
    "GT_WORDS",
    "PAIR_WORDS",
    "Fp12",
    "Ref",
    "Value",
    "constant",
    "entry",
    "final_exponentiation",
    "flag_if_zero",
    "gt_inverse",
    "gt_multiply",
    "gt_send",
    "invert",
    "local",
    "miller_loop",
    "public",
    "receive",
    "receive_flag",
    "receive_pair",
    "require_nonzero",
    "require_zero",
    "select",
    "send",
    "subroutine",
    "take",
    "the_curve",
]


def miller_loop(f: Ref, pairs: Ref) -> None:
    """The optimal ate loop over all of `pairs`, which it spoils, and leaves as the chunk."""
    if (f.words, pairs.words) != (GT_WORDS, PAIR_WORDS):
        raise TypeError("miller_loop needs GT_WORDS for f, and PAIR_WORDS for each pair")
    take(pairs.items, fixed=True)
    _miller.optimal_ate(pairs, f)
