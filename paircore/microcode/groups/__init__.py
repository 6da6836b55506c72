"""G1, G2 and GT behind one interface, written additively, with formulas that have no exceptions.

An element is a list of words. A point is homogeneous, with z last; without that word it is affine.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from paircore.compiler.trace import Ref, constant, local, subroutine, the_curve
from paircore.compiler.values import SMALL, Value
from paircore.curves import Curve
from paircore.curves.fp2 import Fp2
from paircore.curves.lattices import Lattice, cube_root, cube_root_lattice, frobenius_lattice
from paircore.microcode.costs import PRODUCT
from paircore.microcode.design import the_design
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.field.tower import GT_WORDS, Fp12
from paircore.microcode.groups.points import Affine, Projective

Element = Sequence[Value]


class Group(ABC):
    name: str
    option: int  # the bit of a job's options that asks for this group
    words: int
    affine_words: int

    def __str__(self) -> str:
        return self.name

    def lattice(self, curve: Curve) -> Lattice:
        return frobenius_lattice(curve)

    @abstractmethod
    def identity(self) -> Element: ...

    @abstractmethod
    def double(self, a: Element) -> Element: ...

    @abstractmethod
    def add(self, a: Element, b: Element) -> Element:
        """`b` may be affine."""

    @abstractmethod
    def negate(self, a: Element) -> Element:
        """A word that does not change is returned as it is."""

    @abstractmethod
    def image(self, a: Element, power: int) -> Element:
        """Under that power of the lattice's endomorphism."""


class Points(Group):
    @abstractmethod
    def b(self) -> Fp2:
        """The curve is y^2 = x^3 + b."""

    @abstractmethod
    def affine(self, a: Element) -> Affine:
        """x and y as they are stored, whatever z is."""

    @abstractmethod
    def projective(self, a: Element) -> Projective: ...

    @abstractmethod
    def pack(self, point: Affine | Projective) -> Element: ...

    def denominator(self) -> Fp2:
        """Of b, where that is a small fraction."""
        return the_curve().field(1)

    def identity(self) -> Element:
        return self.pack(Projective(constant(0), constant(1), constant(0)))

    def double(self, a: Element) -> Element:
        return self.pack(self.projective(a).double(self.b())[0])

    def add(self, a: Element, b: Element) -> Element:
        other = self.projective(b) if len(b) == self.words else self.affine(b)
        over = self.denominator()
        return self.pack(self.projective(a).complete_add(other, self.b() * over, over))


class _G1(Points):
    """y and x share a word, in that order, since only small factors can cross lanes.

    Where memory is busier than the multiplier, the formulas work on both lanes at once.
    """

    name, option, words, affine_words = "g1", 1, 2, 1

    def lattice(self, curve: Curve) -> Lattice:
        return cube_root_lattice(curve)

    def b(self) -> Fp2:
        return the_curve().field(the_curve().b)

    def affine(self, a: Element) -> Affine:
        return Affine(a[0].im(), a[0].re())

    def projective(self, a: Element) -> Projective:
        return Projective(a[0].im(), a[0].re(), a[1].re())

    def pack(self, point: Affine | Projective) -> Element:
        x, y, *z = point
        return [y.with_upper(x), *z]

    @staticmethod
    def _pairs_lanes() -> bool:
        """In a sum, that saves 37 accesses of 88, for three more products."""
        return 37 * the_design().costs.access > 3 * PRODUCT

    def double(self, a: Element) -> Element:
        if not self._pairs_lanes():
            return super().double(a)
        y, z, b3 = a[0].re(), a[1].re(), self.b() * 3
        zz, by_y = z.square(), a[0] * y
        yy, xy = by_y.re(), by_y.im()
        eight_yy, minus = 8 * yy, yy - zz * (b3 * 3)
        both = (yy + zz * b3).with_upper(2 * xy)
        return [both * minus + (eight_yy * zz) * b3, eight_yy * (z * y)]

    def add(self, a: Element, b: Element) -> Element:
        if not self._pairs_lanes():
            return super().add(a, b)
        z, b3 = a[1].re(), self.b() * 3
        zz, scaled = (z * b[1].re(), a[0] * b[1].re()) if len(b) == self.words else (z, a[0])
        by_y, by_x, by_z = a[0] * b[0].re(), a[0] * b[0].im(), scaled + b[0] * z
        yy, xy, xx = by_y.re(), by_y.im() + by_x.re(), by_x.im()
        left = (yy + zz * b3).with_upper(xy)
        right = (3 * xx).with_upper(-by_z.re())
        return [
            left * (yy - zz * b3) + (right * by_z.im()) * b3,
            left.re() * by_z.re() + right.re() * left.im(),
        ]

    def negate(self, a: Element) -> Element:
        return [-a[0].conjugate(), *a[1:]]

    def image(self, a: Element, power: int) -> Element:
        if power == 0:
            return a
        curve = the_curve()
        root = constant(pow(cube_root(curve), power, curve.p))
        return [a[0].re().with_upper(root * a[0].im()), *a[1:]]


