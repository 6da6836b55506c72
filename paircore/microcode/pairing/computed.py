"""A pair from two computed points, in the state in which `receive_pair` leaves one."""

from paircore.compiler.trace import Ref, local, subroutine
from paircore.microcode.groups.computed import G1, G2
from paircore.microcode.options import when_validating
from paircore.microcode.pairing.pair import Pair, settle_q


@subroutine
def make_pair(pair: Ref, p: Ref, q: Ref) -> None:
    """Q's subgroup is left to the Miller loop, which checks it almost for nothing."""
    p, q, xy = p.part(0, G1.words), q.part(0, G2.words), local("xy", 2)
    when_validating(G1.require_in_subgroup)(p)
    G1.to_affine(xy, p)
    pair[0] = xy[0].re().with_upper(xy[1].re())
    G2.to_affine(Pair(pair).coordinates(0, 2), q)
    G2.flag_if_infinity(q)
    settle_q(pair)
