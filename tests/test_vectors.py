"""Known answers and known refusals, which come from outside the compiler and the models."""

import json
from functools import cache
from pathlib import Path

import pytest
from configurations import CONFIGURATIONS
from pairing_jobs import generators, pairs_in_a_chunk
from plain_groups import g1_multiple, g2_multiple

from paircore import InputError, pair
from paircore.curves import built_in_curves, curve_named
from paircore.formats import parse_pairs
from paircore.microcode.pairings import PAIRINGS

LARGE_CURVES = ["bls12-638", "bn638", "kss18-508", "bls24-477"]  # which have tests of their own
CURVES = [curve.name for curve in built_in_curves() if curve.name not in LARGE_CURVES]
NOT_IN_THE_ROM = {"beta-weil"}  # of the `pairing` program


@cache
def vectors(curve):
    return json.loads((Path(__file__).parent / "vectors" / f"{curve}.json").read_text())


def case_named(curve, name):
    known = vectors(curve)
    return next(case for case in known["cases"] + known["refused"] if case["name"] == name)


def numbers(texts):
    return tuple(int(text, 16) for text in texts)


def on_every_configuration(section):
    return [
        pytest.param(options, entry, marks=each.marks, id=f"{each.id}-{entry['name']}")
        for each in CONFIGURATIONS
        for options in each.values
        for entry in vectors(options["curve"])[section]
        if entry.get("pairing") not in NOT_IN_THE_ROM
    ]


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


@pytest.mark.parametrize(("options", "case"), on_every_configuration("cases"))
def test_the_rtl_gives_every_known_answer(options, case):
    assert pair(case, on="rtl", **options).gt == tuple(int(n, 16) for n in case["gt"])


@pytest.mark.parametrize(("options", "entry"), on_every_configuration("refused"))
def test_the_rtl_refuses_every_bad_pair_with_its_cause(machine, options, entry):
    cause = flaw(machine.curve, only_pair(entry))
    assert f"pairs[0].{cause}" in refusal(entry, on="rtl", **options)


def test_a_bad_pair_among_good_ones_is_named_under_every_pairing(machine, options, pairing):
    curve, count = machine.curve, pairs_in_a_chunk(machine) + 2
    # Each entry moves on by one, so that all places in a chunk, and a second chunk, are met.
    for turn, entry in enumerate(vectors(curve.name)["refused"], start=PAIRINGS.index(pairing)):
        pairs, index = [generators(machine)] * count, turn % count
        pairs[index] = only_pair(entry)
        message = refusal(pairs, pairing=pairing, on="model", **options)
        assert f"pairs[{index}].{flaw(curve, pairs[index])}" in message, entry["name"]


def test_no_validate_leaves_out_every_check_but_the_range(machine, options):
    by_cause = {
        flaw(machine.curve, only_pair(entry)): entry
        for entry in vectors(machine.curve.name)["refused"]
    }
    for cause, entry in by_cause.items():
        if "out of range" in cause:
            assert cause in refusal(entry, validate=False, on="model", **options)
        else:
            assert pair(entry, validate=False, on="model", **options).pairs == 1
