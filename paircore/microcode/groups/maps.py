"""RFC 9380's maps from a number to a point, up to the sign of y.

x stays a fraction, in two words, until the power that gives y also divides it out.
"""

from collections.abc import Sequence

from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    local,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves.fp2 import Fp2
from paircore.curves.maps import Sswu, Svdw, map_for
from paircore.microcode.groups import G1, Points
from paircore.microcode.groups.points import Affine, Projective
from paircore.microcode.groups.roots import (
    constant_root,
    coordinates,
    degree,
    flag_if_no_root,
    inverse_root,
    non_square,
    norm,
)


def map_to_curve(point: Ref, u: Ref, group: Points) -> None:
    """x and y, a word each, on the curve that `isogeny` starts from."""
    constants = map_for(the_curve(), degree(group))
    if isinstance(constants, Sswu):
        _sswu(point, u, group, constants)
    else:
        _svdw(point, u, group, constants)


def off_map(point: Ref, group: Points) -> Value:
    """Zero just on the curve that `map_to_curve` leads to."""
    constants, (x, y) = map_for(the_curve(), degree(group)), coordinates(point, group)
    if isinstance(constants, Svdw):
        return y.square() - x.square() * x - constant(group.b())
    return y.square() - (x.square() + constant(constants.a)) * x - constant(constants.b)


def isogeny(point: Affine, group: Points) -> Projective:
    """To the group's own curve. A point of the kernel goes to infinity with no special case."""
    constants = map_for(the_curve(), degree(group))
    if isinstance(constants, Svdw):
        return Projective(point.x, point.y, constant(1))
    top, top_slope = _monic(constants.numerator, point.x)
    kernel, kernel_slope = _monic(constants.kernel, point.x)
    scaled = constants.scale * kernel
    y = point.y * (top_slope * kernel - 2 * (top * kernel_slope))
    return Projective(top * scaled, y, scaled.square() * scaled)


def _monic(coefficients: Sequence[Fp2], x: Value) -> tuple[Value, Value]:
    """A polynomial and its derivative, by Horner's rule."""
    value, slope = x + constant(coefficients[-1]), constant(1)
    for coefficient in reversed(coefficients[:-1]):
        value, slope = value * x + constant(coefficient), slope * x + value
    return value, slope


def _sswu(point: Ref, u: Ref, group: Points, constants: Sswu) -> None:
    z, a, b = constants.z, constants.a, constants.b
    (number,) = coordinates(u, group)
    ratio = number.square() * z  # of the second candidate for x to the first
    total = ratio.square() + ratio
    flag_if_zero(norm(total))
    point.store([(total + 1) * b, select(constant(z), -total) * a])
    x, y = _lift(point, group, a, b)
    (number,) = coordinates(u, group)
    ratio = number.square() * z
    other_y = y * (ratio * number * constant_root(z / non_square(group), group))
    point.store([select(x * ratio, x), select(other_y, y)])


def _svdw(point: Ref, u: Ref, group: Points, constants: Svdw) -> None:
    first, second = local("first", 2), local("second", 2)
    (number,), zero, one = coordinates(u, group), constant(0), constant(1)
    scaled = number.square() * constants.c1
    plus, minus = 1 + scaled, 1 - scaled
    flag_if_zero(norm(plus * minus))  # the RFC's inverse of zero is zero
    offset, below = select(zero, number * constants.c3), select(one, plus)
    first.store([below * constants.c2 - offset, below])
    second.store([below * constants.c2 + offset, below])
    offset, below = select(zero, plus.square() * constants.c4), select(one, minus.square())
    point.store([below * constants.z + offset, below])
    _prefer_x(point, second, group=group)
    _prefer_x(point, first, group=group)
    point.store(_lift(point, group, the_curve().field(0), group.b()))


def _cubic(x: Ref, group: Points, a: Fp2, b: Fp2) -> tuple[Value, Value]:
    """x^3 + a x + b times the cube of x's denominator, and that denominator."""
    above, below = coordinates(x, group)
    return above.square() * above + below.square() * (above * a + below * b), below


@subroutine
def _prefer_x(x: Ref, candidate: Ref, *, group: Points) -> None:
    """Takes the candidate if some point has it."""
    square, root = local("square"), local("root")
    cubic, below = _cubic(candidate, group, the_curve().field(0), group.b())
    square[0] = norm(cubic * below)
    inverse_root(root, square, G1)
    flag_if_no_root(root, square, G1)
    x.store(list(map(select, x.load(), candidate.load())))


def _lift(x: Ref, group: Points, a: Fp2, b: Fp2) -> Affine:
    """The point at x. If there is none, the flag is set and y^2 is `non_square` times too much."""
    square, root, kept = local("square"), local("root"), local("kept", 2)
    cubic, below = _cubic(x, group, a, b)
    flag_if_zero(norm(cubic))  # at a point of order two, which must still be divided
    factor = select(below, cubic)
    kept.store([cubic, factor])
    square[0] = factor * below
    inverse_root(root, square, group)

    flag_if_no_root(root, square, group)
    (w,), (cubic, factor), (above, _) = (coordinates(each, group) for each in (root, kept, x))
    scaled = select(w * non_square(group), w)
    over_below = factor * w * scaled
    return Affine(above * over_below, cubic * scaled * over_below)
