"""Curves as data, and the constants derived from them."""

from paircore.curves.catalog import DEFAULT_CURVE, built_in_curves, curve_named
from paircore.curves.curve import G1, G2, Curve
from paircore.curves.families import BLS12, BLS24, BN, KSS18

__all__ = [
    "BLS12",
    "BLS24",
    "BN",
    "DEFAULT_CURVE",
    "G1",
    "G2",
    "KSS18",
    "Curve",
    "built_in_curves",
    "curve_named",
]
