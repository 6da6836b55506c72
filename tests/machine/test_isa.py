"""Encodings lose nothing."""

from random import Random

import pytest

from paircore.machine.isa import (
    COUNT_BITS,
    MODE_BITS,
    SUMS,
    TARGET_BITS,
    Bank,
    Encoding,
    Instruction,
    Opcode,
    Operand,
    Term,
)
from tests.support.operands import TERMS, decoded, is_within


def test_every_term_survives_encoding():
    assert [Term.decode(term.encode()) for term in TERMS] == TERMS


@pytest.mark.parametrize("address_bits", [5, 6, 10])
def test_instructions_survive_encoding(address_bits):
    encoding, rng = Encoding(address_bits), Random(address_bits)

    def field(bits):
        return rng.choice([0, (1 << bits) - 1, rng.getrandbits(bits)])

    for opcode in [*Opcode] * 50:
        operands = [Operand(rng.choice(list(Bank)), field(address_bits)) for _ in range(3)]
        rest = {"target": field(TARGET_BITS), "count": field(COUNT_BITS)}
        if opcode in SUMS:
            rest = {"term_a": rng.choice(TERMS), "term_b": rng.choice(TERMS)}
        instruction = Instruction(opcode, field(MODE_BITS), *operands, **rest)
        word = encoding.encode(instruction)
        assert word.bit_length() <= encoding.bits
        assert encoding.decode(word) == instruction


@pytest.mark.parametrize(
    "field",
    [
        {"mode": 1 << MODE_BITS},
        {"count": 1 << COUNT_BITS},
        {"target": 1 << TARGET_BITS},
        {"a": Operand(offset=1 << 6)},
        {"dst": Operand(offset=-1)},
    ],
)
def test_a_value_never_spills_into_the_next_field(field):
    with pytest.raises(ValueError, match="does not fit"):
        Encoding(6).encode(Instruction(Opcode.CALL, **field))


def test_field_elements_survive_storage_and_keep_to_the_bounds(machine):
    arithmetic, p, rng = machine.arithmetic, machine.curve.p, Random(1)
    unit = pow(arithmetic.montgomery_factor, -1, p)
    largest = [p // 2 * unit % p, -(p // 2) * unit % p]
    for number in [0, 1, p - 1, *largest, *(rng.randrange(p) for _ in range(200))]:
        stored = arithmetic.encode(number)
        assert decoded(stored, machine) == number
        assert is_within((stored, stored), arithmetic.stored_bounds)
