"""Montgomery multiplication, for any prime: a number is one signed integer."""

from __future__ import annotations

from paircore.machine.arithmetic import Arithmetic, Bounds, ceiling, signed_bits


class Montgomery(Arithmetic):
    @property
    def name(self) -> str:
        return "mont"

    @property
    def modulus_digits(self) -> tuple[int, ...]:
        return (self.curve.p,)

    @property
    def radix_bits(self) -> int:
        return 1  # any radix serves a single coefficient

    @property
    def radix_offset(self) -> int:
        return 0

    @property
    def stored_bounds(self) -> Bounds:
        return (self.curve.p * 13 // 16,)

    @property
    def limb_bits(self) -> int:
        return self.curve.p.bit_length()

    @property
    def digits(self) -> int:
        """How many digits y is cut into."""
        if self.profile.unrolled:
            return 1
        return ceiling(signed_bits(*self.y_bounds), self.profile.digit_bits)

    @property
    def digit_bits(self) -> int:
        """No wider than it takes to cover y."""
        return ceiling(signed_bits(*self.y_bounds), self.digits)

    @property
    def montgomery_factor(self) -> int:
        return 1 << self.digits * self.digit_bits

    @property
    def interval(self) -> int:
        return self.digits

    @property
    def latency(self) -> int:
        return self.digits + 3

    @property
    def widest_product(self) -> int:
        return super().widest_product + self.montgomery_factor * self.curve.p

    def product_bounds(self, x: Bounds, y: Bounds) -> Bounds:
        return (x[0] * y[0] // self.montgomery_factor + self.curve.p,)

    def parameters(self) -> dict[str, int | tuple[int, ...]]:
        return {"digits": self.digits, "digit_bits": self.digit_bits}

    def wide_parameters(self) -> dict[str, int | tuple[int, ...]]:
        return {"negated_inverse": pow(-self.curve.p, -1, self.montgomery_factor)}
