"""Cycle counts: independent of the operands, predictable, and within their targets."""

import pytest

from paircore import pair
from paircore.compiler.estimate import estimate
from paircore.formats import Pair
from paircore.targets.core import simulate
from paircore.toolchain.roms import pairing_rom
from tests.support.pairing_jobs import generators, pairing_job, pairs_in_a_chunk
from tests.support.plain_groups import g1_multiple, g2_multiple

TARGETS = {  # on bn258, without validation
    "compact": {"optimal-ate": 150_000, "r-ate": 285_000, "ate": 430_000},
    "fast": {"optimal-ate": 42_000, "r-ate": 77_000, "ate": 120_000},
}


def test_valid_inputs_of_one_length_spend_the_same_cycles_everywhere(machine, pairing):
    curve = machine.curve
    p, q = g1_multiple(curve, curve.g1, curve.r - 1), g2_multiple(curve, curve.g2, 12345)
    inputs = [
        [Pair(curve.g1, curve.g2), Pair(p, curve.g2)],  # these cancel
        [Pair(p, q), Pair(None, q)],
        [Pair(p, None), Pair(None, None)],
    ]
    jobs = [pairing_job(machine, pairs, pairing) for pairs in inputs]
    first, *others = simulate(pairing_rom(machine), jobs, "model")
    assert not first.fault
    assert all(other.cycles_at == first.cycles_at for other in others)


def test_the_model_alone_runs_exactly_as_the_rtl(machine):
    job = pairing_job(machine, [generators(machine)])
    rom = pairing_rom(machine)
    assert simulate(rom, [job], "model") == simulate(rom, [job], "rtl")


def test_the_compiler_predicts_the_cycles_at_every_address(machine, pairing):
    rom = pairing_rom(machine)
    for count, validate in (1, False), (pairs_in_a_chunk(machine) + 1, True):
        job = pairing_job(machine, [generators(machine)] * count, pairing, validate)
        (outcome,) = simulate(rom, [job], "model")
        spent = {pc: cycles for pc, cycles in enumerate(outcome.cycles_at) if cycles}
        assert estimate(rom.image, machine, job.entry, job.items, job.options) == spent


@pytest.mark.parametrize(
    ("profile", "pairing"), [(profile, name) for profile in TARGETS for name in TARGETS[profile]]
)
def test_a_pairing_meets_its_target(profile, pairing):
    result = pair(curve="bn258", profile=profile, pairing=pairing, on="model", validate=False)
    assert result.cycles <= TARGETS[profile][pairing]
