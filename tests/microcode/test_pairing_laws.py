"""Laws that every pairing obeys, on the model; lock-step ties the RTL to it."""

from random import Random

from paircore import pair
from tests.support.pairing_jobs import pairs_in_a_chunk
from tests.support.plain_groups import GT_ONE, g1_multiple, g2_multiple, gt_power


def multiples(curve, a, b):
    return g1_multiple(curve, curve.g1, a), g2_multiple(curve, curve.g2, b)


def test_pairing_is_bilinear_and_not_degenerate(machine, options, pairing):
    curve, rng = machine.curve, Random(f"{machine} {pairing}")
    base = pair(pairing=pairing, on="model", **options).gt
    assert base != GT_ONE
    assert gt_power(curve, base, curve.r) == GT_ONE
    for a, b in (curve.r - 1, 2), (rng.randrange(1, curve.r), rng.randrange(1, curve.r)):
        gt = pair([multiples(curve, a, b)], pairing=pairing, on="model", **options).gt
        assert gt == gt_power(curve, base, a * b % curve.r), (a, b)


def test_a_product_over_several_chunks_adds_the_exponents(machine, options, pairing):
    curve, rng = machine.curve, Random(f"{machine} {pairing}")
    scalars = [rng.sample(range(1, 1 << 16), 2) for _ in range(pairs_in_a_chunk(machine) + 1)]
    pairs = [multiples(curve, a, b) for a, b in scalars]
    pairs.insert(rng.randrange(len(pairs)), (None, curve.g2))
    base = pair(pairing=pairing, on="model", **options).gt
    gt = pair(pairs, pairing=pairing, on="model", **options).gt
    assert gt == gt_power(curve, base, sum(a * b for a, b in scalars))


def test_the_empty_product_is_one(options, pairing):
    assert pair([], pairing=pairing, on="model", **options).gt == GT_ONE
