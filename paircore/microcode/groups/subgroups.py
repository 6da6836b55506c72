"""Clearing a point's cofactor, and checking that it has none, in constant time.

The incomplete sums are safe here. Each adds two multiples of the point that are neither equal nor
opposite modulo r, so it can fail only for a point with no part of order r. It then leaves Z = 0.
That is the right result of clearing such a point, and it makes a check refuse one.
"""

from paircore.compiler.trace import Ref, constant, local, the_curve
from paircore.curves import BN
from paircore.curves.lattices import cube_root
from paircore.microcode import groups
from paircore.microcode.groups import G1, G2, Group, jacobian
from paircore.microcode.groups.jacobian import CHAIN_WORDS, Chain, Multiplying


def _psi(out: Ref, point: Ref, power: int) -> None:
    """As in homogeneous coordinates. The power 0 copies a point of either group."""
    groups.image(out, point, group=G2, power=power)


def clear_cofactor(point: Ref, group: Group) -> Multiplying:
    """In place, on a Jacobian point."""
    is_bn = the_curve().family == BN
    if group is G1 and is_bn:
        return
    chain = Chain(local("clearing", CHAIN_WORDS), group)
    _psi(chain.base, point, 0)
    yield chain
    if group is G1:  # by 1 - z
        jacobian.negate(chain.total)
        jacobian.add_jacobian(point, chain.total, group=G1)
    elif is_bn:
        _clear_bn_twist(point, chain.total, chain.base)
    else:
        yield from _clear_bls12_twist(point, chain)


def _clear_bn_twist(point: Ref, multiple: Ref, term: Ref) -> None:
    """Fuentes-Castaneda, Knapp and Rodriguez-Henriquez: z + 3z psi + z psi^2 + psi^3."""
    _psi(point, point, 3)
    for power, times in enumerate((1, 3, 1)):
        _psi(term, multiple, power)
        jacobian.add_jacobian.times(times)(point, term, group=G2)


def _clear_bls12_twist(point: Ref, chain: Chain) -> Multiplying:
    """Budroni and Pintore: 2 psi^2 - 1 + psi (z - 1) + z (z - 1).

    The last two terms are equal on G2, so they must not be added to each other.
    """
    _psi(point, point, 2)
    jacobian.double(point, G2)
    jacobian.negate(chain.base)
    jacobian.add_jacobian(point, chain.base, group=G2)
    jacobian.add_jacobian(chain.base, chain.total, group=G2)
    _psi(chain.total, chain.base, 1)
    jacobian.add_jacobian(point, chain.total, group=G2)
    yield chain
    jacobian.add_jacobian(point, chain.total, group=G2)


def require_in_subgroup(point: Ref, group: Group) -> Multiplying:
    """For the x and y of a point of the curve, a word each. In G1 they are read at the start."""
    curve = the_curve()
    if group is G1 and curve.family == BN:  # the whole curve is the subgroup
        return
    chain = Chain(local("checking", CHAIN_WORDS), group)
    total, base, expected = chain.total, chain.base, chain.base.part(0, 2)
    base.store([point[0], point[1], constant(1)])
    if group is G1:  # [z^2]P = -phi(P)
        image = local("image")
        image[0] = (point[0].re() * cube_root(curve)).with_upper(-point[1].re())
        yield chain
        _psi(base, total, 0)
        yield chain
        expected.store([image[0].re(), image[0].im()])
    elif curve.family == BN:
        yield chain
        _close_bn_twist(total, base, point)
    else:  # [z]Q = psi(Q)
        yield chain
        _psi(base, base, 1)
    jacobian.require_member(total, expected, group=group)


def _close_bn_twist(total: Ref, term: Ref, point: Ref) -> None:
    """From [z]Q to the two sides of [6z + 2]Q + psi(Q) - psi^2(Q) = -psi^3(Q)."""
    _psi(term, total, 0)
    jacobian.double(total, G2)
    jacobian.add_jacobian(total, term, group=G2)
    term.store([point[0], point[1], constant(1)])
    jacobian.add_affine(total, term.part(0, 2), group=G2)
    jacobian.double(total, G2)
    _psi(term, term, 1)
    jacobian.add_affine(total, term.part(0, 2), group=G2)
    _psi(term, term, 1)
    jacobian.negate(term)
    jacobian.add_affine(total, term.part(0, 2), group=G2)
    _psi(term, term, 1)
