"""HMM's table of slots and its bounds, against plain integers."""

from dataclasses import replace
from itertools import product

import pytest
from sympy import QQ, ring

from paircore.curves import BLS12, BN, curve_named
from paircore.machine import load_profile
from paircore.machine.barrett import Barrett
from paircore.machine.hmm import Hmm
from paircore.targets.choice import configure
from tests.support.edges import (
    accumulated,
    extreme_factors,
    rest_range,
    rest_weights,
    stages,
    sums_with_worst_rests,
)

POLYNOMIALS, T = ring("t", QQ)


@pytest.mark.parametrize("family", [BN, BLS12], ids=lambda family: family.name)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", [2**64 + 1, 3**40], ids=["shifts", "barrett"])
@pytest.mark.parametrize("profile", ["fast", "turbo"])
def test_the_slots_add_up_karatsubas_parts_modulo_the_polynomial(family, sign, seed, profile):
    """The sum is linear, so it is enough to follow a 1 in each of its sources."""
    hmm = Hmm(replace(curve_named("bn258"), family=family, seed=sign * seed), load_profile(profile))
    table, middle = hmm.reducer.columns, T ** (hmm.coefficients // 2)
    modulus = POLYNOMIALS.from_list(hmm.polynomial[::-1])
    weights = 1 + middle, -middle, middle + middle**2
    for part, k in product(range(3), range(table.inputs)):
        inputs = [[int((n, i) == (part, k)) for i in range(table.inputs)] for n in range(3)]
        total = POLYNOMIALS.from_list(accumulated(hmm, inputs)[-1][::-1]) * T ** table.lowest[-1]
        assert (total - weights[part] * T**k) % modulus == 0
    common = [1 << 8 * k for k in range(table.count)]
    assert accumulated(hmm, [[0] * table.inputs] * 3, common)[-1] == common


@pytest.mark.parametrize("curve", ["bn258", "bn254", "bls12-381"])
def test_the_extreme_operands_reach_the_bound_of_every_part_and_stay_within_all_others(curve):
    hmm = configure(curve).arithmetic
    reducer, inputs = hmm.reducer, hmm.reducer.input_bounds(hmm.part_bounds)
    bounds = {
        "part": hmm.part_bounds,
        "input": inputs,
        "column": list(reducer.columns.bounds(inputs)),
        "result": [hmm.product_bounds(hmm.x_bounds, hmm.y_bounds)],
    }
    runs = [stages(hmm, x, y) for x, y in extreme_factors(hmm)]
    for name, rows in bounds.items():
        for n, row in enumerate(rows):
            for k, bound in enumerate(row):
                most = max(abs(run[name][n][k]) for run in runs)
                assert most == bound if name == "part" else most <= bound, (name, n, k)


@pytest.mark.parametrize("divisor", [3, 5, 8, 11, 23, 63, 65, 100])
def test_the_weights_of_its_bits_give_every_rest_of_a_small_divider(divisor):
    barrett = Barrett(divisor, 2000)
    weights, unit = rest_weights(barrett), 1 << barrett.guard_bits
    for dividend in range(-barrett.largest, barrett.largest + 1):
        quotient = barrett.quotient(dividend)
        rest = dividend - divisor * quotient
        linear = sum(weight for n, weight in enumerate(weights) if dividend >> n & 1)
        assert rest * unit - linear in range(0, unit * divisor, divisor)
        assert abs(rest) <= barrett.rest_bound
        assert abs(quotient) <= barrett.quotient_bound(abs(dividend))


@pytest.mark.parametrize("curve", ["bn254", "bls12-377", "bls12-381", "bn638"])
def test_no_rest_exceeds_its_bound_and_the_worst_sums_come_near_it(curve):
    hmm = configure(curve).arithmetic
    barrett, rests = hmm.reducer.barrett, []
    low, high = rest_range(barrett)
    assert -barrett.rest_bound <= low and high <= barrett.rest_bound
    for n, factors in enumerate(sums_with_worst_rests(hmm)):
        column = sum(stages(hmm, x, y)["column"][-1][n // 2] for x, y in factors)
        rests.append(column - hmm.radix * barrett.quotient(column))
    assert low <= min(rests) and max(rests) <= high
    assert min(rests[::2]) - max(rests[1::2]) > 0.75 * (high - low)
