"""A pairing-friendly curve: a family, a seed and the few constants the seed does not fix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from paircore.curves.extension import Extension
from paircore.curves.families import Family
from paircore.curves.fp2 import Field, Fp2
from paircore.errors import InputError

G1 = tuple[int, int]
G2 = tuple[tuple[int, ...], tuple[int, ...]]

TwistNumber = Any
"""An Fp2 up to embedding degree 12, and past it an Extension, which has the same operators."""


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + b over Fp. The tower is Fp2 = Fp(sqrt(beta)), then w^(degree / 2) = xi.

    w^6 generates the field of the twist.
    """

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

    @property
    def degree(self) -> int:
        return self.family.degree

    @property
    def twist_degree(self) -> int:
        return self.family.twist_degree

    @cached_property
    def field(self) -> Field:
        return Field(self.p, self.beta)

    def twist_number(self, numbers: Sequence[int]) -> TwistNumber:
        """From its coefficients, lowest first. Those left out are 0."""
        field, (a, b, c, d) = self.field, (*numbers, 0, 0, 0, 0)[:4]
        if self.twist_degree == 3:
            return Extension(field(self.beta), (field(a), field(b), field(c)))
        if self.twist_degree == 4:
            return Extension(field(*self.xi), (field(a, b), field(c, d)))
        return field(a, b)

    def twist_coefficients(self, number: TwistNumber) -> tuple[int, ...]:
        terms = number.terms if isinstance(number, Extension) else (number,)
        return tuple(n for t in terms for n in (t.re, t.im)[: 2 - self.twist_degree % 2])

    def power_of_w6(self, exponent: int) -> TwistNumber:
        if self.twist_degree == 2:
            return self.field(*self.xi) ** (exponent % (self.p**2 - 1))
        return self.twist_number([1]).shifted(exponent)

    @cached_property
    def twist_b(self) -> TwistNumber:
        """The twist is y^2 = x^3 + twist_b."""
        return self.power_of_w6(1 if self.twist == "M" else -1) * self.b

    def holds(self, point: G1) -> bool:
        """For messages and curve files only: the core validates the points that it is given."""
        x, y = point
        return max(point) < self.p and (y * y - x**3 - self.b) % self.p == 0

    def twist_holds(self, point: G2) -> bool:
        x, y = map(self.twist_number, point)
        fits = all(len(c) == self.twist_degree and max(c) < self.p for c in point)
        return fits and y * y == x * x * x + self.twist_b

    def frobenius_of_w(self, power: int, exponent: int) -> tuple[Fp2, int]:
        """(w^exponent)^(p^power), as a factor and another exponent of w."""
        turns, rest = divmod(exponent * self.p**power, self.degree // 2)
        return self.field(*self.xi) ** (turns % (self.p**2 - 1)), rest

    def twist_frobenius_factors(self, power: int) -> tuple[TwistNumber, TwistNumber]:
        """What psi^power multiplies the p^power-th powers of a twist point's x and y by."""
        sixth: int = (self.p**power - 1) // 6 * (1 if self.twist == "D" else -1)
        return self.power_of_w6(2 * sixth), self.power_of_w6(3 * sixth)

    def require_degree_12(self, what: str) -> None:
        if self.degree != 12:
            raise InputError(f"{what} needs a BN or BLS12 curve, and {self.name} is neither")
