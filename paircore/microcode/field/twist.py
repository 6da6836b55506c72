"""The field that G2 lies over: Fp2, Fp3 or Fp4, with the same operators for each.

Fp2 is one word and Fp4 two. Fp3 is three, whose upper lanes are zero.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from paircore.compiler.trace import Ref, constant, the_curve
from paircore.compiler.values import Value
from paircore.curves import Curve
from paircore.curves.curve import TwistNumber
from paircore.curves.extension import Extension

Fq = Any
"""A Value, an Fp3 or an Fp4."""


@dataclass(frozen=True)
class Polynomial:
    """An element of an extension field, whose terms are Values or smaller polynomials."""

    terms: tuple[Any, ...]

    real = False

    @classmethod
    def of(cls, terms: Iterable[Any]) -> Self:
        return cls(tuple(terms))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.terms)

    def __add__(self, other: Self) -> Self:
        return self.of(a + b for a, b in zip(self, other, strict=True))

    def __sub__(self, other: Self) -> Self:
        return self.of(a - b for a, b in zip(self, other, strict=True))

    def __neg__(self) -> Self:
        return self.of(-a for a in self)

    def __rmul__(self, factor: object) -> Self:
        return self.scale(factor)

    def __mul__(self, other: Any) -> Self:
        if isinstance(other, type(self)):
            return self._times(other)
        if not isinstance(other, Extension):
            return self.scale(other)
        total = self.scale(other.terms[-1])
        for term in reversed(other.terms[:-1]):
            total = total.times_xi() + self.scale(term)
        return total

    @property
    def is_zero(self) -> bool:
        return all(term.is_zero for term in self)

    def scale(self, factor: object) -> Self:
        return self.of(a * factor for a in self)

    def times_xi(self) -> Self:
        """By the indeterminate, which is the non-residue of the next floor of the tower."""
        return self.of((self._wrapped(self.terms[-1]), *self.terms[:-1]))

    @staticmethod
    def _wrapped(term: Any) -> Any:
        """Times this floor's own non-residue."""
        return term.times_xi()

    def _times(self, other: Self) -> Self:
        raise NotImplementedError


class Quadratic(Polynomial):
    def _times(self, other: Self) -> Self:
        (a, b), (c, d) = self, other
        low, high = a * c, b * d
        mixed = (a + b) * (c + d)
        return self.of((low + self._wrapped(high), mixed - low - high))

    def square(self) -> Self:
        """Complex squaring: two products."""
        a, b = self
        cross = a * b
        mixed = (a + b) * (a + self._wrapped(b))
        return self.of((mixed - cross - self._wrapped(cross), cross + cross))

    def adjugate(self) -> tuple[Self, Any]:
        a, b = self
        return self.of((a, -b)), a.square() - self._wrapped(b.square())


class Cubic(Polynomial):
    def _times(self, other: Self) -> Self:
        """Karatsuba: six products, and fewer where `other` has zero terms."""
        a, b = self.terms, other.terms
        diagonal = [x * y for x, y in zip(a, b, strict=True)]

        def cross(i: int, j: int) -> Any:
            if b[i].is_zero or b[j].is_zero:
                return a[i] * b[j] + a[j] * b[i]
            return (a[i] + a[j]) * (b[i] + b[j]) - diagonal[i] - diagonal[j]

        return self.of(
            (
                diagonal[0] + self._wrapped(cross(1, 2)),
                cross(0, 1) + self._wrapped(diagonal[2]),
                cross(0, 2) + diagonal[1],
            )
        )

    def square(self) -> Self:
        """Chung and Hasan: two products and three squares."""
        a, b, c = self
        ab, bc = 2 * (a * b), 2 * (b * c)
        aa, cc, mixed = map(_square, (a, c, a - b + c))
        return self.of((aa + self._wrapped(bc), ab + self._wrapped(cc), mixed + ab + bc - aa - cc))

    def adjugate(self) -> tuple[Self, Any]:
        """An element whose product with this one lies a floor lower, and that product."""
        (a, b, c), wrapped = self, self._wrapped
        x, y, z = a.square() - wrapped(b * c), wrapped(c.square()) - a * b, b.square() - a * c
        return self.of((x, y, z)), a * x + wrapped(c * y + b * z)


class Fp3(Cubic):
    @staticmethod
    def _wrapped(term: Any) -> Any:
        return term * the_curve().beta


def _square(x: Any) -> Any:
    """In two products, which the core's multiplier manages by itself only where beta is -1."""
    beta = the_curve().beta
    if not isinstance(x, Value) or x.real or beta == -1:
        return x.square()
    cross = x.re() * x.im()
    mixed = (x.re() + x.im()) * (x.re() + beta * x.im())
    return (mixed - (1 + beta) * cross).with_upper(2 * cross)


def twist_words(curve: Curve) -> int:
    return {2: 1, 3: 3, 4: 2}[curve.twist_degree]


def words_of(*elements: Fq) -> list[Value]:
    return [w for x in elements for w in ([x] if isinstance(x, Value) else words_of(*x))]


def from_words(words: Sequence[Value]) -> list[Fq]:
    """As many elements as the words hold."""
    size = twist_words(the_curve())
    if size == 1:
        return list(words)
    groups = (words[at : at + size] for at in range(0, len(words), size))
    return [Fp3.of(w.re() for w in group) if size == 3 else Quadratic.of(group) for group in groups]


def load(variable: Ref) -> list[Fq]:
    return from_words(variable.load())


def numbers_of(x: Fq) -> list[Value]:
    """Its coefficients in Fp, lowest first."""
    return list(x) if isinstance(x, Fp3) else [n for w in words_of(x) for n in (w.re(), w.im())]


def from_numbers(*numbers: Value) -> Fq:
    """Those left out are 0."""
    degree = the_curve().twist_degree
    padded = [*numbers, *(constant(0) for _ in range(degree - len(numbers)))]
    if degree == 3:
        return Fp3.of(padded)
    return from_words(list(map(Value.with_upper, padded[::2], padded[1::2])))[0]


def twist_constant(number: TwistNumber) -> Fq:
    if not isinstance(number, Extension):
        return constant(number)
    return from_words(list(map(constant, number.terms)))[0]


def zero() -> Fq:
    return twist_constant(the_curve().twist_number([]))


def cofactor_of(x: Fq) -> Fq:
    """Its product with x is `norm_of(x)`."""
    if isinstance(x, Value):
        return x.conjugate()
    adjugate, lower = x.adjugate()
    return adjugate if getattr(lower, "real", False) else adjugate.scale(cofactor_of(lower))


def norm_of(x: Fq) -> Value:
    """An element of Fp that is zero only if x is."""
    if not isinstance(x, Value):
        return norm_of(x.adjugate()[1])
    return x if x.real else x.re().square() - the_curve().beta * x.im().square()


def frobenius(x: Fq, power: int) -> Fq:
    """x^(p^power)."""
    if isinstance(x, Value):
        return x.conjugate() if power % 2 else x
    curve = the_curve()
    growth = (curve.power_of_w6(i * (curve.p**power - 1)).terms[0] for i in range(len(x.terms)))
    return x.of(frobenius(term, power) * factor for term, factor in zip(x, growth, strict=True))
