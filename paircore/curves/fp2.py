"""Plain Fp2 numbers, for deriving curve constants at compile time."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Field:
    """Fp[u] / (u^2 - beta)."""

    p: int
    beta: int

    def __call__(self, re: int, im: int = 0) -> Fp2:
        return Fp2(self, re % self.p, im % self.p)


@dataclass(frozen=True)
class Fp2:
    field: Field
    re: int
    im: int

    def __add__(self, other: Fp2) -> Fp2:
        return self.field(self.re + other.re, self.im + other.im)

    def __sub__(self, other: Fp2) -> Fp2:
        return self.field(self.re - other.re, self.im - other.im)

    def __neg__(self) -> Fp2:
        return self.field(-self.re, -self.im)

    def __mul__(self, other: Fp2 | int) -> Fp2:
        if isinstance(other, int):
            return self.field(self.re * other, self.im * other)
        return self.field(
            self.re * other.re + self.field.beta * self.im * other.im,
            self.re * other.im + self.im * other.re,
        )

    def __truediv__(self, other: Fp2) -> Fp2:
        return self * other.inverse()

    def __pow__(self, exponent: int) -> Fp2:
        base = self if exponent >= 0 else self.inverse()
        result = self.field(1)
        for bit in bin(abs(exponent))[2:]:
            result = result * result * base if bit == "1" else result * result
        return result

    def conjugate(self) -> Fp2:
        return self.field(self.re, -self.im)

    def inverse(self) -> Fp2:
        return self.conjugate() * pow((self * self.conjugate()).re, -1, self.field.p)

    def centred(self) -> tuple[int, int]:
        """The coefficients as the integers nearest to zero."""
        p = self.field.p
        return (self.re + p // 2) % p - p // 2, (self.im + p // 2) % p - p // 2
