"""The simulator behind `make faults` and `make leakage` is the RTL, with all of its state."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from paircore.machine.isa import Fault
from paircore.targets.core import simulate
from tests.support.campaigns import simulator_tools  # noqa: F401 (a fixture)
from tests.support.configurations import slow
from verification.bls_jobs import HARDENED, PLAIN, signer_on
from verification.simulator.layout import BLOCKS, block_of


def ended(simulator, job):
    run = yield from simulator.start(job, entropy=1)
    yield from run.advance()
    return run.host


@pytest.mark.parametrize("profile", [HARDENED, slow(PLAIN)])
def test_it_gives_the_words_and_cycles_of_the_lock_step_simulator(profile):
    """The jobs differ, so the lanes go their own ways."""
    signer, rng = signer_on(profile), Random(1)
    signed = signer.signed(rng)
    multiplication = signer.multiplication(signed.hashed, signed.secret, rng)
    too_large = replace(multiplication, words=[2**32 - 1] * len(multiplication.words))
    jobs = [multiplication, too_large, signer.verification(signed, signed.signature)]
    hosts = signer.simulator.play(ended(signer.simulator, job) for job in jobs)
    assert [(h.output, h.error, h.done - 1, h.taken) for h in hosts] == [
        (o.words, o.fault, o.cycles, o.words_taken) for o in simulate(signer.rom, jobs, "rtl")
    ]
    assert [host.output for host in hosts] == [
        signer.words(signed.signature),
        [],
        signer.verdict(True),
    ]
    assert hosts[1].error == Fault.OUT_OF_RANGE


def test_a_doubled_module_keeps_its_own_flip_flops():
    names = signer_on(HARDENED).simulator.layout.flip_flops
    for module, state in (("u_controller.", "phase_q"), ("u_io_buffer.", "flag_o")):
        first = {name for name in names if name.startswith(module)}
        second = {name.partition("u_shadow.")[2] for name in names if f"u_shadow.{module}" in name}
        assert first == second and module + state in first


def test_a_sample_counts_the_stored_bits_that_change_in_each_block():
    signer, rng = signer_on(HARDENED), Random(2)
    simulator, job = signer.simulator, signer.multiplication(signer.point(rng), 5, rng)
    places = simulator.layout.flip_flops | simulator.layout.memories
    toggles = np.zeros((400, len(BLOCKS) + 1), np.int16)

    def compare():
        run = yield from simulator.start(job, entropy=1)
        for cycle in range(len(toggles)):
            before, counts = run.state.copy(), [0] * len(BLOCKS)
            yield from run.advance(cycle + 1, toggles=toggles)
            changed = np.bitwise_count(before ^ run.state)
            for name, place in places.items():
                counts[block_of(name)] += int(changed[place.words].sum())
            assert list(toggles[cycle]) == [*counts, sum(counts)]

    simulator.play([compare()])
    assert toggles.any(axis=0).all()


def test_a_failure_in_any_thread_is_raised():
    def script(number):
        assert number != 40
        yield from ()

    with pytest.raises(AssertionError):
        signer_on(PLAIN).simulator.play(map(script, range(99)), threads=2)
