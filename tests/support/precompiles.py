"""Inputs for the pairing precompiles."""

from paircore.curves import curve_named
from tests.support.plain_groups import g1_multiple, g2_multiple

CURVES = {
    "eip197": curve_named("bn254"),
    "eip2537": curve_named("bls12-381"),
    "eip2539": curve_named("bls12-377"),
}


def encoded(format, *pairs):
    size, order = (32, -1) if format == "eip197" else (64, 1)
    numbers = [n for p, (x, y) in pairs for n in (*p, *x[::order], *y[::order])]
    return b"".join(number.to_bytes(size) for number in numbers)


def balanced(format, error=0):
    """e(6 G1, G2) e(-2 G1, (3 + error) G2)"""
    curve = CURVES[format]
    left = g1_multiple(curve, curve.g1, 6), curve.g2
    right = g1_multiple(curve, curve.g1, curve.r - 2), g2_multiple(curve, curve.g2, 3 + error)
    return encoded(format, left, right)
