"""The model under the address and undefined-behaviour sanitizers, where any report is fatal."""

from dataclasses import replace
from random import Random

import pytest

from paircore.machine.isa import Fault
from paircore.targets.core import numbers_of, run_simulator
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.simulators import model_simulator
from tests.support.pairing_jobs import generators, pairing_job
from tests.support.random_jobs import random_job
from tests.support.random_programs import random_image, save

FLAGS = ("-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@pytest.fixture
def sanitized(machine):
    return [model_simulator(machine, FLAGS)]


def test_a_whole_pairing_is_clean(machine, sanitized):
    job = pairing_job(machine, [generators(machine)])
    (outcome,) = run_simulator(sanitized, pairing_rom(machine), [job])
    assert tuple(numbers_of(outcome.words, machine)) == machine.curve.gt


def test_random_programs_with_stalls_and_aborts_are_clean(machine, sanitized, tmp_path):
    for seed in range(4):
        image = random_image(machine, seed)
        job, words = random_job(image, machine, Random(seed))
        jobs = [replace(job, abort_cycle=500 + seed), replace(job, stall_seed=seed)]
        aborted, whole = run_simulator(sanitized, save(image, machine, tmp_path), jobs)
        assert (aborted.fault, whole.fault, whole.words) == (Fault.ABORTED, Fault.NONE, words)
