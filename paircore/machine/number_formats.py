"""How a number lies in a register, whatever multiplies it.

A number is a few signed coefficients. Sums and products come out *loose*, with wide ones, and the
format's normaliser restores them. Its converter turns them into a plain integer. Bounds are
magnitudes, one for each coefficient, and every datapath width is derived from them.
"""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property

from paircore.curves import Curve
from paircore.curves.seeds import nearest_power
from paircore.machine.bits import Bounds, signed_bits

Constants = dict[str, int | tuple[int, ...]]

_LEAD_BITS = 5  # of the unit, that an estimate reads
_MAX_SHIFT = 30  # a reciprocal is an int in the RTL and in the model


@dataclass(frozen=True)
class Fold:
    """quotient = round((top >> drop) * reciprocal / 2^shift)."""

    drop: int
    reciprocal: int
    shift: int

    @staticmethod
    def coarsest(top: int, unit: int, room: int) -> "Fold":
        """The cheapest that leaves at most `room`. If none does, the finest."""
        drop = max(unit.bit_length() - _LEAD_BITS, 0)
        shifts = range(1, _MAX_SHIFT + 1)
        folds = [Fold(drop, round(Fraction(1 << drop + k, unit)), k) for k in shifts]
        return next((f for f in folds if f.remainder_bound(top, unit) <= room), folds[-1])

    def quotient_bound(self, top: int) -> int:
        return max(self.quotient(top), -self.quotient(-top))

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
    def loose_bounds(self) -> Bounds:
        """The most that reaches the normaliser, which depends on the units."""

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
    def normalised_bounds(self, loose: Bounds) -> Bounds:
        """What the normaliser makes of a loose number."""

    def format_parameters(self) -> Constants:
        """The constants of its normaliser and converter, for the RTL and the model."""
        return {}

    def wide_parameters(self) -> Constants:
        """Its own constants and its multiplier's that do not fit an int."""
        return {}

    @cached_property
    def fold(self) -> Fold:
        """Estimates how often the modulus goes into the top coefficient."""
        unit = self.modulus_digits[-1]
        room = self.stored_bounds[-1] - unit // 64  # the rest is for the carry from below
        return Fold.coarsest(self.loose_bounds[-1], unit, room)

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

    def normalised_bounds(self, loose: Bounds) -> Bounds:
        return (self.fold.remainder_bound(loose[0], self.curve.p),)


class PolynomialFormat(NumberFormat):
    """A polynomial in the radix t = |seed|, with balanced coefficients."""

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
        """m, in t = 2^m + s."""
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
        """Half a unit, and room for the error of an estimate. That gives way to save a bit."""
        units = (self.radix,) * (self.coefficients - 1) + self.modulus_digits[-1:]
        return tuple(min(5 * u // 8, (1 << (19 * u // 32).bit_length()) - 1) for u in units)

    @property
    def limb_bits(self) -> int:
        return (self.stored_bounds[0] + 1).bit_length() - 1

    def value(self, coefficients: tuple[int, ...]) -> int:
        return sum(coefficient * self.radix**i for i, coefficient in enumerate(coefficients))

    def split(self, value: int) -> tuple[int, ...]:
        low = []
        for _ in range(self.coefficients - 1):
            value, digit = divmod(value + self.radix // 2, self.radix)
            low.append(digit - self.radix // 2)
        return (*low, value)

    @cached_property
    def carry(self) -> Fold:
        """Estimates how often t goes into one of the lower coefficients."""
        *low, top = self.loose_bounds
        folded = self.fold.quotient_bound(top) * max(map(abs, self.modulus_digits[:-1]))
        room = self.stored_bounds[0] - folded - (max(low) // self.radix + 2)
        return Fold.coarsest(max(low), self.radix, room)

    def normalised_bounds(self, loose: Bounds) -> Bounds:
        *low, top = loose
        quotient = self.fold.quotient_bound(top)
        own = [
            self.carry.remainder_bound(bound, self.radix) + quotient * abs(digit)
            for bound, digit in zip(low, self.modulus_digits, strict=False)
        ]
        own.append(self.fold.remainder_bound(top, self.modulus_digits[-1]))
        carries = [0, *map(self.carry.quotient_bound, low)]
        return tuple(bound + carry for bound, carry in zip(own, carries, strict=True))

    def format_parameters(self) -> Constants:
        carries = self.carry.quotient_bound(max(self.loose_bounds[:-1]))
        constants: Constants = {f"carry_{key}": n for key, n in asdict(self.carry).items()}
        return constants | {"carried_bits": signed_bits(carries)}

    def wide_parameters(self) -> Constants:
        return {"radix": self.radix}
