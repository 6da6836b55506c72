"""Two points times one random weight, which a batch of signatures gives each of its equations.

The weight is 2^32 + a + b lambda, where lambda is a cube root of 1 modulo r, and a and b have 32
bits. Those are distinct and not zero modulo r, wherever r is above 2^68. A partial sum never meets
the point that is added to it, since they differ modulo 2, so the incomplete formulas are safe.
"""

from functools import cache

from paircore.compiler.trace import Ref, local, public, receive_flag, subroutine, the_curve
from paircore.curves import Curve
from paircore.curves.groups import multiple
from paircore.curves.lattices import cube_root, cube_root_lattice
from paircore.microcode.groups import G1, Group, jacobian
from paircore.microcode.groups.coordinates import coordinates
from paircore.microcode.groups.jacobian import CHAIN_WORDS, Chain

WEIGHT_BITS = 64
_WORDS = CHAIN_WORDS + 2  # with the base's image


@cache
def _twist_shares_root(curve: Curve) -> bool:
    """Whether lambda multiplies x by the same root of unity in G2 as in G1, or by its square."""
    x, y = map(curve.twist_number, curve.g2)
    return multiple((x, y), cube_root_lattice(curve).eigenvalue) == (x * cube_root(curve), y)


def _chains(first: Ref, second: Ref, group: Group) -> list[Chain]:
    return [Chain(first.part(0, CHAIN_WORDS), G1), Chain(second.part(0, CHAIN_WORDS), group)]


@subroutine
def _add_both(first: Ref, second: Ref, *, group: Group, offset: int) -> None:
    for words, chain in zip((first, second), _chains(first, second, group), strict=True):
        jacobian.add_affine(chain.total, words.part(offset, 2), group=chain.group)


@public
@subroutine
def _next_bits(first: Ref, second: Ref, *, group: Group) -> None:
    jacobian.double_totals(_chains(first, second, group))
    for offset in (jacobian.WORDS, CHAIN_WORDS):
        receive_flag()
        _add_both.if_flag()(first, second, group=group, offset=offset)


@subroutine
def weigh(of_g1: Ref, other: Ref, *, group: Group) -> None:
    """Receives a weight's flags, and multiplies a Jacobian point of G1, and one of `group`."""
    curve, both = the_curve(), (local("first", _WORDS), local("second", _WORDS))
    chains = _chains(*both, group)
    for point, words, chain in zip((of_g1, other), both, chains, strict=True):
        x, y, _ = coordinates(point, chain.group)
        turned = x * cube_root(curve)
        if chain.group is not G1 and not _twist_shares_root(curve):
            turned = -x - turned
        words.part(CHAIN_WORDS, 2).store([turned, y])
        chain.base.store(point)
        chain.begin()
    _next_bits.times(WEIGHT_BITS // 2)(*both, group=group)
    for point, chain in zip((of_g1, other), chains, strict=True):
        chain.end()
        point.store(chain.total)
