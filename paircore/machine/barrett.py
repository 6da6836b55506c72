"""Barrett's division by a constant, as a sum of shifted copies of the dividend."""

from dataclasses import dataclass
from functools import cached_property

from paircore.machine.bits import signed_digits

_GUARD_BITS = 3  # more would lengthen every row, to save a bit of the remainder


@dataclass(frozen=True)
class Barrett:
    """There is no correction step: the remainder may be a few times the divisor."""

    divisor: int
    largest: int  # magnitude of a dividend

    @property
    def guard_bits(self) -> int:
        return min(_GUARD_BITS, self.divisor.bit_length() - 1)

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """(shift, sign) for each digit of the reciprocal."""
        bits = self.largest.bit_length()
        reciprocal = ((1 << bits + self.guard_bits) + self.divisor // 2) // self.divisor
        return [(bits - position, sign) for position, sign in signed_digits(reciprocal)]

    def quotient(self, dividend: int) -> int:
        """Each row is cut short, so the lower half of the product is never formed."""
        return sum(sign * (dividend >> shift) for shift, sign in self.rows) >> self.guard_bits

    @cached_property
    def rest_bound(self) -> int:
        """A row loses under one unit of the last guard bit, and so does the rounded reciprocal."""
        lost = 1 + max(sum(sign == side for _, sign in self.rows) for side in (1, -1))
        return self.divisor + (self.divisor * lost >> self.guard_bits) + 1

    def quotient_bound(self, dividend: int) -> int:
        return (dividend + self.rest_bound) // self.divisor + 1
