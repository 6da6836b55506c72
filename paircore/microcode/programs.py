"""The programs that a core's ROM or a CPU's library can hold."""

from paircore.errors import InputError
from paircore.microcode.design import Source
from paircore.microcode.fixed_argument import fixed_argument_program
from paircore.microcode.groth16 import groth16_program
from paircore.microcode.multiples import comb_program, multiply_program
from paircore.microcode.pairings import pairing_program

DEFAULT_PROGRAM = "pairing"
PROGRAMS = {
    "pairing": pairing_program,
    "lines": fixed_argument_program,
    "groth16": groth16_program,
    "multiply": multiply_program,
    "comb": comb_program,
}


def program_named(name: str) -> Source:
    if name not in PROGRAMS:
        raise InputError(f"unknown program {name[:40]!r}; choose from {', '.join(PROGRAMS)}")
    return PROGRAMS[name]
