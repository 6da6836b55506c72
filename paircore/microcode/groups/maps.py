"""RFC 9380's maps from a number to a point, in constant time.

x stays a fraction, in two words, until the power that gives y also divides it out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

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
from paircore.microcode.groups.coordinates import (
    coordinates,
    degree,
    has_order_two,
    negate_if_odd,
    norm,
    receive_coordinate,
)
from paircore.microcode.groups.points import Affine, Projective
from paircore.microcode.groups.roots import (
    Rooting,
    constant_root,
    flag_if_no_root,
    fp_root,
    inverse_root,
    non_square,
)


def map_words(group: Points) -> int:
    return 3 + degree(group)


@dataclass(frozen=True)
class _State:
    """The words of one map."""

    words: Ref

    @property
    def u(self) -> Ref:
        return self.words.part(0)

    @property
    def point(self) -> Ref:
        """x as a fraction, and in the end x and y."""
        return self.words.part(1, 2)

    @property
    def root(self) -> Ref:
        return self.words.part(3, self.words.words - 3)


def receive_and_map(words: Ref, group: Points) -> Rooting:
    """Maps the next number to the curve that `apply_isogeny` starts from."""
    state = _State(words)
    receive_coordinate(state.u, group=group)
    if isinstance(_constants(group), Sswu):
        _sswu_candidate(words, group=group)
    else:
        _third_candidate(words, group=group)
        for _ in range(2):
            _try_candidate(words, group=group)
            yield from inverse_root(state.root.part(0), G1)
            _prefer_candidate(words, group=group)
    _begin_lift(words, group=group)
    yield from inverse_root(state.root, group)
    _end_lift(words, group=group)
    y = state.point.part(1)
    for sign in (y, state.u):
        negate_if_odd(y, sign, group=group)


@subroutine
def apply_isogeny(out: Ref, words: Ref, *, group: Points) -> None:
    """To the group's own curve. A point of the kernel goes to infinity with no special case."""
    constants, (x, y) = _constants(group), coordinates(_State(words).point, group)
    if isinstance(constants, Svdw):
        out.store(group.pack(Projective(x, y, constant(1))))
        return
    top, top_slope = _monic(constants.numerator, x)
    kernel, kernel_slope = _monic(constants.kernel, x)
    scaled = constants.scale * kernel
    y = y * (top_slope * kernel - 2 * (top * kernel_slope))
    out.store(group.pack(Projective(top * scaled, y, scaled.square() * scaled)))


def _constants(group: Points) -> Sswu | Svdw:
    return map_for(the_curve(), degree(group))


def _monic(coefficients: Sequence[Fp2], x: Value) -> tuple[Value, Value]:
    """A polynomial and its derivative, by Horner's rule."""
    value, slope = x + constant(coefficients[-1]), None
    for coefficient in reversed(coefficients[:-1]):
        slope = value + (x if slope is None else slope * x)
        value = value * x + constant(coefficient)
    return value, constant(1) if slope is None else slope


@subroutine
def _sswu_candidate(words: Ref, *, group: Points) -> None:
    state, constants = _State(words), _constants(group)
    assert isinstance(constants, Sswu)
    (u,) = coordinates(state.u, group)
    ratio = u.square() * constants.z  # of the second candidate for x to the first
    total = ratio.square() + ratio
    flag_if_zero(norm(total))
    below = select(constant(constants.z), -total) * constants.a
    state.point.store([(total + 1) * constants.b, below])


@subroutine
def _svdw_candidates(both: Ref, number: Ref, *, group: Points) -> None:
    """The second and the third, as fractions. The first is the second for -u."""
    constants, (u,) = _constants(group), coordinates(number, group)
    assert isinstance(constants, Svdw)
    scaled, zero, one = u.square() * constants.c1, constant(0), constant(1)
    plus, minus = 1 + scaled, 1 - scaled
    flag_if_zero(norm(plus * minus))  # the RFC's inverse of zero is zero
    offset, below = select(zero, u * constants.c3), select(one, plus)
    second = [below * constants.c2 + offset, below]
    offset, below = select(zero, plus.square() * constants.c4), select(one, minus.square())
    both.store([*second, below * constants.z + offset, below])


def _candidates(state: _State, group: Points) -> tuple[Ref, Ref]:
    """They are made anew each time, since the powers between need the registers."""
    both = local("both", 4)
    _svdw_candidates(both, state.u, group=group)
    return both.part(0, 2), both.part(2, 2)


@subroutine
def _third_candidate(words: Ref, *, group: Points) -> None:
    state = _State(words)
    state.point.store(_candidates(state, group)[1])


@subroutine
def _try_candidate(words: Ref, *, group: Points) -> None:
    state = _State(words)
    above, below = coordinates(_candidates(state, group)[0], group)
    state.root[0] = norm(_cubic(above, below, group) * below)


@subroutine
def _prefer_candidate(words: Ref, *, group: Points) -> None:
    """Takes the second candidate if some point has it, and turns u round for the first."""
    state = _State(words)
    candidate, _ = _candidates(state, group)
    fp_root(state.root)
    state.point.store(list(map(select, state.point.load(), candidate.load())))
    state.u[0] = -state.u[0]


def _cubic(above: Value, below: Value, group: Points) -> Value:
    """x^3 + a x + b, times the cube of x's denominator."""
    constants = _constants(group)
    if isinstance(constants, Svdw):
        return above.square() * above + below.square() * (below * group.b())
    return above.square() * above + below.square() * (above * constants.a + below * constants.b)


def _divisor(cubic: Value, below: Value, group: Points) -> Value:
    """At a point of order two the cubic is zero, and x must still be divided."""
    if not has_order_two(group):
        return cubic
    flag_if_zero(norm(cubic))
    return select(below, cubic)


@subroutine
def _begin_lift(words: Ref, *, group: Points) -> None:
    state = _State(words)
    above, below = coordinates(state.point, group)
    state.root[0] = _divisor(_cubic(above, below, group), below, group) * below


@subroutine
def _end_lift(words: Ref, *, group: Points) -> None:
    """If SSWU's first x has no point, y^2 is `non_square` times too much, and gives the other."""
    state, constants = _State(words), _constants(group)
    u, above, below, w = coordinates(words.part(0, 4), group)
    cubic = _cubic(above, below, group)
    divisor = _divisor(cubic, below, group)
    if isinstance(constants, Svdw):
        over_below = divisor * w.square()
        state.point.store([above * over_below, cubic * w * over_below])
        return
    flag_if_no_root(w, divisor * below, group)
    scaled = select(w * non_square(group), w)
    over_below = divisor * w * scaled
    first = Affine(above * over_below, cubic * scaled * over_below)
    ratio = u.square() * constants.z
    turn = ratio * u * constant_root(constants.z / non_square(group), group)
    state.point.store([select(first.x * ratio, first.x), select(first.y * turn, first.y)])
