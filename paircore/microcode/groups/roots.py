"""Square roots in constant time, in the field of a group's coordinates: Fp for G1, Fp2 for G2.

The routines give the inverse of a root, since one power then serves a root and a division.
"""

from paircore.compiler.fermat import WINDOW, fp_power
from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    local,
    receive,
    select,
    send,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves.fp2 import Fp2
from paircore.curves.maps import root_in
from paircore.microcode.groups import G1, Group


def degree(group: Group) -> int:
    """Of the coordinates' field over Fp."""
    return 1 if group is G1 else 2


def coordinates(words: Ref, group: Group) -> list[Value]:
    """One to a word."""
    return [word.re() if group is G1 else word for word in words]


@subroutine
def receive_coordinate(word: Ref, *, group: Group) -> None:
    word[0] = receive() if group is G1 else receive().with_upper(receive())


@subroutine
def send_coordinate(word: Ref, *, group: Group) -> None:
    for lane in (word[0].re(), word[0].im())[: degree(group)]:
        send(lane)


def norm(a: Value) -> Value:
    """In Fp, and zero or a square exactly when `a` is."""
    return a if a.real else (a * a.conjugate()).re()


def non_square(group: Group) -> Fp2:
    curve = the_curve()
    return curve.field(curve.beta) if group is G1 else curve.field(*curve.xi)


def constant_root(square: Fp2, group: Group) -> Fp2:
    root = root_in(degree(group), square)
    assert root
    return root


def inverse_root(w: Ref, a: Ref, group: Group) -> None:
    """Makes a w^2 = 1, or failing that, a w^2 non_square = 1. Zero gives zero. w is not a."""
    (_fp_inverse_root if group is G1 else _fp2_inverse_root)(w, a)


def flag_if_no_root(w: Ref, a: Ref, group: Group) -> None:
    """After `inverse_root`."""
    (root,), (square,) = coordinates(w, group), coordinates(a, group)
    flag_if_zero(norm(square * root.square() * non_square(group) - 1))


@subroutine
def _fp_square(x: Ref) -> None:
    x[0] = x[0].re().square()


@subroutine
def _fp_inverse_root(w: Ref, a: Ref) -> None:
    """Tonelli and Shanks: the error a w^2 has order 2^k, and each step halves the bound on it."""
    p, beta = the_curve().p, the_curve().beta
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    odd = (p - 1) >> twos
    fp_power(w, a, odd // 2, _fp_square, entries=1 << WINDOW - 1)
    state = local("state", 3)
    error, probe, unit = map(state.part, range(3))
    error[0] = probe[0] = a[0].re() * w[0].re().square()
    _fp_square.times(twos - 1)(probe)
    flag_if_zero(probe[0] - 1)  # or else a has no root, and beta a takes its place
    w[0] = select(w[0], w[0].re() * pow(beta, odd // 2, p))
    if twos > 1:
        unit[0] = constant(pow(beta, odd, p))
        error[0] = probe[0] = select(error[0], error[0].re() * unit[0].re())
    for squarings in reversed(range(twos - 1)):
        _fp_square.times(squarings)(probe)
        _halve_order(w, state)


@subroutine
def _halve_order(w: Ref, state: Ref) -> None:
    error, probe, unit = coordinates(state, G1)
    flag_if_zero(probe - 1)
    w[0] = select(w[0], w[0].re() * unit)
    error = select(error, error * unit.square())
    state.store([error, error, unit.square()])


@subroutine
def _fp2_inverse_root(w: Ref, a: Ref) -> None:
    """Two powers in Fp: where m^2 is the norm of a, a root is (a + m) / sqrt(2 re(a + m))."""
    field, xi = the_curve().field, the_curve().field(*the_curve().xi)
    square, root = local("square"), local("root")
    square[0] = norm(a[0])
    _fp_inverse_root(root, square)

    flag_if_no_root(root, square, G1)
    chosen = select(a[0] * xi, a[0])
    adjustment = constant_root(field(field.beta) / (xi * xi.conjugate()), G1)
    over_m = select(root[0].re() * adjustment, root[0].re())
    m = norm(chosen) * over_m
    flag_if_zero(chosen + m)
    total = select(chosen - m, chosen + m)
    w[0] = total.conjugate() * over_m  # a root's inverse is its conjugate over m
    square[0] = 2 * total.re()
    _fp_inverse_root(root, square)

    flag_if_no_root(root, square, G1)
    scaled = w[0] * root[0].re()
    w[0] = select(scaled * field(0, 1), scaled)
