"""Square roots in constant time, in the field of a group's coordinates.

The routines give the inverse of a root, since one power then serves a root and a division. A power
is one long chain of products, so a pipelined multiplier runs several in the time of one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from paircore.compiler.fermat import WINDOW, windows_of
from paircore.compiler.trace import (
    Ref,
    Subroutine,
    constant,
    flag_if_zero,
    local,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves.fp2 import Fp2
from paircore.curves.maps import root_in
from paircore.machine.bits import ceiling
from paircore.microcode.costs import PRODUCT
from paircore.microcode.design import Design, the_design
from paircore.microcode.groups import G1, Group
from paircore.microcode.groups.coordinates import coordinates, degree, norm
from paircore.microcode.groups.elements import slots
from paircore.microcode.lockstep import rounds

_MOST_POWERS = 4  # as many as a signature needs: its own, its key's, and two for its hash


class Power(NamedTuple):
    """Asks for a power of a word's lower lane. The base is left in the upper."""

    word: Ref
    is_public: bool  # then zero, which asks for nothing, may take less time


Rooting = Iterator[Power]
"""A computation that takes roots. `take_roots` runs it."""


def powers_at_once(design: Design) -> int:
    return min(max(int(design.costs.latency / PRODUCT), 1), _MOST_POWERS)


def take_roots(*computations: Rooting) -> None:
    width = powers_at_once(the_design())
    bases = local("bases", width)
    for powers in rounds(*computations):
        for start in range(0, len(powers), width):
            _raise(bases, powers[start : start + width])


def non_square(group: Group) -> Fp2:
    curve = the_curve()
    return curve.field(curve.beta) if group is G1 else curve.field(*curve.xi)


def constant_root(square: Fp2, group: Group) -> Fp2:
    root = root_in(degree(group), square)
    assert root
    return root


def inverse_root(state: Ref, group: Group, *, is_public: bool = False) -> Rooting:
    """Replaces a by w, with a w^2 = 1, or failing that, a w^2 non_square = 1. Zero gives zero.

    That is the first of the state's `degree(group)` words.
    """
    if group is G1:
        yield Power(state, is_public)
        if _twos() > 1 or the_curve().beta != -1:
            _unless_zero(_correct, [state] * is_public)(state)
        return
    _take_norm(state)
    yield from inverse_root(state.part(1), G1, is_public=is_public)
    _take_trace(state)
    yield from inverse_root(state.part(1), G1, is_public=is_public)
    _divide_by_trace(state)


def flag_if_no_root(w: Value, a: Value, group: Group) -> None:
    """After `inverse_root`."""
    flag_if_zero(norm(a * w.square() * non_square(group) - 1))


def fp_root(word: Ref) -> Value:
    """What `inverse_root` left in Fp. It sets the flag if there was no root."""
    flag_if_no_root(word[0].re(), word[0].im(), G1)
    return word[0].re()


def _raise(bases: Ref, powers: Sequence[Power]) -> None:
    words = [power.word for power in powers]
    bases.store(words[at % len(words)][0] for at in range(bases.words))
    _unless_zero(_root_powers, words * all(power.is_public for power in powers))(bases)
    for at, word in enumerate(words):
        word[0] = bases[at]


def _unless_zero(routine: Subroutine, words: Sequence[Ref]) -> Subroutine:
    """Skips the routine if there are words, and all their lower lanes are zero."""
    if not words:
        return routine
    found = words[0][0]
    for word in words[1:]:
        flag_if_zero(found)
        found = select(word[0], found)
    flag_if_zero(found)
    return routine.if_flag(is_set=False)


def _twos() -> int:
    p = the_curve().p
    return ((p - 1) & (1 - p)).bit_length() - 1


def _packed(numbers: Sequence[Value]) -> list[Value]:
    """Two to a word, which costs nothing to undo: the multiplier reads either lane."""
    pairs = [a.with_upper(b) for a, b in zip(numbers[::2], numbers[1::2], strict=False)]
    return [*pairs, *numbers[2 * len(pairs) :]]


