"""Points of G1, each in the two lanes of one word: receiving and validating them."""

from __future__ import annotations

from paircore.compiler.trace import (
    Ref,
    constant,
    local,
    public,
    receive,
    receive_flag,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves import BLS12
from paircore.curves.lattices import cube_root
from paircore.machine.isa import Fault
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.options import Option
from paircore.microcode.points import Affine, Projective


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
    _validate_g1.when(Option.VALIDATE)(checked)


@subroutine
def _g1_double(t: Ref) -> None:
    curve = the_curve()
    t.store(load_projective(t).double(curve.field(curve.b))[0])


@subroutine
def _g1_add(t: Ref, p: Ref, *, negated: bool) -> None:
    point = unpacked(p[0])
    t.store(load_projective(t).add(-point if negated else point)[0])


@public
@subroutine
def _validate_g1(p: Ref) -> None:
    """On a BN curve every point is in G1. On BLS12, Scott's test by the endomorphism decides."""
    curve = the_curve()
    unpacked(p[0]).require_on_curve(curve.field(curve.b), Fault.NOT_ON_CURVE)
    if curve.family != BLS12:
        return
    t = local("t", 3)
    t.store([*unpacked(p[0]), constant(1)])
    for doublings, digit in runs(signed_digits(curve.seed**2)):
        _g1_double.times(doublings)(t)
        if digit:
            _g1_add(t, p, negated=digit < 0)
    x, y = unpacked(p[0])
    image = Affine(x * cube_root(curve), -y)
    load_projective(t).require_equal(image, Fault.NOT_IN_G1)
