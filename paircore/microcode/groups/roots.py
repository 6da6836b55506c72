"""Square roots in constant time, in the field of a group's coordinates.

The routines give the inverse of a root, since one power then serves a root and a division.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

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
from paircore.curves.maps import Sswu, map_for, root_in
from paircore.microcode.costs import PRODUCT
from paircore.microcode.design import Design, the_design
from paircore.microcode.groups import G1, Group
from paircore.microcode.groups.coordinates import coordinates, degree, norm
from paircore.microcode.groups.root_powers import MIXED_DIVISOR, root_powers, twos
from paircore.microcode.lockstep import rounds

_MOST_POWERS = 4  # as many as a signature needs: its own, its key's, and two for its hash
_WORDS_FOR_A_POWER = 16  # of storage: its table, and its share of what the callers hold


class Power(NamedTuple):
    """Asks for a power of a word. One in Fp leaves its base in the upper lane."""

    word: Ref
    is_public: bool  # then zero, which asks for nothing, may take less time
    in_fp2: bool = False


Rooting = Iterator[Power]
"""A computation that takes roots. `take_roots` runs it."""


def powers_at_once(design: Design) -> int:
    wanted = int(design.costs.latency / PRODUCT)
    return max(min(wanted, design.words // _WORDS_FOR_A_POWER, _MOST_POWERS), 1)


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
        return
    if _has_mixed_powers():
        _begin_one_power(state)
        yield Power(state.part(1), is_public, in_fp2=True)
        _end_one_power(state)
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


def _has_mixed_powers() -> bool:
    """One power in Fp2 has more products than two in Fp, but far less waiting.

    It does not pay beside the powers in Fp by which the map of SVDW chooses its x.
    """
    curve, is_pipelined = the_curve(), powers_at_once(the_design()) == _MOST_POWERS
    suits = curve.p % 8 == 3 and curve.beta == -1 and isinstance(map_for(curve, 2), Sswu)
    return is_pipelined and suits


def _small_power(base: Value, exponent: int) -> Value:
    if exponent < 2:
        return base if exponent else constant(1)
    half = _small_power(base.square(), exponent // 2)
    return half * base if exponent % 2 else half


def _raise(bases: Ref, powers: Sequence[Power]) -> None:
    """With p = 16 q + c, a mixed power gives a^((p - 3) / 4) as (a^4)^q a^((c - 3) / 4)."""
    powers = sorted(powers, key=lambda power: not power.in_fp2)
    mixed, is_public = powers[0].in_fp2, all(power.is_public for power in powers)
    assert sum(power.in_fp2 for power in powers) < bases.words or not mixed
    given = [x.word[0] if x.in_fp2 else _small_power(x.word[0].re(), 4**mixed) for x in powers]
    bases.store(given[at % len(given)] for at in range(bases.words))
    _unless_zero(root_powers, given * is_public)(bases, mixed=mixed)
    for result, (word, _, in_fp2) in zip(bases, powers, strict=False):
        base, root = word[0].re(), result.re()
        if mixed and (rest := the_curve().p % MIXED_DIVISOR // 4):
            root *= _small_power(base, rest)
        word[0] = result if in_fp2 else root.with_upper(base)
    for word, _, _ in powers if twos() > 1 or the_curve().beta != -1 else ():
        _unless_zero(_correct, [word[0].im()] if is_public else [])(word)


def _unless_zero(routine: Subroutine, numbers: Sequence[Value]) -> Subroutine:
    """Skips the routine if there are numbers, and all are zero."""
    if not numbers:
        return routine
    flag_if_zero(reduce(lambda a, b: norm(a.with_upper(b)), map(norm, numbers)))
    return routine.if_flag(is_set=False)


@subroutine
def _begin_one_power(state: Ref) -> None:
    """With p = 16 q + c, a^((p^2 - 9) / 16) is (a^p a^c)^q a^((c^2 - 9) / 16)."""
    state[1] = norm(state[0]) * _small_power(state[0], the_curve().p % MIXED_DIVISOR - 1)


@subroutine
def _end_one_power(state: Ref) -> None:
    """Tonelli and Shanks, on an error that is an eighth root of 1."""
    curve, (a, power) = the_curve(), state
    xi, i = curve.field(*curve.xi), curve.field(0, 1)
    of_xi = xi ** (curve.p**2 // MIXED_DIVISOR)
    eighth = xi * of_xi * of_xi
    w = power * _small_power(a, (curve.p % MIXED_DIVISOR) ** 2 // MIXED_DIVISOR)
    error = a * w.square()
    flag_if_zero(error.re() * error.im())  # or else a has no root, and xi a takes its place
    w, error = select(w, w * of_xi), select(error, error * eighth)
    flag_if_zero(error.im())
    w, error = select(w, w * eighth), select(error, error * (eighth * eighth))
    flag_if_zero(error - 1)
    state[0] = select(w, w * i)


@subroutine
def _fp_square(x: Ref) -> None:
    x[0] = x[0].re().square()


@subroutine
def _correct(word: Ref) -> None:
    """Tonelli and Shanks: the error a w^2 has order 2^k, and each step halves the bound on it."""
    p, beta, order = the_curve().p, the_curve().beta, twos()
    odd, w, state = p >> order, local("w"), local("state", 3)
    error, probe, unit = map(state.part, range(3))
    error[0] = probe[0] = word[0].im() * word[0].re().square()
    _fp_square.times(order - 1)(probe)
    flag_if_zero(probe[0] - 1)  # or else a has no root, and beta a takes its place
    w[0] = select(word[0], word[0].re() * pow(beta, odd // 2, p))
    if order > 1:
        unit[0] = constant(pow(beta, odd, p))
        error[0] = probe[0] = select(error[0], error[0].re() * unit[0].re())
    for squarings in reversed(range(order - 1)):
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
