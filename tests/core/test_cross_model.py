"""The C model is the same machine on every CPU, down to the cycles spent at each address."""

from functools import cache

import pytest

from paircore.targets.choice import configure
from paircore.targets.core import numbers_of, run_simulator, simulate
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.simulators import model_simulator
from tests.support.configurations import slow
from tests.support.cpus import require_cpu
from tests.support.pairing_jobs import generators, pairing_job


@cache
def native_run(curve, multiplier):
    machine = configure(curve, "fast", multiplier)
    rom, job = pairing_rom(machine), pairing_job(machine, [generators(machine)], validate=False)
    (outcome,) = simulate(rom, [job], "model")
    return rom, job, outcome


@pytest.mark.parametrize("cpu", ["x86", "armv7", "aarch64"])
@pytest.mark.parametrize(
    ("curve", "multiplier"), [("bn258", "hmm"), ("bn254", "montgomery"), slow("bls12-381", "hmm")]
)
def test_one_rom_gives_the_same_pairing_in_the_same_cycles(curve, multiplier, cpu):
    architecture = require_cpu(cpu)
    rom, job, native = native_run(curve, multiplier)
    assert tuple(numbers_of(native.words, rom.machine)) == rom.machine.curve.gt
    program = model_simulator(rom.machine, architecture=architecture)
    assert run_simulator([*architecture.launcher(), program], rom, [job]) == [native]
