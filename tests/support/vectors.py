"""The known answers and known refusals in tests/vectors."""

import json
from functools import cache
from pathlib import Path

import pytest

from paircore import InputError, pair
from paircore.curves import built_in_curves, curve_named
from paircore.formats import parse_pairs
from tests.support.plain_groups import g1_multiple, g2_multiple

LARGE_CURVES = ["bls12-638", "bn638", "kss18-508", "bls24-477"]  # which have tests of their own
CURVES = [curve.name for curve in built_in_curves() if curve.name not in LARGE_CURVES]
NOT_IN_THE_ROM = {"beta-weil"}  # of the `pairing` program


@cache
def vectors(curve):
    return json.loads((Path(__file__).parents[1] / "vectors" / f"{curve}.json").read_text())


def case_named(curve, name):
    known = vectors(curve)
    return next(case for case in known["cases"] + known["refused"] if case["name"] == name)


def numbers(texts):
    return tuple(int(text, 16) for text in texts)


def only_pair(entry):
    (points,) = parse_pairs(entry, entry["name"]).pairs
    return points


def flaw(curve, points):
    """The element at fault and the cause, worked out here with plain integers."""
    p, q = points.p, points.q
    numbers = {f"p[{i}]": n for i, n in enumerate(p or ())}
    numbers |= {f"q[{i}][{j}]": n for i, c in enumerate(q or ()) for j, n in enumerate(c)}
    for place, number in numbers.items():
        if number >= curve.p:
            return f"{place}: out of range"
    if p and not curve.holds(p):
        return "p: not on the curve"
    if q and not curve.twist_holds(q):
        return "q: not on the twist"
    if p and g1_multiple(curve, p, curve.r):
        return "p: on the curve, but outside the subgroup G1"
    if q and g2_multiple(curve, q, curve.r):
        return "q: on the twist, but outside the subgroup G2"
    return None


def refusal(pairs, **choices):
    with pytest.raises(InputError) as refused:
        pair(pairs, **choices)
    return str(refused.value)


def assert_vectors_hold(curve, **choices):
    for case in vectors(curve)["cases"]:
        if case["pairing"] not in NOT_IN_THE_ROM:
            assert pair(case, curve=curve, **choices).gt == numbers(case["gt"]), case["name"]
    for entry in vectors(curve)["refused"]:
        cause = flaw(curve_named(curve), only_pair(entry))
        assert f"pairs[0].{cause}" in refusal(entry, curve=curve, **choices), entry["name"]
