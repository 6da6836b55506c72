"""The programs that a core's ROM or a CPU's library can hold."""

from paircore.compiler import ir
from paircore.compiler.join import joined
from paircore.errors import InputError
from paircore.machine import Profile
from paircore.microcode.design import Design, Source
from paircore.microcode.programs import proofs, signatures
from paircore.microcode.programs.fixed_argument import fixed_argument_program
from paircore.microcode.programs.groth16 import groth16_program
from paircore.microcode.programs.hashing import hash_program
from paircore.microcode.programs.mixed import mixed_program
from paircore.microcode.programs.multiples import comb_program, multiply_program
from paircore.microcode.programs.pairings import PAIRINGS, lone_pairing_program, pairing_program
from paircore.microcode.programs.parallel import weil_program
from paircore.microcode.programs.signing import signing_program
from paircore.microcode.programs.sums import sums_program

DEFAULT_PROGRAM = "pairing"
SUITE = "suite"
_PARTS = {
    "pairing": pairing_program,
    "lines": fixed_argument_program,
    "mixed": mixed_program,
    "groth16": groth16_program,
    "multiply": multiply_program,
    "comb": comb_program,
    "hash": hash_program,
    "sums": sums_program,
    "verify-g1": signatures.verify_g1_program,
    "verify-g2": signatures.verify_g2_program,
    "batch-g1": signatures.batch_g1_program,
    "batch-g2": signatures.batch_g2_program,
    proofs.VERIFY: proofs.verify_program,
    proofs.PREPARED: proofs.prepared_program,
}


def suite_program(design: Design) -> ir.Program:
    """All those programs at once, and a hardened core's own. The other pairings are left out."""
    sources = (*_PARTS.values(), *[signing_program] * design.hardened)
    programs = [source(design) for source in sources]
    names = (name for program in programs for name in program.entries)
    return joined(programs, [n for n in names if n.removesuffix(" each") not in PAIRINGS[1:]])


PROGRAMS = _PARTS | {SUITE: suite_program, "weil": weil_program}


def held_by(profile: Profile, source: Source) -> Source:
    """The program that a core of this profile holds, to run `source`'s entry points."""
    if profile.suite and source is weil_program:
        raise InputError("the suite holds no beta-weil pairing; use another profile")
    if profile.hardened and source is weil_program:
        raise InputError("a hardened core has no beta-weil pairing, which would not be masked")
    is_built_in = source in (*PROGRAMS.values(), lone_pairing_program)
    return suite_program if profile.suite and is_built_in else source


def program_named(name: str) -> Source:
    if name not in PROGRAMS:
        raise InputError(f"unknown program {name[:40]!r}; choose from {', '.join(PROGRAMS)}")
    return PROGRAMS[name]
