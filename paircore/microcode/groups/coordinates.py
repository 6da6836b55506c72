"""The field of a group's coordinates, Fp for G1 and Fp2 for G2, with one number to a word."""

from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_odd,
    flag_if_zero,
    local,
    public,
    receive,
    require_zero,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.machine.isa import Fault
from paircore.microcode.groups import G1, Group
from paircore.microcode.groups.points import Affine


def degree(group: Group) -> int:
    """Over Fp."""
    return 1 if group is G1 else 2


def coordinates(words: Ref, group: Group) -> list[Value]:
    return [word.re() if group is G1 else word for word in words]


def norm(a: Value) -> Value:
    """In Fp, and zero or a square exactly when `a` is."""
    return a if a.real else (a * a.conjugate()).re()


def generator(group: Group) -> Affine:
    curve = the_curve()
    if group is G1:  # as one constant, since a core has room for few
        both = constant(curve.field(*curve.g1))
        return Affine(both.re(), both.im())
    return Affine(*(constant(curve.field(*lanes)) for lanes in curve.g2))


def has_order_two(group: Group) -> bool:
    """Whether some point of the group's curve has."""
    family = the_curve().family
    return (family.cofactor if group is G1 else family.twist_cofactor)(the_curve().seed) % 2 == 0


def received(group: Group) -> Value:
    return receive() if group is G1 else receive().with_upper(receive())


@subroutine
def receive_coordinate(word: Ref, *, group: Group) -> None:
    if group is G1:
        word[0] = receive()
        return
    upper = local("upper")
    for lane in (word, upper):
        receive_coordinate(lane, group=G1)
    word[0] = word[0].with_upper(upper[0])


@public
@subroutine
def require_nothing(number: Ref, *, fault: Fault) -> None:
    """That a number of Fp is zero. A test is long, so this one is shared."""
    require_zero(number[0].re(), fault)


@subroutine
def negate_if_odd(y: Ref, by: Ref, *, group: Group) -> None:
    """If the first coefficient of `by` that is not zero is odd, which is RFC 9380's sgn0."""
    first = by[0].re()
    if group is not G1:
        flag_if_zero(first)
        first = select(by[0].im(), first)
    flag_if_odd(first)
    y[0] = select(-y[0], y[0])
