"""A number format joined to a multiplier, and the widths that follow from the two.

A stored number carries the multiplier's Montgomery factor.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from paircore.machine.bits import Bounds, ceiling, scaled, signed_bits
from paircore.machine.isa import IO_WORD_BITS, MAX_GAIN
from paircore.machine.number_formats import Constants, NumberFormat
from paircore.machine.profile import Profile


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
        """The loose result of one Fp product. A sum of two is within twice that."""

    @abstractmethod
    def parameters(self) -> Constants:
        """The multiplier's own constants, for the RTL and the model."""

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
        return ceiling(signed_bits(max(self.curve.p, self.value(self.stored_bounds))), IO_WORD_BITS)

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

    def encode(self, x: int) -> tuple[int, ...]:
        """The stored form of a field element."""
        p = self.curve.p
        return self.split((x * self.montgomery_factor + p // 2) % p - p // 2)
