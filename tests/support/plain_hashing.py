"""RFC 9380's Shallue-van de Woestijne suites, step by step as it defines them."""

from functools import cache, reduce
from itertools import count

from sympy import sqrt_mod

from paircore.curves import BN
from paircore.curves.groups import add, multiple


def sqrt(a, degree):
    """Some root, or None."""
    field, p = a.field, a.field.p
    if a.im == 0:
        if (root := sqrt_mod(a.re, p)) is not None:
            return field(int(root))
        return field(0, int(sqrt_mod(a.re * pow(field.beta, -1, p), p))) if degree == 2 else None
    if (m := sqrt_mod((a * a.conjugate()).re, p)) is None:
        return None
    re = next(filter(None, (sqrt_mod((a.re + n) * pow(2, -1, p), p) for n in (m, -m))))
    return field(int(re), a.im * pow(2 * int(re), -1, p))


def sgn0(a):
    return a.re % 2 or (a.re == 0 and a.im % 2)


def cubic(curve, degree, x):
    return x * x * x + (curve.twist_b if degree == 2 else curve.field(curve.b))


@cache
def find_z(curve, degree):
    field = curve.field
    for z in (field(sign * size) for size in count(1) for sign in (1, -1)):
        at_z, at_half = cubic(curve, degree, z), cubic(curve, degree, -z / field(2))
        if at_z == field(0) or not sqrt(-(z * z * 3) / (at_z * 4), degree):
            continue
        if sqrt(at_z, degree) or sqrt(at_half, degree):
            return z
    raise AssertionError


def svdw(curve, degree, u):
    field, z = curve.field, find_z(curve, degree)
    at_z = cubic(curve, degree, z)
    plus, minus = field(1) + u * u * at_z, field(1) - u * u * at_z
    inverse = field(0) if plus * minus == field(0) else (plus * minus).inverse()
    root = sqrt(-at_z * z * z * 3, degree)
    offset = u * minus * inverse * (-root if sgn0(root) else root)
    third = z + (plus * plus * inverse) ** 2 * at_z * -4 / (z * z * 3)
    for x in (-z / field(2) - offset, -z / field(2) + offset, third):
        if y := sqrt(cubic(curve, degree, x), degree):
            return x, y if sgn0(u) == sgn0(y) else -y
    raise AssertionError


def exceptional(curve, degree):
    """The nonzero u at which the map divides by zero."""
    at_z = cubic(curve, degree, find_z(curve, degree))
    return list(filter(None, (sqrt(curve.field(sign) / at_z, degree) for sign in (1, -1))))


def times(point, k):
    return multiple(point and (point[0], point[1] * (-1 if k < 0 else 1)), abs(k))


def clear_cofactor(curve, degree, point):
    z = curve.seed
    if degree == 1:
        return times(point, 1 if curve.family == BN else 1 - z)
    total = None
    for factor in (z, 3 * z, z, 1) if curve.family == BN else (z * z - z - 1, z - 1, 2):
        total = add(total, times(point, factor))
        factors = curve.twist_frobenius_factors(1)
        point = point and tuple(c.conjugate() * f for c, f in zip(point, factors, strict=True))
    return total


def hash_numbers(curve, degree, us):
    point = clear_cofactor(curve, degree, reduce(add, (svdw(curve, degree, u) for u in us)))
    return point and tuple(c.re if degree == 1 else (c.re, c.im) for c in point)
