"""The constants of RFC 9380's maps to y^2 = x^3 + b, over Fp (degree 1) or Fp2 (degree 2)."""

import json
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from paircore.curves.catalog import curve_named
from paircore.curves.curve import Curve
from paircore.curves.fp2 import Fp2
from paircore.curves.groups import square_root


@dataclass(frozen=True)
class Sswu:
    """The simplified SWU map to y^2 = x^3 + a x + b, and an isogeny from there.

    With f = numerator / kernel^2, the isogeny takes (x, y) to (f(x) / scale^2, y f'(x) / scale^3).
    These are the RFC's four polynomials, in a third of the constants. Both here are monic, and
    list their other coefficients, lowest first.
    """

    z: Fp2
    a: Fp2
    b: Fp2
    scale: int
    numerator: tuple[Fp2, ...]
    kernel: tuple[Fp2, ...]


@dataclass(frozen=True)
class Svdw:
    """The Shallue-van de Woestijne map, with the RFC's names for its constants."""

    z: Fp2
    c1: Fp2
    c2: Fp2
    c3: Fp2
    c4: Fp2


@cache
def map_for(curve: Curve, degree: int) -> Sswu | Svdw:
    """An isogeny belongs to an equation, whatever the curve is called."""
    for path in sorted((Path(__file__).parent / "data/isogenies").glob("*.json")):
        if _equation(curve_named(path.stem), degree) == _equation(curve, degree):
            return _read_sswu(path, curve, degree)
    return _find_svdw(curve.twist_b if degree == 2 else curve.field(curve.b), degree)


def sgn0(*coefficients: int) -> int:
    """The parity of the first that is not zero."""
    return next(filter(None, coefficients), 0) % 2


def root_in(degree: int, square: Fp2) -> Fp2 | None:
    field, root = square.field, square_root(square)
    if root is None and degree == 2 and square.im == 0:
        return (root := square_root(square / field(field.beta))) and root * field(0, 1)
    return root


def _equation(curve: Curve, degree: int) -> object:
    return curve.twist_b if degree == 2 else (curve.p, curve.b % curve.p)


def _read_sswu(path: Path, curve: Curve, degree: int) -> Sswu:
    def number(coefficients: list[str]) -> Fp2:
        return curve.field(*(int(text, 0) for text in coefficients))

    data = json.loads(path.read_text(encoding="utf-8"))[f"g{degree}"]
    z, a, b = (number(data[key]) for key in "zab")
    numerator, kernel = (tuple(map(number, data[key])) for key in ("numerator", "kernel"))
    return Sswu(z, a, b, data["scale"], numerator, kernel)


def _find_svdw(b: Fp2, degree: int) -> Svdw:
    """The RFC's find_z_svdw. Its h(Z) is a square exactly when c3 exists."""
    field = b.field
    for z in (field(sign * size) for size in count(1) for sign in (1, -1)):
        c1, c2 = z**3 + b, z / field(-2)
        c3 = root_in(degree, c1 * z * z * -3)
        if c3 and c3 != field(0) and (root_in(degree, c1) or root_in(degree, c2**3 + b)):
            return Svdw(z, c1, c2, -c3 if sgn0(c3.re, c3.im) else c3, c1 * -4 / (z * z * 3))
    raise AssertionError
