"""What every bench shares: its machine, the clock, and words as they lie on the wires."""

import json
from collections.abc import Iterable
from pathlib import Path

from cocotb.triggers import Timer

from paircore.compiler.image import Image, Word
from paircore.targets.choice import configure

# The launcher leaves these in the simulator's working folder.
MACHINE = configure(**json.loads(Path("options.json").read_text()))
IMAGE = Image.load(Path())

SLICES = range(MACHINE.beats - 1, -1, -1)  # in the order in which they cross the port
SLICE_BITS = MACHINE.word_bits // MACHINE.beats
_COEFFICIENTS = MACHINE.arithmetic.coefficients
_COEFFICIENT_BITS = MACHINE.arithmetic.coefficient_bits
_IDLE = (
    *("to_adder", "to_multiplier", "regfile_read", "regfile_write", "regfile_store"),
    *("controller_start", "controller_abort", "start", "abort", "in_valid", "out_ready"),
    *("buffer_start", "fp_start", "from_bench"),
)


async def cycle(dut, **inputs: int) -> None:
    """Begins the next clock cycle with these inputs changed, and lets its outputs settle."""
    dut.clk.value = 1
    await Timer(1, "step")
    dut.clk.value = 0
    for name, value in inputs.items():
        dut[name].value = int(value)
    await Timer(1, "step")


async def reset(dut) -> None:
    await cycle(dut, rst_n=0, multiplier_clear=1, buffer_clear=1, **dict.fromkeys(_IDLE, 0))
    await cycle(dut)
    await cycle(dut, rst_n=1, multiplier_clear=0, buffer_clear=0)


def pack(fields: Iterable[int], bits: int) -> int:
    """Lowest field first."""
    return sum(field % (1 << bits) << i * bits for i, field in enumerate(fields))


def unpack(vector: int, bits: int, count: int) -> list[int]:
    return [(vector >> i * bits) % (1 << bits) for i in range(count)]


def signed_fields(vector: int, bits: int, count: int) -> list[int]:
    return [field - (field >> bits - 1 << bits) for field in unpack(vector, bits, count)]


def slice_of(word: Word, index: int) -> int:
    vector = pack((c for lanes in zip(*word, strict=True) for c in lanes), _COEFFICIENT_BITS)
    return unpack(vector, SLICE_BITS, MACHINE.beats)[index]


def word_of(slices: list[int]) -> Word:
    """From its slices, in the order in which they came."""
    vector = pack(reversed(slices), SLICE_BITS)
    fields = signed_fields(vector, _COEFFICIENT_BITS, 2 * _COEFFICIENTS)
    return tuple(fields[0::2]), tuple(fields[1::2])
