"""Montgomery multiplication, for any prime: a number is one signed integer."""

from paircore.machine.arithmetic import Arithmetic
from paircore.machine.bits import Bounds, ceiling, signed_bits
from paircore.machine.number_formats import Constants, IntegerFormat


class Montgomery(IntegerFormat, Arithmetic):
    name = "mont"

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

    def parameters(self) -> Constants:
        return {"digits": self.digits, "digit_bits": self.digit_bits}

    def wide_parameters(self) -> Constants:
        return {"negated_inverse": pow(-self.curve.p, -1, self.montgomery_factor)}
