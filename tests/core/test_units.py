"""The table of units is all that the issue logic, the model and the compiler know of timing."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random

import pytest

from paircore.compiler.estimate import estimate
from paircore.compiler.link import compile_program
from paircore.compiler.trace import receive, send, trace
from paircore.machine import Machine
from paircore.machine.isa import PORTS, Fault, Opcode
from paircore.machine.units import Unit
from paircore.targets.choice import configure
from paircore.targets.core import Job, run_simulator, simulate, words_of
from paircore.toolchain.cache import cached
from paircore.toolchain.simulators import build_lockstep, lockstep_simulator
from paircore.toolchain.sources import write_rtl
from tests.support.random_jobs import random_job
from tests.support.random_programs import random_image, save

SECOND_MULTIPLIER = """
  pc_multiplier #(.Unit(UnitSecond)) u_second (
    .clk_i, .clear_i(clear), .tag_i(tags[0]), .operands_i(operands[0]),
    .product_o(g_slot[0].results[UnitSecond])
  );
endmodule"""


class WithThirdWriter(Machine):
    """MULFP has a multiplier of its own, which takes no operands while it is busy."""

    @cached_property
    def units(self):
        adder, multiplier, *rest = Machine(self.arithmetic).units
        rounds = dict(multiplier.rounds)
        own = {Opcode.MULFP: rounds.pop(Opcode.MULFP)}
        second = replace(multiplier, name="second", rounds=own, buffered=False)
        return adder, replace(multiplier, rounds=rounds), second, *rest


USUAL = configure()
EXTENDED = WithThirdWriter(USUAL.arithmetic)


@pytest.fixture(scope="module")
def extended_simulator():
    def build(folder):
        rtl, core = write_rtl(EXTENDED, folder), folder / "rtl/pc_core.sv"
        core.write_text(core.read_text().replace("endmodule", SECOND_MULTIPLIER))
        build_lockstep(EXTENDED, rtl, folder)

    # The usual simulator's folder is named after everything else that goes into this one.
    usual = lockstep_simulator(USUAL)
    return cached("extended", [usual.parent.name, Path(__file__)], build) / usual.name


def test_every_opcode_has_ports_and_one_unit_that_suits_them(machine):
    optional = {Opcode.INVERT: machine.inverter, Opcode.NOP: machine.profile.is_wide}
    optional[Opcode.RANDOM] = machine.profile.hardened
    legal = [opcode for opcode in Opcode if optional.get(opcode, True)]
    assert sorted(opcode for unit in machine.units for opcode in unit.rounds) == legal
    assert machine.units[: len(machine.writers)] == machine.writers
    for opcode, unit in machine.unit_of.items():
        assert PORTS[opcode].writes == (unit in machine.writers)


@pytest.mark.parametrize(("rounds", "latency", "interval"), [(1, 3, 4), (2, 1, 1)])
def test_a_latency_that_the_scoreboard_cannot_book_is_refused(rounds, latency, interval):
    with pytest.raises(ValueError, match="longer latency for the inverter"):
        Unit("inverter", {Opcode.MULFP: rounds}, latency, interval)


@pytest.mark.parametrize("seed", range(4))
def test_a_row_and_a_module_make_a_unit_that_runs_in_lock_step(extended_simulator, seed, tmp_path):
    image = random_image(EXTENDED, seed)
    job, words = random_job(image, EXTENDED, Random(seed))
    (outcome,) = run_simulator([extended_simulator], save(image, EXTENDED, tmp_path), [job])
    assert (outcome.fault, outcome.words) == (Fault.NONE, words)


def test_the_compiler_uses_a_new_unit_and_predicts_its_cycles(extended_simulator, tmp_path):
    def main():
        x, y = receive(), receive()
        z = x.with_upper(y)
        for _ in range(6):
            z, x, y = z * z.conjugate() + z, x * y, x * x
        send(z.re() + x + y)

    program, job = trace(USUAL.curve, {"main": main}), Job(words=words_of([3, 5], USUAL))
    (usual,) = simulate(save(compile_program(program, USUAL), USUAL, tmp_path), [job], "model")
    image = compile_program(program, EXTENDED)
    (outcome,) = run_simulator([extended_simulator], save(image, EXTENDED, tmp_path), [job])
    assert outcome.words == usual.words
    assert outcome.cycles == estimate(image, EXTENDED, 0).total() != usual.cycles
