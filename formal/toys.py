"""Machines with a modulus of a few bits, whose whole multiplier a solver can search."""

from dataclasses import replace

from paircore.curves.families import Family
from paircore.machine import Machine, load_profile
from paircore.machine.arithmetic import Arithmetic
from paircore.machine.hmm import Hmm
from paircore.machine.montgomery import Montgomery
from paircore.machine.number_formats import Fold
from paircore.targets.choice import configure

_POLYNOMIAL = 1, 1, 1  # so a number has two coefficients


class _MultiplierAlone:
    """The other units need more bits than a toy has."""

    fold = Fold(0, 1, 1)
    limb_bits = 1
    sum_bounds = property(lambda self: self.stored_bounds)


class _ToyShifts(_MultiplierAlone, Hmm):
    divides_by_shifts = True


class _ToyBarrett(_MultiplierAlone, Hmm):
    divides_by_shifts = False


class _ToyMontgomery(_MultiplierAlone, Montgomery):
    pass


def shifts_toy(radix: int, profile: str, **changes: int) -> Machine:
    return _toy(_ToyShifts, _POLYNOMIAL, radix, profile, changes)


def barrett_toy(radix: int, profile: str, **changes: int) -> Machine:
    return _toy(_ToyBarrett, _POLYNOMIAL, radix, profile, changes)


def montgomery_toy(prime: int, profile: str, **changes: int) -> Machine:
    return _toy(_ToyMontgomery, (0, 1), prime, profile, changes)


def _toy(
    kind: type[Arithmetic], modulus: tuple[int, ...], seed: int, profile: str, changes: dict
) -> Machine:
    family = Family("toy", 12, modulus, 1, (), ())
    curve = replace(configure().curve, name=f"mod{family.p(seed)}", family=family, seed=seed)
    return Machine(kind(curve, replace(load_profile(profile), **changes)))