def _unpacked(entry: Ref, count: int) -> list[Value]:
    return [entry[at // 2].im() if at % 2 else entry[at // 2].re() for at in range(count)]


def _products(x: Ref, entry: Ref) -> list[Value]:
    return [a.re() * b for a, b in zip(x, _unpacked(entry, x.words), strict=True)]


@subroutine
def _square_each(x: Ref) -> None:
    x.store(word.re().square() for word in x)


@subroutine
def _multiply_each(x: Ref, entry: Ref) -> None:
    x.store(_products(x, entry))


@subroutine
def _next_odd_power(higher: Ref, lower: Ref, squares: Ref) -> None:
    higher.store(_packed(_products(squares, lower)))


@subroutine
def _root_powers(x: Ref) -> None:
    """By sliding windows, to half the odd part of p - 1."""
    first, *windows = windows_of(the_curve().p >> _twos() + 1)
    table = slots(local("odd_powers", ceiling(x.words, 2), items=1 << WINDOW - 1))
    table[0].store(_packed(coordinates(x, G1)))
    _square_each(x)
    for lower, higher in pairwise(table):
        _next_odd_power(higher, lower, x)
    x.store(_unpacked(table[int(first, 2) // 2], x.words))
    for window in windows:
        _square_each.times(len(window))(x)
        if digit := int(window, 2):
            _multiply_each(x, table[digit // 2])
    x.store(map(Value.with_upper, coordinates(x, G1), _unpacked(table[0], x.words)))


@subroutine
def _fp_square(x: Ref) -> None:
    x[0] = x[0].re().square()


@subroutine
def _correct(word: Ref) -> None:
    """Tonelli and Shanks: the error a w^2 has order 2^k, and each step halves the bound on it."""
    p, beta, twos = the_curve().p, the_curve().beta, _twos()
    odd, w, state = p >> twos, local("w"), local("state", 3)
    error, probe, unit = map(state.part, range(3))
    error[0] = probe[0] = word[0].im() * word[0].re().square()
    _fp_square.times(twos - 1)(probe)
    flag_if_zero(probe[0] - 1)  # or else a has no root, and beta a takes its place
    w[0] = select(word[0], word[0].re() * pow(beta, odd // 2, p))
    if twos > 1:
        unit[0] = constant(pow(beta, odd, p))
        error[0] = probe[0] = select(error[0], error[0].re() * unit[0].re())
    for squarings in reversed(range(twos - 1)):
        _fp_square.times(squarings)(probe)
        _halve_order(w, state)
    word[0] = w[0].re().with_upper(word[0].im())


@subroutine
def _halve_order(w: Ref, state: Ref) -> None:
    error, probe, unit = coordinates(state, G1)
    flag_if_zero(probe - 1)
    w[0] = select(w[0], w[0].re() * unit)
    error = select(error, error * unit.square())
    state.store([error, error, unit.square()])


@subroutine
def _take_norm(state: Ref) -> None:
    """Two powers in Fp: where m^2 is the norm of a, a root is (a + m) / sqrt(2 re(a + m))."""
    state[1] = norm(state[0])


@subroutine
def _take_trace(state: Ref) -> None:
    field, xi = the_curve().field, the_curve().field(*the_curve().xi)
    root = fp_root(state.part(1))
    chosen = select(state[0] * xi, state[0])
    adjustment = constant_root(field(field.beta) / (xi * xi.conjugate()), G1)
    over_m = select(root * adjustment, root)
    m = norm(chosen) * over_m
    flag_if_zero(chosen + m)
    total = select(chosen - m, chosen + m)
    state.store([total.conjugate() * over_m, 2 * total.re()])  # a root's inverse: conjugate over m


@subroutine
def _divide_by_trace(state: Ref) -> None:
    scaled = state[0] * fp_root(state.part(1))
    state[0] = select(scaled * the_curve().field(0, 1), scaled)
