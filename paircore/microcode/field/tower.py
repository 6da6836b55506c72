"""The field that GT lies in, as formulas. It is Fp2[w] / (w^n - xi), with a word for each power.

Fp12 and Fp24 are quadratic over cubic over the twist field. Fp18 is cubic over cubic over Fp2,
and not built on its twist field Fp3, so that every instruction still fills both lanes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from paircore.compiler.trace import Ref, constant, the_curve
from paircore.compiler.values import Value
from paircore.curves import Curve
from paircore.microcode.design import the_design
from paircore.microcode.field import twist
from paircore.microcode.field.twist import Cubic, Fp3, Fq, Quadratic

GT_WORDS = 6  # where the embedding degree is 12
POWERS_OF_W = (0, 2, 4, 1, 3, 5)  # the order in which an element's six coefficients are sent


def gt_words(curve: Curve | None = None) -> int:
    return (curve or the_curve()).degree // 2


@dataclass(frozen=True)
class Tower:
    """An element. Its `coefficients` g0 to g5 are those of w^0 to w^5, in the twist field."""

    top: Any

    exponents: ClassVar[tuple[int, ...]]  # of w, for each word

    @classmethod
    def of(cls, words: Sequence[Value]) -> Self:
        raise NotImplementedError

    @classmethod
    def load(cls, variable: Ref) -> Self:
        return cls.of(variable.load())

    @classmethod
    def sparse(cls, by_power: dict[int, Fq]) -> Self:
        """From the nonzero coefficients."""
        numbers = (by_power[n] if n in by_power else twist.zero() for n in POWERS_OF_W)
        return cls.of(twist.words_of(*numbers))

    @property
    def coefficients(self) -> dict[int, Fq]:
        return dict(zip(POWERS_OF_W, twist.from_words(list(self)), strict=True))

    def __iter__(self) -> Iterator[Value]:
        return iter(twist.words_of(self.top))

    def __mul__(self, other: Tower) -> Self:
        return type(self)(self.top * other.top)

    def square(self) -> Self:
        return type(self)(self.top.square())

    def conjugate(self) -> Self:
        """w -> -w, which is the inverse in the cyclotomic subgroup."""
        raise NotImplementedError

    def frobenius(self, power: int) -> Self:
        images = {}
        for word, exponent in zip(self, self.exponents, strict=True):
            factor, moved = the_curve().frobenius_of_w(power, exponent)
            images[moved] = (word.conjugate() if power % 2 else word) * factor
        return self.of([images[exponent] for exponent in self.exponents])

    def cyclotomic_square(self, *, tripled: bool) -> Self:
        """Granger and Scott's 3 x^2 - 2 conj(x), on each of three pairs of coefficients.

        With `tripled`, both input and output are three times the element. The 3 then drops out
        of the formula, and with it a term from most sums.
        """
        raise NotImplementedError

    def inverse_parts(self) -> tuple[list[Value], Any]:
        """Words for `inverse`, and a number whose `norm_of` they must first be divided by."""
        raise NotImplementedError

    @classmethod
    def inverse(cls, a: Ref, cofactor: Sequence[Value]) -> Self:
        """It is linear over Fp in `cofactor`, so that division may also come afterwards."""
        raise NotImplementedError


class Fp12(Tower):
    exponents: ClassVar[tuple[int, ...]] = POWERS_OF_W

    @classmethod
    def of(cls, words: Sequence[Value]) -> Self:
        numbers = twist.from_words(words)
        return cls(Quadratic.of((Cubic.of(numbers[:3]), Cubic.of(numbers[3:]))))

    def conjugate(self) -> Self:
        even, odd = self.top
        return type(self)(Quadratic.of((even, -odd)))

    def cyclotomic_square(self, *, tripled: bool) -> Self:
        g0, g2, g4, g1, g3, g5 = self.coefficients.values()
        k = 1 if tripled else 3
        a0, a1 = pair_square(g0, g3)
        b0, b1 = pair_square(g1, g4)
        c0, c1 = pair_square(g2, g5)
        even = k * a0 - 2 * g0, k * b0 - 2 * g2, k * c0 - 2 * g4
        odd = k * c1.times_xi() + 2 * g1, k * a1 + 2 * g3, k * b1 + 2 * g5
        return self.of(twist.words_of(*even, *odd))

    def inverse_parts(self) -> tuple[list[Value], Any]:
        even, odd = self.top
        cross = even * odd
        mixed = (even + odd) * (even - odd.times_xi())
        adjugate, norm = (mixed - cross + cross.times_xi()).adjugate()
        return twist.words_of(adjugate.scale(twist.cofactor_of(norm))), norm

    @classmethod
    def inverse(cls, a: Ref, cofactor: Sequence[Value]) -> Self:
        factor = Cubic.of(twist.from_words(cofactor))
        even, odd = cls.load(a).top
        return cls(Quadratic.of((even * factor, -(odd * factor))))


class Fp24(Fp12):
    exponents = tuple(n + step for n in POWERS_OF_W for step in (0, 6))


class Fp18(Tower):
    """A word's upper lane is 9 powers of w further on."""

    exponents = tuple(n + step for n in range(3) for step in (0, 3, 6))

    @classmethod
    def of(cls, words: Sequence[Value]) -> Self:
        return cls(Cubic.of(Cubic.of(words[at : at + 3]) for at in (0, 3, 6)))

    @classmethod
    def sparse(cls, by_power: dict[int, Fq]) -> Self:
        lanes = {n + 6 * i: term for n, number in by_power.items() for i, term in enumerate(number)}
        low, high = ([lanes.get(n + up, constant(0)) for n in cls.exponents] for up in (0, 9))
        return cls.of(list(map(Value.with_upper, low, high)))

    @property
    def coefficients(self) -> dict[int, Fq]:
        lanes = {}
        for word, exponent in zip(self, self.exponents, strict=True):
            lanes[exponent], lanes[exponent + 9] = word.re(), word.im()
        return {n: Fp3.of(lanes[n + step] for step in (0, 6, 12)) for n in POWERS_OF_W}

    def conjugate(self) -> Self:
        return self.frobenius(9)

    def cyclotomic_square(self, *, tripled: bool) -> Self:
        (a, b, c), k = self.top, 1 if tripled else 3
        squares = Cubic.of((a.square(), c.square().times_xi(), b.square()))
        return type(self)(k * squares - 2 * self.conjugate().top)

    def inverse_parts(self) -> tuple[list[Value], Any]:
        adjugate, norm = self.top.adjugate()
        return twist.words_of(adjugate.scale(twist.cofactor_of(norm))), norm

    @classmethod
    def inverse(cls, a: Ref, cofactor: Sequence[Value]) -> Self:
        return cls.of(cofactor)


def the_tower() -> type[Tower]:
    return {12: Fp12, 18: Fp18, 24: Fp24}[the_curve().degree]


def gt_load(variable: Ref) -> Tower:
    return the_tower().load(variable)


def pair_square(a: Fq, b: Fq) -> tuple[Fq, Fq]:
    """(a + b y)^2 with y^2 = w^6, by three squares or two products, which cost as much.

    The squares need fewer sums on a CPU. The core's multiplier does the sums within a product.
    Unless u^2 is -1, the squares cost more.
    """
    curve = the_curve()
    if not the_design().costs.access and curve.beta == -1:
        aa, bb = a.square(), b.square()
        return aa + bb.times_xi(), (a + b).square() - aa - bb
    cross = a * b
    mixed = (a + b) * (a + b.times_xi())
    return mixed - cross * (curve.power_of_w6(1) + curve.power_of_w6(0)), 2 * cross
