"""A pairing-friendly curve: a family, a seed and the few constants the seed does not fix."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Literal

from paircore.curves.fp2 import Field, Fp2

G1 = tuple[int, int]
G2 = tuple[tuple[int, int], tuple[int, int]]


def evaluate(polynomial: tuple[int, ...], at: int) -> int:
    """Coefficients are listed lowest first."""
    return sum(coefficient * at**i for i, coefficient in enumerate(polynomial))


@dataclass(frozen=True)
class Family:
    """Polynomials in the seed, lowest coefficient first."""

    name: str
    modulus: tuple[int, ...]  # modulus_factor times p
    modulus_factor: int
    order: tuple[int, ...]  # r
    frobenius_trace: tuple[int, ...]

    def p(self, seed: int) -> int:
        return evaluate(self.modulus, seed) // self.modulus_factor

    def r(self, seed: int) -> int:
        return evaluate(self.order, seed)

    def trace(self, seed: int) -> int:
        return evaluate(self.frobenius_trace, seed)

    def cofactor(self, seed: int) -> int:
        return (self.p(seed) + 1 - self.trace(seed)) // self.r(seed)

    def twist_cofactor(self, seed: int) -> int:
        """Of the two sextic twists over Fp2, r divides the order of one."""
        p, r = self.p(seed), self.r(seed)
        trace = self.trace(seed) ** 2 - 2 * p
        root = isqrt(3 * (4 * p * p - trace * trace))
        orders = (p * p + 1 - (trace + signed) // 2 for signed in (root, -root))
        return next(order // r for order in orders if order % r == 0)


BN = Family("bn", (1, 6, 24, 36, 36), 1, (1, 6, 18, 36, 36), (1, 0, 6))
BLS12 = Family("bls12", (1, 1, 0, 2, 0, -2, 1), 3, (1, 0, -1, 0, 1), (1, 1))
FAMILIES = {family.name: family for family in (BN, BLS12)}


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + b over Fp, with the tower u^2 = beta, w^6 = xi."""

    name: str
    family: Family
    seed: int
    b: int
    beta: int
    xi: tuple[int, int]
    twist: Literal["D", "M"]
    g1: G1
    g2: G2
    gt: tuple[int, ...] = ()  # the optimal ate pairing of the generators, where it is known
    aliases: tuple[str, ...] = ()
    security: str = ""

    @cached_property
    def p(self) -> int:
        return self.family.p(self.seed)

    @cached_property
    def r(self) -> int:
        return self.family.r(self.seed)

    @cached_property
    def field(self) -> Field:
        return Field(self.p, self.beta)

    @cached_property
    def twist_b(self) -> Fp2:
        """The twist is y^2 = x^3 + twist_b."""
        xi = self.field(*self.xi)
        return (xi if self.twist == "M" else xi.inverse()) * self.b

    def holds(self, point: G1) -> bool:
        """For messages and curve files only: the core validates the points that it is given."""
        x, y = point
        return max(point) < self.p and (y * y - x**3 - self.b) % self.p == 0

    def twist_holds(self, point: G2) -> bool:
        x, y = (self.field(*coordinate) for coordinate in point)
        return max(*point[0], *point[1]) < self.p and y * y == x * x * x + self.twist_b

    def frobenius_factor(self, power: int, exponent: int) -> Fp2:
        """(w^exponent)^(p^power) / w^exponent."""
        sixth: int = (self.p**power - 1) // 6
        return self.field(*self.xi) ** (exponent * sixth % (self.p**2 - 1))

    def twist_frobenius_factors(self, power: int) -> tuple[Fp2, Fp2]:
        """What the p^power Frobenius multiplies a twist point's conjugated x and y by."""
        sign = 1 if self.twist == "D" else -1
        return self.frobenius_factor(power, 2 * sign), self.frobenius_factor(power, 3 * sign)
