"""Multiples with known answers."""

from paircore.formats.multiples import parse_multiple
from tests.support.vectors import vectors

METHODS = {"secret": {}, "public": {"public": True}, "comb": {"comb": True}}


def cases(curve):
    """(the input of `mul`, the elements that it should give)"""
    known = vectors(curve)["multiples"]
    return [
        (known["of"] | {"k": case["k"], "curve": curve}, parse_multiple(case, curve).elements)
        for case in known["by"]
    ]
