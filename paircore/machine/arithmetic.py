"""A number format joined to a multiplier, and the widths that follow from the two.

A stored number carries the multiplier's Montgomery factor.
"""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import ClassVar

from paircore.machine.isa import IO_WORD_BITS, MAX_GAIN
from paircore.machine.number_formats import Bounds, Constants, Fold, NumberFormat
from paircore.machine.profile import Profile


def signed_bits(magnitude: int) -> int:
    return magnitude.bit_length() + 1


def ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def scaled(bounds: Bounds, factor: int) -> Bounds:
    return tuple(bound * factor for bound in bounds)


@dataclass(frozen=True)
class Arithmetic(NumberFormat):
    """A multiplier derives from its format and from this class."""

    profile: Profile
    name: ClassVar[str]  # its files are rtl/<name>_mult/*.sv and model/<name>_*.c

    @property
    @abstractmethod
    def montgomery_factor(self) -> int:
        """R: x is stored as x * R, and the multiplier divides by it."""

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
    def parameters(self) -> Constants:
        """The multiplier's own constants, for the RTL and the model."""

    def wide_parameters(self) -> Constants:
        """Those that do not fit an int."""
        return {}

    def misfit(self) -> str | None:
        """Why it does not suit the curve."""
        return None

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
        return self.restored_bounds(loose, self.fold)

    def encode(self, x: int) -> tuple[int, ...]:
        """The stored form of a field element."""
        p = self.curve.p
        return self.split((x * self.montgomery_factor + p // 2) % p - p // 2)
