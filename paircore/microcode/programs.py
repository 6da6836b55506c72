"""The programs that a core's ROM can hold."""

from paircore.microcode.fixed_argument import fixed_argument_program
from paircore.microcode.groth16 import groth16_program
from paircore.microcode.pairings import pairing_program

DEFAULT_PROGRAM = "pairing"
PROGRAMS = {
    "pairing": pairing_program,
    "lines": fixed_argument_program,
    "groth16": groth16_program,
}
