"""A job validates unless its options have NO_VALIDATE without VALIDATE, wherever it runs."""

from dataclasses import replace

import pytest

from paircore.curves import curve_named
from paircore.formats import Pair
from paircore.machine import load_profile
from paircore.machine.isa import ENTRY_BITS, Fault, Instruction, Opcode
from paircore.machine.machine import build_machine
from paircore.microcode.design import Design
from paircore.microcode.groups import G1
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.microcode.programs.operations import halves_program
from paircore.targets.choice import choose_target
from paircore.targets.core import Job, simulate
from paircore.targets.spread import spread
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import require_cpu
from tests.support.interpreted import CORE_WORDS, Interpreted, traced
from tests.support.pairing_jobs import pairing_task
from tests.support.random_programs import assembled

CURVE = curve_named("bn254")
VALIDATING = (0x00, 0x01, 0x11, 0xE0, 0xF1)
TAKE_NO_POINT_OF_G1_FIRST = ("precompute", "comb", "comb-plus", "hash", "decompress")


def off_the_curve(target, source, entry, options):
    task = pairing_task(target, [Pair((1, 3), CURVE.g2)])
    return target.run(replace(task, source=source, entry=entry, options=options)).fault


@pytest.mark.parametrize("on", ["rtl", "model", "x86-64"])
def test_only_the_named_bit_skips_validation(on):
    if on in ARCHITECTURES:
        require_cpu(on)
    job = choose_target("bn254", on), PROGRAMS["pairing"], "optimal-ate"
    assert {off_the_curve(*job, options) for options in VALIDATING} == {Fault.NOT_ON_CURVE}
    assert off_the_curve(*job, 0x10) is Fault.NONE


@pytest.mark.parametrize("on", ["rtl", pytest.param("x86-64", marks=pytest.mark.slow)])
@pytest.mark.parametrize("entry", ["optimal-ate", "optimal-ate each"])
def test_so_it_is_on_a_cluster(on, entry):
    if on in ARCHITECTURES:
        require_cpu(on)
    single = choose_target("bn258", on)
    curve = single.design.curve
    task = pairing_task(single, [Pair(curve.g1, curve.g2), Pair((1, 3), curve.g2)])
    cluster, task = spread(single, 2, replace(task, entry=entry))
    faults = {cluster.run(replace(task, options=options)).fault for options in VALIDATING}
    assert faults == {Fault.NOT_ON_CURVE}
    assert cluster.run(replace(task, options=0x10)).fault is Fault.NONE


@pytest.mark.parametrize(
    "name", ["pairing", "lines", "mixed", "groth16", "multiply", "comb", "weil"]
)
def test_every_entry_validates_by_default(name):
    target, source = Interpreted(Design(CURVE, CORE_WORDS)), PROGRAMS[name]
    group = (name in ("multiply", "comb")) << G1.option
    for entry in set(traced(source, target.design).entries) - set(TAKE_NO_POINT_OF_G1_FIRST):
        faults = {off_the_curve(target, source, entry, group | options) for options in VALIDATING}
        assert faults == {Fault.NOT_ON_CURVE}, entry


def test_a_timed_miller_loop_validates_by_default():
    target = Interpreted(Design(CURVE, CORE_WORDS))
    assert off_the_curve(target, halves_program, "miller-loop", 0) is Fault.NOT_ON_CURVE


def test_an_entry_past_a_small_memory_does_not_wrap_round(tmp_path):
    machine = build_machine(curve_named("bn258"), replace(load_profile("fast"), program_words=64))
    rom = assembled([Instruction(Opcode.HALT)], machine, tmp_path)
    first, *others = simulate(rom, [Job(entry) for entry in range(1 << ENTRY_BITS)], "rtl")
    assert first.fault == Fault.NONE
    assert {outcome.fault for outcome in others} == {Fault.ILLEGAL_INSTRUCTION}
