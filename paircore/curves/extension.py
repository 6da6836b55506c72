"""Plain numbers of Fp3 and Fp4, the twist fields of the curves past embedding degree 12."""

from __future__ import annotations

from dataclasses import dataclass

from paircore.curves.fp2 import Fp2


@dataclass(frozen=True)
class Extension:
    """A polynomial in u, where u^2 or u^3 is `residue`. Over Fp, nothing has an upper part."""

    residue: Fp2
    terms: tuple[Fp2, ...]

    def _with(self, *terms: Fp2) -> Extension:
        return Extension(self.residue, terms)

    def __add__(self, other: Extension) -> Extension:
        return self._with(*(a + b for a, b in zip(self.terms, other.terms, strict=True)))

    def __sub__(self, other: Extension) -> Extension:
        return self + -other

    def __neg__(self) -> Extension:
        return self * -1

    def __mul__(self, other: Extension | Fp2 | int) -> Extension:
        if not isinstance(other, Extension):
            return self._with(*(term * other for term in self.terms))
        total = self * other.terms[-1]
        for term in reversed(other.terms[:-1]):
            total = total.shifted(1) + self * term
        return total

    def __truediv__(self, other: Extension) -> Extension:
        if len(other.terms) == 2:
            adjugate = other._with(other.terms[0], -other.terms[1])
        else:
            (a, b, c), n = other.terms, other.residue
            adjugate = other._with(a * a - b * c * n, c * c * n - a * b, b * b - a * c)
        return self * adjugate * (other * adjugate).terms[0].inverse()

    def shifted(self, power: int) -> Extension:
        """Times u^power."""
        turns, places = divmod(power, len(self.terms))
        cut = len(self.terms) - places
        moved = self._with(*(term * self.residue for term in self.terms[cut:]), *self.terms[:cut])
        return moved * self.residue ** (turns % (self.residue.field.p**2 - 1)) if turns else moved
