"""Lock-step must notice a wrong RTL, and say where."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from paircore import MismatchError
from paircore.machine.isa import Fault, Instruction, Opcode, Operand, Term
from paircore.targets.choice import configure
from paircore.targets.core import Job, run_simulator
from paircore.toolchain.cache import cached
from paircore.toolchain.simulators import build_lockstep, lockstep_simulator
from paircore.toolchain.sources import write_rtl
from tests.support.random_programs import ZERO, assembled

MACHINE = configure()
SOUND = "<= write_data_i;"
# Flips one bit of the memory cell that the environment names.
CELL = r"""$c32("std::atoi(std::getenv(\"FAULTY_CELL\"))")"""
FAULTY = f"<= write_data_i ^ Width'(int'(write_addr_i) == {CELL});"


@pytest.fixture(autouse=True)
def in_a_register_that_the_wipe_does_not_read(monkeypatch):
    monkeypatch.setenv("FAULTY_CELL", "5")


@pytest.fixture(scope="module")
def faulty_simulator():
    def build(folder):
        rtl, memory = write_rtl(MACHINE, folder), folder / "rtl/pc_ram.sv"
        source = memory.read_text()
        assert source.count(SOUND) == 1
        memory.write_text(source.replace(SOUND, FAULTY))
        build_lockstep(MACHINE, rtl, folder)

    # The sound simulator's folder is named after everything that goes into this one too.
    sound = lockstep_simulator(MACHINE)
    return cached("planted", [sound.parent.name, Path(__file__)], build) / sound.name


def copy_through(register, folder):
    """Another result comes between, or the copy would be forwarded and never meet the memory."""
    zeroing = [
        Instruction(Opcode.ADD, 0, Operand(offset=n), ZERO, term_a=Term(1)) for n in (register, 6)
    ]
    copy = Instruction(
        Opcode.ADD, 0, Operand(offset=7), Operand(offset=6), Operand(offset=register)
    )
    code = [*zeroing, replace(copy, term_a=Term(1), term_b=Term(1)), Instruction(Opcode.HALT)]
    return assembled(code, MACHINE, folder)


def test_a_flipped_bit_is_reported_with_cycle_instruction_and_both_values(
    faulty_simulator, tmp_path
):
    rom = copy_through(5, tmp_path)
    (sound,) = run_simulator([lockstep_simulator(MACHINE)], rom, [Job()])
    with pytest.raises(MismatchError) as caught:
        run_simulator([faulty_simulator], rom, [Job()])
    report = re.fullmatch(
        r"the RTL and the model disagree in cycle (\d+), "
        r"at address 2 in main \(add r7 = r6 \+ r5\): "
        r"r7 lane 0 coefficient 0 is 0x1 in the RTL and 0x0 in the model",
        str(caught.value),
    )
    assert report, caught.value
    assert sum(sound.cycles_at[:3]) < int(report[1]) <= sound.cycles
    assert caught.value.exit_status == 3


def test_a_mismatch_in_the_wipe_is_not_blamed_on_the_job(faulty_simulator, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTY_CELL", "0")
    with pytest.raises(MismatchError, match=r"in cycle \d+, during the wipe: r0 lane"):
        run_simulator([faulty_simulator], copy_through(1, tmp_path), [Job()])


def test_a_program_that_avoids_the_fault_raises_no_alarm(faulty_simulator, tmp_path):
    (outcome,) = run_simulator([faulty_simulator], copy_through(1, tmp_path), [Job()])
    assert outcome.fault == Fault.NONE
