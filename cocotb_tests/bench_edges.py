"""pc_fp_mult and the normaliser on their own, at the edges of the bounds that size them."""

import cocotb
from datapath import ARITHMETIC, check_word
from pins import MACHINE, SLICES, cycle, pack, reset, signed_fields, word_of

from paircore.machine.bits import scaled
from tests.support.edges import (
    Factors,
    extreme_factors,
    extreme_loose_lanes,
    sums_with_worst_rests,
)
from tests.support.operands import is_within, residues

SIZE, VALUE = ARITHMETIC.coefficients, ARITHMETIC.value


def packed(signal, *lanes: tuple[int, ...]) -> int:
    return pack(sum(lanes, ()), len(signal) // (SIZE * len(lanes)))


async def check_sums(dut, sums: list[tuple[Factors, ...]]) -> None:
    """Each is one product, or a common one and one that adds it. They run back to back."""
    starts, results = {}, {}
    for products in sums:
        for n, (x, y) in enumerate(products):
            now = len(starts) * ARITHMETIC.interval
            starts[now] = {"fp_x": packed(dut.fp_x, x), "fp_y": packed(dut.fp_y, y)}
            starts[now] |= {"fp_is_common": n < len(products) - 1, "fp_adds_common": n > 0}
        results[now + ARITHMETIC.latency - 1] = products
    bounds = ARITHMETIC.product_bounds(ARITHMETIC.x_bounds, ARITHMETIC.y_bounds)
    await reset(dut)
    for now in range(max(results) + 1):
        await cycle(dut, fp_start=now in starts, **starts.get(now, {}))
        if products := results.get(now):
            result = signed_fields(int(dut.fp_result.value), len(dut.fp_result) // SIZE, SIZE)
            expected = sum(VALUE(x) * VALUE(y) for x, y in products)
            assert (VALUE(result) * ARITHMETIC.montgomery_factor - expected) % MACHINE.curve.p == 0
            assert is_within((result,), scaled(bounds, len(products))), products


@cocotb.test()
async def every_part_and_column_holds_its_extremes(dut):
    await check_sums(dut, [(factors,) for factors in extreme_factors(ARITHMETIC)])


@cocotb.test()
async def a_sum_holds_twice_those_and_the_worst_rest_of_a_division(dut):
    doubled = [(factors, factors) for factors in extreme_factors(ARITHMETIC)]
    await check_sums(dut, doubled + sums_with_worst_rests(ARITHMETIC))


@cocotb.test()
async def the_normaliser_restores_what_its_estimates_leave_most_of(dut):
    lanes = extreme_loose_lanes(ARITHMETIC)
    await reset(dut)
    late = 1 + MACHINE.profile.deep_pipeline  # cycles by which a slice follows
    for n, word in enumerate(zip(lanes, reversed(lanes), strict=True)):
        await cycle(dut, slice=0, from_bench=1, from_multiplier=0, loose=packed(dut.loose, *word))
        slices = []
        for index in (*SLICES, *[0] * late):
            await cycle(dut, slice=index)
            slices.append(int(dut.stored.value))
        check_word(word_of(slices[late:]), residues(MACHINE, word), ARITHMETIC.stored_bounds, n)
