"""Points as the standards encode them: x, y, then the flags `compressed`, `larger` and `infinity`.

They are public. A decoded point has x, y, and a z of 1. Infinity is the generator with a z of 0,
so that it passes every check, and is infinity to the Jacobian formulas.
"""

from paircore.compiler.trace import (
    Ref,
    barrier,
    constant,
    local,
    receive_flag,
    select,
    subroutine,
)
from paircore.compiler.values import Value
from paircore.microcode.design import the_design
from paircore.microcode.groups import G1, Points, jacobian
from paircore.microcode.groups.coordinates import (
    coordinates,
    degree,
    generator,
    negate_if_odd,
    norm,
    receive_coordinate,
    require_nothing,
)
from paircore.microcode.groups.elements import OFF_CURVE
from paircore.microcode.groups.roots import Rooting, inverse_root, take_roots
from paircore.microcode.self_checks import require_no_fault


def coded_words(group: Points) -> int:
    """A point's, and those in which its root is taken."""
    return jacobian.WORDS + degree(group)


def decoded(coded: Ref) -> Ref:
    return coded.part(0, jacobian.WORDS)


def _cubic(x: Value, group: Points) -> Value:
    return x.square() * x + constant(group.b())


@subroutine
def receive_coded(coded: Ref, *, group: Points) -> None:
    """For `decode`. Until then, z's upper lane holds the sign of the root, or 0 if none is due."""
    for offset in range(2):
        receive_coordinate(coded.part(offset), group=group)
    (x, y), zero, one = coordinates(coded.part(0, 2), group), constant(0), constant(1)
    receive_flag()
    y, square, sign = select(zero, y), select(_cubic(x, group), zero), select(one, zero)
    receive_flag()
    given = [x, y, one.with_upper(select(-sign, sign)), square]
    receive_flag()
    coded.part(0, 4).store(list(map(select, _infinity(group), given)))


def _infinity(group: Points) -> list[Value]:
    return [*generator(group), constant(0), constant(0)]


def set_infinity(coded: Ref, group: Points) -> None:
    """As if it had been received."""
    coded.part(0, 4).store(_infinity(group))


def decode(coded: Ref, group: Points) -> Rooting:
    """Refuses a point that is not on the curve."""
    root = coded.part(jacobian.WORDS, degree(group))
    yield from inverse_root(root, group, is_public=True)
    _settle(coded, group=group)


@subroutine
def _settle(coded: Ref, *, group: Points) -> None:
    root = coded.part(jacobian.WORDS)
    _smaller_y(root, coded.part(0), group)
    coded[1] = coded[1] + coordinates(root, group)[0] * coded[2].im()
    coded[2] = coded[2].re()
    require_on_curve(coded.part(0, 2), group)


def _smaller_y(root: Ref, x: Ref, group: Points) -> None:
    """From an inverse root. Twice a number is odd exactly if the number is above p / 2."""
    (w,), (across,), twice = coordinates(root, group), coordinates(x, group), local("twice")
    root[0] = y = w * _cubic(across, group)
    twice[0] = _twice(y, group)
    if not the_design().hardened:
        negate_if_odd(root, twice, group=group)
        return
    again, twice_again = local("again"), local("twice_again")  # the curve's equation holds for -y
    again[0], twice_again[0] = y, _twice(barrier(y), group)
    negate_if_odd(root, twice, group=group)
    negate_if_odd(again, twice_again, group=group)
    again[0] = again[0] - root[0]
    require_no_fault(again)


def _twice(y: Value, group: Points) -> Value:
    return 2 * (y if group is G1 else y.im().with_upper(y.re()))


def find_y(y: Ref, x: Ref, group: Points) -> None:
    """The smaller of the two, if x has a point."""
    root = local("root", degree(group))
    root[0] = _cubic(coordinates(x, group)[0], group)
    take_roots(inverse_root(root, group))
    _smaller_y(root.part(0), x, group)
    y[0] = root[0]


def require_on_curve(point: Ref, group: Points) -> None:
    (x, y), gap = coordinates(point, group), local("gap")
    gap[0] = norm(y.square() - _cubic(x, group))
    require_nothing(gap, fault=OFF_CURVE[group])
