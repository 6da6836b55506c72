"""pc_multiplier with its pc_fp_mult, and the normaliser behind them."""

from itertools import product
from random import Random

import cocotb
from datapath import MULTIPLIER, Timetable
from pins import MACHINE, SLICES, cycle

from paircore.machine.isa import Opcode, ProductMode
from tests.support.operands import corner_words, product_kinds, random_word


@cocotb.test()
async def products_of_words_at_the_bounds_are_right_back_to_back(dut):
    table, corners = Timetable(), corner_words(MACHINE)
    for a, b in product(corners, repeat=2):
        table.multiply(Opcode.MUL, 0, a, b)
    for (opcode, mode), a in product(product_kinds(MACHINE), corners[::3]):
        table.multiply(opcode, mode, a, corners[-1])
    await table.check(dut)


@cocotb.test()
async def products_are_right_in_any_order_and_at_any_distance(dut):
    table, rng = Timetable(), Random(1)
    for _ in range(200):
        opcode, mode = rng.choice(product_kinds(MACHINE))
        table.multiply(opcode, mode, random_word(MACHINE, rng), random_word(MACHINE, rng))
        table.pause(rng.choice([0, 0, rng.randrange(4 * MULTIPLIER.interval)]))
    await table.check(dut)


@cocotb.test()
async def a_clear_makes_way_for_the_next_product_at_once(dut):
    rng, tag = Random(2), {"opcode": Opcode.MUL, "mode": 0, "first": 1, "last": 1}
    interval = MACHINE.arithmetic.interval
    for age in rng.choices(range(1, 3 * interval + 1), k=6):
        for index in SLICES:
            await cycle(dut, to_multiplier=1, operand_slice=index, **tag)
        for _ in range(age):
            await cycle(dut, to_multiplier=0)
        table, word = Timetable(), random_word(MACHINE, rng)
        table.multiply(Opcode.MUL, ProductMode.SAME, word, word)
        await table.check(dut)  # which starts with a clear
