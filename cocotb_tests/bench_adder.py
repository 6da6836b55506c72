"""pc_adder, and the normaliser behind it."""

from random import Random

import cocotb
from datapath import Timetable
from pins import MACHINE

from paircore.machine.isa import MAX_GAIN, Term
from tests.support.operands import TERMS, corner_words, random_terms, random_word


@cocotb.test()
async def every_term_scales_its_operand_in_either_position(dut):
    table, rng = Timetable(), Random(1)
    for terms in zip(TERMS, rng.sample(TERMS, len(TERMS)), strict=True):
        table.add([(term, random_word(MACHINE, rng)) for term in terms])
    await table.check(dut)


@cocotb.test()
async def a_full_accumulator_is_brought_back_within_the_stored_bounds(dut):
    table = Timetable()
    for word in corner_words(MACHINE):
        for term in Term(8), Term(-8), Term(6, 2), Term(-6, 2):
            table.add([(term, word)] * (MAX_GAIN // term.gain))
    await table.check(dut)


@cocotb.test()
async def chains_of_any_length_add_up(dut):
    table, rng = Timetable(), Random(2)
    for _ in range(150):
        terms = random_terms(rng, rng.randint(1, 10))
        table.add([(term, random_word(MACHINE, rng)) for term in terms])
        table.pause(rng.randrange(2))
    await table.check(dut)
