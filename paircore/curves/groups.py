"""Points of y^2 = x^3 + b in plain numbers, for deriving and checking curves. Not constant-time."""

from itertools import count

from paircore.curves.fp2 import Fp2

Point = tuple[Fp2, Fp2] | None  # None is the point at infinity


def add(first: Point, second: Point) -> Point:
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and y1 == -y2:
        return None
    slope = x1 * x1 * 3 / (y1 * 2) if x1 == x2 else (y2 - y1) / (x2 - x1)
    x3 = slope * slope - x1 - x2
    return x3, slope * (x1 - x3) - y1


def multiple(point: Point, factor: int) -> Point:
    result = None
    for bit in f"{factor:b}":
        result = add(add(result, result), point if bit == "1" else None)
    return result


def point_of_order(r: int, cofactor: int, b: Fp2) -> Point:
    """The first such point, or None if the curve does not have r * cofactor points.

    The point is over Fp if b is.
    """
    for x in map(b.field, count(1)):
        y = square_root(x * x * x + b)
        if y and (point := multiple((x, y), cofactor)):
            return None if multiple(point, r) else point
    raise AssertionError


def square_root(square: Fp2) -> Fp2 | None:
    """For an element of Fp, only a root in Fp."""
    from sympy import sqrt_mod  # slow to import

    field, p = square.field, square.field.p
    if square.im == 0:
        root = sqrt_mod(square.re, p)
        return None if root is None else field(int(root))
    norm = sqrt_mod((square * square.conjugate()).re, p)
    if norm is None:
        return None
    roots = (sqrt_mod((square.re + n) * pow(2, -1, p), p) for n in (norm, -norm))
    re = int(next(filter(None, roots)))
    return field(re, square.im * pow(2 * re, -1, p))
