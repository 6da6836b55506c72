"""How a number lies in a register, whatever multiplies it.

A number is a few signed coefficients. Sums and products come out *loose*, with wide ones, and the
format's normaliser restores them. Its converter turns them into a plain integer. Bounds are
magnitudes, one for each coefficient, and every datapath width is derived from them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from paircore.curves import Curve
from paircore.curves.seeds import nearest_power

Bounds = tuple[int, ...]
Constants = dict[str, int | tuple[int, ...]]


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
class NumberFormat(ABC):
    curve: Curve

    @property
    @abstractmethod
    def modulus_digits(self) -> tuple[int, ...]:
        """The modulus, a multiple of p, as coefficients."""

    @property
    @abstractmethod
    def stored_bounds(self) -> Bounds:
        """What every register satisfies."""

    @property
    @abstractmethod
    def limb_bits(self) -> int:
        """An incoming integer is read in slices of this width."""

    @abstractmethod
    def value(self, coefficients: tuple[int, ...]) -> int:
        """The integer that the converter makes of them."""

    @abstractmethod
    def split(self, value: int) -> tuple[int, ...]:
        """The smallest coefficients that have this value."""

    @abstractmethod
    def restored_bounds(self, loose: Bounds, fold: Fold) -> Bounds:
        """What the normaliser makes of a loose number."""

    def format_parameters(self) -> Constants:
        """The constants of its normaliser and converter, for the RTL and the model."""
        return {}

    @property
    def coefficients(self) -> int:
        return len(self.modulus_digits)


class IntegerFormat(NumberFormat):
    """One signed integer, for any prime."""

    @property
    def modulus_digits(self) -> tuple[int, ...]:
        return (self.curve.p,)

    @property
    def stored_bounds(self) -> Bounds:
        return (self.curve.p * 13 // 16,)

    @property
    def limb_bits(self) -> int:
        return self.curve.p.bit_length()

    def value(self, coefficients: tuple[int, ...]) -> int:
        return coefficients[0]

    def split(self, value: int) -> tuple[int, ...]:
        return (value,)

    def restored_bounds(self, loose: Bounds, fold: Fold) -> Bounds:
        return (fold.remainder_bound(loose[0], self.curve.p),)


class PolynomialFormat(NumberFormat):
    """A polynomial in the radix t = |seed| = 2^m + s, where a small s makes carries cheap."""

    @cached_property
    def polynomial(self) -> tuple[int, ...]:
        """The modulus in t, lowest coefficient first; the constant term is 1."""
        sign = -1 if self.curve.seed < 0 else 1
        return tuple(c * sign**i for i, c in enumerate(self.curve.family.modulus))

    @property
    def radix(self) -> int:
        return abs(self.curve.seed)

    @cached_property
    def radix_bits(self) -> int:
        """m"""
        return nearest_power(self.curve.seed)

    @property
    def radix_offset(self) -> int:
        """s"""
        return self.radix - (1 << self.radix_bits)

    @cached_property
    def modulus_digits(self) -> tuple[int, ...]:
        *low, second, top = self.polynomial
        return (*low, second + top * self.radix)

    @cached_property
    def stored_bounds(self) -> Bounds:
        low = (5 << self.radix_bits) // 8  # half the radix, and room for a carry
        return (low,) * (self.coefficients - 1) + (self.modulus_digits[-1] * 13 // 16,)

    @property
    def limb_bits(self) -> int:
        return self.radix_bits - 1

    def value(self, coefficients: tuple[int, ...]) -> int:
        return sum(coefficient * self.radix**i for i, coefficient in enumerate(coefficients))

    def split(self, value: int) -> tuple[int, ...]:
        low = []
        for _ in range(self.coefficients - 1):
            value, digit = divmod(value + self.radix // 2, self.radix)
            low.append(digit - self.radix // 2)
        return (*low, value)

    def restored_bounds(self, loose: Bounds, fold: Fold) -> Bounds:
        *low, top = loose
        quotient = max(fold.quotient(top), -fold.quotient(-top))
        carries = [(bound >> self.radix_bits) + 1 for bound in low]
        own = [
            (1 << self.radix_bits - 1) + abs(self.radix_offset) * carry + quotient * abs(digit)
            for carry, digit in zip(carries, self.modulus_digits, strict=False)
        ]
        own.append(fold.remainder_bound(top, self.modulus_digits[-1]))
        return tuple(bound + carry for bound, carry in zip(own, [0, *carries], strict=True))

    def format_parameters(self) -> Constants:
        return {"radix_bits": self.radix_bits, "radix_offset": self.radix_offset}
