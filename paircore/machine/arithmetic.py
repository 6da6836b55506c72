"""What both multipliers share: the form of a stored number, and the step that restores it.

A number is a few signed coefficients in some radix, times a Montgomery factor. Sums and
products come out *loose*, with wide coefficients; the normaliser folds a multiple of the
modulus out of the top one and carries between the others. Bounds are magnitudes, one for each
coefficient, and every datapath width is derived from them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count

from paircore.curves import Curve
from paircore.machine.isa import IO_WORD_BITS, MAX_GAIN
from paircore.machine.profile import Profile

Bounds = tuple[int, ...]


def signed_bits(magnitude: int) -> int:
    return magnitude.bit_length() + 1


def ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def scaled(bounds: Bounds, factor: int) -> Bounds:
    return tuple(bound * factor for bound in bounds)


@dataclass(frozen=True)
class Fold:
    """quotient = round((top >> drop) * reciprocal / 2^shift)."""

    drop: int
    reciprocal: int
    shift: int

    def quotient(self, top: int) -> int:
        return ((top >> self.drop) * self.reciprocal + (1 << self.shift - 1)) >> self.shift

    def remainder_bound(self, top: int, unit: int) -> int:
        """The most that is left of a top coefficient once quotient * unit is taken away."""
        ratio = Fraction(self.reciprocal * unit, 1 << self.drop + self.shift)
        return int(Fraction(unit, 2) + top * abs(ratio - 1) + ratio * (1 << self.drop)) + 1


@dataclass(frozen=True)
class Arithmetic(ABC):
    curve: Curve
    profile: Profile

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def modulus_digits(self) -> tuple[int, ...]:
        """The modulus, a multiple of p, as coefficients."""

    @property
    @abstractmethod
    def radix_bits(self) -> int:
        """m, in radix = 2^m + s."""

    @property
    @abstractmethod
    def radix_offset(self) -> int:
        """s, in radix = 2^m + s."""

    @property
    @abstractmethod
    def montgomery_factor(self) -> int:
        """R: x is stored as x * R, and the multiplier divides by it."""

    @property
    @abstractmethod
    def stored_bounds(self) -> Bounds:
        """What every register satisfies."""

    @property
    @abstractmethod
    def limb_bits(self) -> int:
        """An incoming integer is read in slices of this width."""

    @property
    @abstractmethod
    def interval(self) -> int:
        """Cycles between two Fp products."""

    @property
    @abstractmethod
    def latency(self) -> int:
        """Cycles from the start of an Fp product to its result."""

    @abstractmethod
    def product_bounds(self, x: Bounds, y: Bounds) -> Bounds:
        """The loose result of one Fp product."""

    @abstractmethod
    def parameters(self) -> dict[str, int | tuple[int, ...]]:
        """The multiplier's own constants, for the RTL and the model."""

    def wide_parameters(self) -> dict[str, int | tuple[int, ...]]:
        """Those that do not fit an int."""
        return {}

    @property
    def coefficients(self) -> int:
        return len(self.modulus_digits)

    @property
    def radix(self) -> int:
        return (1 << self.radix_bits) + self.radix_offset

    @property
    def coefficient_bits(self) -> int:
        return max(*map(signed_bits, self.stored_bounds), self.limb_bits + 1)

    @property
    def limbs(self) -> int:
        return ceiling(self.curve.p.bit_length(), self.limb_bits)

    @property
    def integer_words(self) -> int:
        """IO words in one Fp element: enough for any stored value as a signed integer."""
        return ceiling(signed_bits(self.value(self.modulus_digits)), IO_WORD_BITS)

    @property
    def x_bounds(self) -> Bounds:
        """The multiplier's first operand, at its largest: u^2 * a1 - a0."""
        return scaled(self.stored_bounds, 1 + abs(self.curve.beta))

    @property
    def y_bounds(self) -> Bounds:
        """The multiplier's second operand, at its largest: b0 + b1."""
        return scaled(self.stored_bounds, 2)

    @property
    def widest_product(self) -> int:
        """The largest number that the model's multiplier forms."""
        return max(self.x_bounds) * max(self.y_bounds)

    @cached_property
    def sum_bounds(self) -> Bounds:
        """The accumulator, at its largest."""
        return scaled(self.stored_bounds, MAX_GAIN)

    @cached_property
    def loose_bounds(self) -> Bounds:
        """The most that reaches the normaliser: two products, or a full accumulator."""
        products = scaled(self.product_bounds(self.x_bounds, self.y_bounds), 2)
        return tuple(map(max, products, self.sum_bounds))

    @cached_property
    def fold(self) -> Fold:
        """The coarsest quotient estimate that restores the top coefficient."""
        unit = self.modulus_digits[-1]
        drop = unit.bit_length() - 4
        room = self.stored_bounds[-1] - unit // 64  # the rest is for the carry from below
        folds = (Fold(drop, round(Fraction(1 << drop + k, unit)), k) for k in count(1))
        return next(f for f in folds if f.remainder_bound(self.loose_bounds[-1], unit) <= room)

    def normalised_bounds(self, loose: Bounds) -> Bounds:
        *low, top = loose
        quotient = max(self.fold.quotient(top), -self.fold.quotient(-top))
        carries = [(bound >> self.radix_bits) + 1 for bound in low]
        own = [
            (1 << self.radix_bits - 1) + abs(self.radix_offset) * carry + quotient * abs(digit)
            for carry, digit in zip(carries, self.modulus_digits, strict=False)
        ]
        own.append(self.fold.remainder_bound(top, self.modulus_digits[-1]))
        return tuple(bound + carry for bound, carry in zip(own, [0, *carries], strict=True))

    def value(self, coefficients: tuple[int, ...]) -> int:
        return sum(coefficient * self.radix**i for i, coefficient in enumerate(coefficients))

    def encode(self, x: int) -> tuple[int, ...]:
        """The stored form of a field element."""
        p = self.curve.p
        rest = (x * self.montgomery_factor + p // 2) % p - p // 2
        low = []
        for _ in range(self.coefficients - 1):
            rest, digit = divmod(rest + self.radix // 2, self.radix)
            low.append(digit - self.radix // 2)
        return (*low, rest)

    def decode(self, coefficients: tuple[int, ...]) -> int:
        p = self.curve.p
        return self.value(coefficients) * pow(self.montgomery_factor, -1, p) % p
