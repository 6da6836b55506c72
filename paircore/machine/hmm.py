"""Hybrid modular multiplication (Fan et al.): numbers as polynomials in t = 2^m + s.

The paper's small fifth coefficient lives in the top bits of the fourth here, so a product takes
four rows and not five; the normaliser's fold does the work of the fifth.
"""

from paircore.machine.arithmetic import Arithmetic, ceiling, signed_bits
from paircore.machine.number_formats import Bounds, Constants, PolynomialFormat

_NOMINAL_COEFFICIENT_BITS = 64
_MIN_RADIX_BITS = 16
_MAX_OFFSET_BITS = 30  # s is an int in the RTL and in the model


class Hmm(PolynomialFormat, Arithmetic):
    name = "hmm"

    @property
    def montgomery_factor(self) -> int:
        return int(self.radix**self.coefficients)

    @property
    def passes(self) -> int:
        """Cycles that a row spends on one coefficient of y."""
        return ceiling(_NOMINAL_COEFFICIENT_BITS, self.profile.digit_bits)

    @property
    def interval(self) -> int:
        return 1 if self.profile.unrolled else self.coefficients * self.passes

    @property
    def halved(self) -> bool:
        """A full-width row takes two stages, so that it does not set the clock.

        Unrolled rows do without: there, latency costs more than the clock would gain.
        """
        return self.passes == 1 and not self.profile.unrolled

    @property
    def latency(self) -> int:
        return self.coefficients * self.passes + 3 + self.halved

    def _row_bounds(self, x: Bounds, y: Bounds) -> list[Bounds]:
        """The running sum after each row, before its Montgomery step."""
        m, s = self.radix_bits, abs(self.radix_offset)
        rows = [(0,) * (self.coefficients + 1)]
        for digit in y:
            high = [(coefficient * digit >> m) + 1 for coefficient in x]
            low = [(1 << m) + s * h for h in high]
            carried = self._divided(rows[-1], rows[-1][0])
            rows.append(tuple(map(sum, zip([*low, 0], [0, *high], [*carried, 0], strict=True))))
        return rows[1:]

    def _divided(self, row: Bounds, quotient: int) -> Bounds:
        return tuple(c + abs(p) * quotient for c, p in zip(row, self.polynomial, strict=True))[1:]

    def product_bounds(self, x: Bounds, y: Bounds) -> Bounds:
        last = self._row_bounds(x, y)[-1]
        carry = (last[0] >> self.radix_bits) + 1
        first, *rest = self._divided(last, (1 << self.radix_bits) + abs(self.radix_offset) * carry)
        return (first + carry, *rest)

    def misfit(self) -> str | None:
        """Why the seed does not suit HMM, where one carry pass must restore the stored bounds."""
        m, s = self.radix_bits, abs(self.radix_offset)
        if self.curve.degree != 12:
            return f"it is built for BN and BLS12 curves, not {self.curve.family.name}"
        if m < _MIN_RADIX_BITS:
            return f"the seed is below 2^{_MIN_RADIX_BITS}"
        if s >> min(m // 3, _MAX_OFFSET_BITS):
            return f"the seed is too far from 2^{m}: in 2^m + s, s has {s.bit_length()} bits"
        restored = self.normalised_bounds(self.loose_bounds)
        if any(got > most for got, most in zip(restored, self.stored_bounds, strict=True)):
            return f"in 2^{m} + s, |s| = {s} is too large: a product would overflow a register"
        return None

    def parameters(self) -> Constants:
        rows = self._row_bounds(self.x_bounds, self.y_bounds)
        column_bits = tuple(signed_bits(max(column)) for column in zip(*rows, strict=True))
        # Making the digits signed carries into the top one.
        y_bits = signed_bits(max(self.y_bounds)) + (self.passes > 1)
        return {
            "unrolled": self.profile.unrolled,
            "halved": self.halved,
            "passes": self.passes,
            "polynomial": self.polynomial,
            "digit_bits": ceiling(y_bits, self.passes),
            "column_bits": column_bits,
            "max_column_bits": max(column_bits),
        }
