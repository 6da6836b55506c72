"""Curves as data, and the constants derived from them."""

from paircore.curves.catalog import DEFAULT_CURVE, built_in_curves, curve_named
from paircore.curves.curve import BLS12, BN, G1, G2, Curve

__all__ = ["BLS12", "BN", "DEFAULT_CURVE", "G1", "G2", "Curve", "built_in_curves", "curve_named"]
