"""Machines with a modulus of a few bits, whose whole multiplier a solver can search."""

from dataclasses import replace

from paircore.curves.families import Family
from paircore.machine import Machine, load_profile
from paircore.machine.arithmetic import Arithmetic
from paircore.machine.hmm import Hmm
from paircore.machine.montgomery import Montgomery
from paircore.machine.number_formats import Fold
from paircore.targets.choice import configure


class _MultiplierAlone:
    """The other units need more bits than a toy has."""

    fold = Fold(0, 1, 1)
    limb_bits = 1
    sum_bounds = property(lambda self: self.stored_bounds)


class _ToyHmm(_MultiplierAlone, Hmm):
    pass


class _ToyMontgomery(_MultiplierAlone, Montgomery):
    pass


def hmm_toy(radix: int, profile: str, **changes: int) -> Machine:
    """Two coefficients, modulo 1 + t + t^2."""
    return _toy(_ToyHmm, (1, 1, 1), radix, profile, changes)


def montgomery_toy(prime: int, profile: str, **changes: int) -> Machine:
    return _toy(_ToyMontgomery, (0, 1), prime, profile, changes)


def _toy(
    kind: type[Arithmetic], modulus: tuple[int, ...], seed: int, profile: str, changes: dict
) -> Machine:
    family = Family("toy", 12, modulus, 1, (), ())
    curve = replace(configure().curve, name=f"mod{family.p(seed)}", family=family, seed=seed)
    return Machine(kind(curve, replace(load_profile(profile), **changes)))
