"""Points of G1, each in the two lanes of one word: receiving and validating them."""

from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    local,
    public,
    receive,
    receive_flag,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves import BN
from paircore.curves.lattices import cube_root, cube_root_relation
from paircore.machine.isa import Fault
from paircore.microcode.digits import signed_digits
from paircore.microcode.groups import G1
from paircore.microcode.groups.points import Affine, Projective
from paircore.microcode.options import when_validating


def unpacked(word: Value) -> Affine:
    return Affine(word.re(), word.im())


def load_projective(words: Ref) -> Projective:
    return Projective(*(word.re() for word in words.load()))


@subroutine
def receive_word(word: Ref) -> None:
    word[0] = receive().with_upper(receive())


@subroutine
def receive_g1(p: Ref) -> None:
    """x, y, then a flag for infinity, which is kept as (0, 0).

    The generator is validated in infinity's place, so that every input takes the same time.
    """
    curve, checked = the_curve(), local("checked", 1)
    receive_word(p)
    receive_flag()
    checked[0] = select(constant(curve.field(*curve.g1)), p[0])
    p[0] = select(constant(0), p[0])
    when_validating(_validate_g1)(checked)


@subroutine
def receive_g1_element(x: Ref) -> None:
    """As `receive_g1`, into the form that `G1` works on. No point of odd order has y = 0."""
    receive_g1(x.part(0))
    flag_if_zero(x[0].im())
    x.store(map(select, G1.identity(), [*G1.pack(unpacked(x[0])), constant(1)]))


@subroutine
def g1_double(t: Ref) -> None:
    curve = the_curve()
    t.store(load_projective(t).double(curve.field(curve.b))[0])


@subroutine
def _g1_add(t: Ref, p: Ref, *, negated: bool) -> None:
    point = unpacked(p[0])
    t.store(load_projective(t).add(-point if negated else point)[0])


def combine(t: Ref, p: Ref, a: int, b: int) -> None:
    """t = [a]P + [b]phi(P), for factors that are too short to meet an exception on G1."""
    bases = [p]
    if b:
        x, y = unpacked(p[0])
        bases.append(local("image", 1))
        bases[1][0] = (x * cube_root(the_curve())).with_upper(y)
    rows = [[d if n > 0 else -d for d in signed_digits(abs(n))] for n in (a, b)]
    digits = [
        (len(row) - at, which, digit)
        for which, row in enumerate(rows)
        for at, digit in enumerate(row, start=1)
        if digit
    ]
    (place, which, digit), *later = sorted(digits, reverse=True)
    first = unpacked(bases[which][0])
    t.store([*(-first if digit < 0 else first), constant(1)])
    for next_place, which, digit in later:
        g1_double.times(place - next_place)(t)
        _g1_add(t, bases[which], negated=digit < 0)
        place = next_place
    g1_double.times(place)(t)


@public
@subroutine
def _validate_g1(p: Ref) -> None:
    """On a BN curve every point is in G1. On the others, a test by the endomorphism decides."""
    curve = the_curve()
    unpacked(p[0]).require_on_curve(curve.field(curve.b), Fault.NOT_ON_CURVE)
    if curve.family == BN:
        return
    t, (a, b) = local("t", 3), cube_root_relation(curve)
    combine(t, p, a, b - 1)
    x, y = unpacked(p[0])
    image = Affine(x * cube_root(curve), -y)
    load_projective(t).require_equal(image, Fault.NOT_IN_G1)
