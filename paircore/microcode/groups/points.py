"""Points in homogeneous coordinates on y^2 = x^3 + b, over Fp or the twist field, and their lines.

`double` and `add` are incomplete: doubling a point of order two, or adding a point to itself or
its negative, gives Z = 0. Z then stays 0, so one test at the end of a chain covers all of it.
"""

from __future__ import annotations

from typing import NamedTuple

from paircore.compiler.trace import require_nonzero, require_zero, the_curve
from paircore.compiler.values import Value
from paircore.curves.curve import TwistNumber
from paircore.curves.fp2 import Fp2
from paircore.machine.isa import Fault
from paircore.microcode.field import twist
from paircore.microcode.field.tower import Tower, the_tower
from paircore.microcode.field.twist import Fq


class Affine(NamedTuple):
    x: Fq
    y: Fq

    def __neg__(self) -> Affine:
        return Affine(self.x, -self.y)

    def require_on_curve(self, b: TwistNumber, fault: Fault) -> None:
        _require_zero(self.y.square() - self.x.square() * self.x - twist.twist_constant(b), fault)

    def frobenius(self, power: int) -> Affine:
        """The endomorphism psi^power of the twist, which is multiplication by p^power on G2."""
        x_factor, y_factor = the_curve().twist_frobenius_factors(power)
        x, y = (twist.frobenius(c, power) for c in self)
        return Affine(x * x_factor, y * y_factor)


class Line(NamedTuple):
    """on_y * y + on_x * x + free, through points of the twist, up to a factor in its field."""

    on_y: Fq
    on_x: Fq
    free: Fq

    def at(self, p: Affine) -> Tower:
        return Line(self.on_y * p.y, self.on_x * p.x, self.free).untwisted()

    def at_twisted(self, q: Affine) -> Tower:
        """For a line through points of the curve itself."""
        terms = Line(q.y * self.on_y, q.x * self.on_x, twist.from_numbers(self.free))
        return terms.untwisted(of_curve=True)

    def untwisted(self, *, of_curve: bool = False) -> Tower:
        """The three terms, each at the power of w that untwisting gives it."""
        powers = (0, 1, 3) if (the_curve().twist == "D") != of_curve else (3, 2, 0)
        return the_tower().sparse(dict(zip(powers, self, strict=True)))


class Projective(NamedTuple):
    x: Fq
    y: Fq
    z: Fq

    def double(self, b: TwistNumber) -> tuple[Projective, Line]:
        """Twice the point, and its tangent (Costello, Lange and Naehrig, without the halvings)."""
        x, y, z = self
        yy, zz = y.square(), z.square()
        two_yz = 2 * (y * z) if y.real else (y + z).square() - yy - zz
        e = zz * (b * 3)
        tangent = Line(two_yz, -3 * x.square(), yy - e)
        doubled = Projective(
            (x * y) * (2 * (yy - 3 * e)),
            (yy + 3 * e).square() - 3 * (2 * e).square(),
            (4 * yy) * two_yz,
        )
        return doubled, tangent

    def add_projective(self, q: Projective) -> tuple[Projective, Line]:
        """As `add`, over a common denominator."""
        scaled = Projective(*(coordinate * q.z for coordinate in self))
        rise, run = scaled.y - q.y * self.z, scaled.x - q.x * self.z
        chord = Line(run * q.z, -rise * q.z, rise * q.x - run * q.y)
        return scaled._moved(rise, run), chord

    def add(self, q: Affine) -> tuple[Projective, Line]:
        """The sum, and the chord."""
        x, y, z = self
        rise, run = y - q.y * z, x - q.x * z
        chord = Line(run, -rise, rise * q.x - run * q.y)
        return self._moved(rise, run), chord

    def _moved(self, rise: Fq, run: Fq) -> Projective:
        x, y, z = self
        run2 = run.square()
        run3, x_run2 = run * run2, x * run2
        h = run3 + z * rise.square() - 2 * x_run2
        return Projective(run * h, rise * (x_run2 - h) - y * run3, z * run3)

    def complete_add(
        self, other: Projective | Affine, b: TwistNumber, over: Fp2 | int = 1
    ) -> Projective:
        """Renes, Costello and Batina: right for all points of odd order, infinity included.

        The curve's constant is b / over. Two small factors cost less than one large one.
        """
        (x1, y1, z1), x2, y2 = self, other.x, other.y
        xx, yy = x1 * x2, y1 * y2
        xy = (x1 + y1) * (x2 + y2) - xx - yy
        if isinstance(other, Affine):
            zz, yz, xz = z1, y1 + y2 * z1, x1 + x2 * z1
        else:
            zz = z1 * other.z
            yz = (y1 + z1) * (y2 + other.z) - yy - zz
            xz = (x1 + z1) * (x2 + other.z) - xx - zz
        xx, yy, xy, yz = (value * over for value in (3 * xx, yy, xy, yz))
        zz, xz = zz * (b * 3), xz * (b * 3)
        plus, minus = yy + zz, yy - zz
        return Projective(xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xx * xy)

    def require_equal(self, q: Affine, fault: Fault) -> None:
        require_nonzero(self.z if isinstance(self.z, Value) else twist.norm_of(self.z), fault)
        _require_zero(self.x - q.x * self.z, fault)
        _require_zero(self.y - q.y * self.z, fault)


def _require_zero(x: Fq, fault: Fault) -> None:
    for word in twist.words_of(x):
        require_zero(word, fault)
