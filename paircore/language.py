"""What a user's microcode imports. Like the names in `paircore`, these stay compatible.

docs/microcode.md describes the language, and docs/tutorial.md shows it at work.
"""

from collections.abc import Sequence
from typing import Self

from paircore.compiler.trace import (
    Ref,
    barrier,
    constant,
    entry,
    flag_if_odd,
    flag_if_zero,
    invert,
    local,
    public,
    random,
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
from paircore.microcode.design import the_design
from paircore.microcode.field import gt as _gt
from paircore.microcode.field import tower as _tower
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups.computed import G1, G2
from paircore.microcode.guards import guarded
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import computed as _computed
from paircore.microcode.pairing import final_exponentiation as _power
from paircore.microcode.pairing import miller as _miller
from paircore.microcode.pairing import pair as _pair
from paircore.microcode.pairing.pair import PAIR_WORDS

__all__ = [
    "G1",
    "G2",
    "GT_WORDS",
    "PAIR_WORDS",
    "Fp12",
    "Ref",
    "Value",
    "barrier",
    "constant",
    "entry",
    "final_exponentiation",
    "flag_if_odd",
    "flag_if_zero",
    "gt_inverse",
    "gt_multiply",
    "gt_send",
    "invert",
    "local",
    "make_pair",
    "miller_loop",
    "public",
    "random",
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
    "when_validating",
]


class Fp12(_tower.Fp12):
    @classmethod
    def of(cls, words: Sequence[Value]) -> Self:
        the_curve().require_degree_12("Fp12")
        return super().of(words)


gt_inverse = guarded(_gt.gt_inverse, GT_WORDS, GT_WORDS)
gt_multiply = guarded(_gt.gt_multiply, GT_WORDS, GT_WORDS, GT_WORDS)
gt_send = guarded(_gt.gt_send)
final_exponentiation = guarded(_power.final_exponentiation, GT_WORDS)
receive_pair = guarded(_pair.receive_pair, PAIR_WORDS)
make_pair = guarded(_computed.make_pair, PAIR_WORDS, G1.words, G2.words)


def miller_loop(f: Ref, pairs: Ref) -> None:
    """The optimal ate loop. It overwrites `pairs`, and later `.each()` calls run over that many."""
    the_curve().require_degree_12("miller_loop")
    if (f.words, pairs.words) != (GT_WORDS, PAIR_WORDS):
        raise TypeError("miller_loop needs GT_WORDS for f, and PAIR_WORDS for each pair")
    take(pairs.items, fixed=True)
    if the_design().hardened:
        _pair.mask_pairs(pairs)
    _miller.optimal_ate(pairs, f)