class _G2(Points):
    name, option, words, affine_words = "g2", 2, 3, 2

    def b(self) -> Fp2:
        b: Fp2 = the_curve().twist_b
        return b

    def denominator(self) -> Fp2:
        curve, is_small = the_curve(), max(map(abs, (self.b() * 3).centred())) < SMALL
        return curve.field(*curve.xi) if curve.twist == "D" and not is_small else curve.field(1)

    def affine(self, a: Element) -> Affine:
        return Affine(a[0], a[1])

    def projective(self, a: Element) -> Projective:
        return Projective(*a)

    def pack(self, point: Affine | Projective) -> Element:
        return list(point)

    def negate(self, a: Element) -> Element:
        return [a[0], -a[1], *a[2:]]

    def image(self, a: Element, power: int) -> Element:
        return [
            *self.affine(a).frobenius(power),
            *(z.conjugate() if power % 2 else z for z in a[2:]),
        ]


class _GT(Group):
    name, option, words, affine_words = "gt", 3, GT_WORDS, GT_WORDS

    def identity(self) -> Element:
        return list(Fp12.sparse({0: constant(1)}))

    def double(self, a: Element) -> Element:
        return list(Fp12.of(a).cyclotomic_square(tripled=False))

    def add(self, a: Element, b: Element) -> Element:
        return list(Fp12.of(a) * Fp12.of(b))

    def negate(self, a: Element) -> Element:
        return list(Fp12.of(a).conjugate())

    def image(self, a: Element, power: int) -> Element:
        return list(Fp12.of(a).frobenius(power))


G1, G2, GT = _G1(), _G2(), _GT()
GROUPS = {group.name: group for group in (G1, G2, GT)}


@subroutine
def clear(x: Ref, *, group: Group) -> None:
    x.store(group.identity())


@subroutine
def double(x: Ref, *, group: Group) -> None:
    x.store(group.double(x.load()))


@subroutine
def add(out: Ref, a: Ref, b: Ref, *, group: Group) -> None:
    out.store(group.add(a.load(), b.load()))


@subroutine
def negate(x: Ref, *, group: Group) -> None:
    x.store(group.negate(x.load()))


@subroutine
def image(out: Ref, a: Ref, *, group: Group, power: int) -> None:
    out.store(group.image(a.load(), power))


def copy(out: Ref, a: Ref, *, group: Group) -> None:
    image(out, a, group=group, power=0)


@subroutine
def constant_multiple(x: Ref, *, group: Group, factor: int) -> None:
    """In place, for a factor that is known while tracing. x need not be in the subgroup."""
    base, sign = local("base", group.words), 1
    copy(base, x, group=group)
    for doublings, digit in runs(signed_digits(abs(factor))):
        double.times(doublings)(x, group=group)
        if digit * sign < 0:
            negate(base, group=group)
            sign = -sign
        if digit:
            add(x, x, base, group=group)
    if factor < 0:
        negate(x, group=group)
