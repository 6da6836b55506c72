"""Flips that one defence alone must catch. The job is `multiply`, which has no check of its own."""

import re
from functools import cache
from random import Random

import numpy as np

from tests.support.campaigns import UNITS, seen, simulator_tools  # noqa: F401 (a fixture)
from verification.bls_jobs import HARDENED, PLAIN, Case, signer_on
from verification.faults.aims import logic_faults
from verification.faults.bench import Bench, Flip, Outcome
from verification.faults.sites import REGISTERS, Stratum

HARMLESS = {Outcome.NO_EFFECT, Outcome.ALERT}
SPAN = 2000  # cycles at the job's end, so that each run is short


@cache
def bench_on(profile, entropy=1):
    signer, rng = signer_on(profile), Random(1)
    signed = [signer.signed(rng) for _ in range(2)]
    jobs = [signer.multiplication(each.hashed, each.secret, rng) for each in signed]
    rights = [signer.words(each.signature) for each in signed]
    return Bench(signer, list(map(Case, jobs, rights)), entropy)


def outcomes(bench, sites, cycles, count):
    rng = Random(1)
    return seen(bench, [Flip(0, rng.choice(cycles), sites.draw(rng)) for _ in range(count)])


def named(bench, pattern):
    places = bench.simulator.layout.flip_flops | bench.simulator.layout.memories
    return Stratum({name: place for name, place in places.items() if re.search(pattern, name)})


def require_caught_only_on_hardened(pattern, count):
    for profile in (PLAIN, HARDENED):
        bench = bench_on(profile)
        cycles = range(bench.clean.done - SPAN, bench.clean.done)
        found = outcomes(bench, named(bench, pattern), cycles, count)
        if profile == PLAIN:
            assert Outcome.WRONG_RESULT in found
        else:
            assert Outcome.ALERT in found and found <= HARMLESS


def test_a_flip_in_a_register_is_caught():
    require_caught_only_on_hardened(r"u_regfile\.u_ram", 400)


def test_a_flip_in_the_program_or_its_constants_is_caught():
    require_caught_only_on_hardened(r"^u_program", 4000)
    require_caught_only_on_hardened(r"u_constants", 400)


def test_a_flip_in_a_controller_is_caught():
    require_caught_only_on_hardened(r"u_controller", 400)


def test_a_flip_in_an_io_buffer_is_caught():
    require_caught_only_on_hardened(r"u_io_buffer", 200)


def test_a_flip_in_a_unit_is_caught():
    require_caught_only_on_hardened(UNITS, 400)


def test_a_logic_fault_passes_the_check_bits():
    bench = bench_on(HARDENED)
    cycles = range(bench.clean.done - 2 * SPAN, bench.clean.done - SPAN)
    assert Outcome.WRONG_RESULT in seen(bench, logic_faults(bench, cycles, 40, Random(1)))


def test_once_sending_has_begun_no_logic_fault_changes_a_word():
    for profile in (PLAIN, HARDENED):
        bench = bench_on(profile)
        cycles = range(bench.clean.first_sent, bench.clean.done)
        found = seen(bench, logic_faults(bench, cycles, 3000, Random(1)))
        assert (found <= HARMLESS) == (profile == HARDENED)


def after_flips_in_both(bench, cycle, name, bit):
    """The same fault in both controllers, which their comparison cannot see."""
    places = named(bench, name).places
    assert {"u_shadow" in each for each in places} == {False, True}

    def script():
        run = yield from bench.references[0].at(cycle)
        for place in places.values():
            for row in range(place.rows):
                run.flip(place, row, bit)
        yield from run.advance()
        return run.host

    return bench.simulator.play([script()])[0]


def test_the_stack_s_check_bits_catch_what_strikes_both_stacks():
    bench = bench_on(HARDENED)
    host = after_flips_in_both(bench, bench.clean.done - SPAN, r"stack_q", bit=1)
    assert host.alert and not host.output


def test_the_instruction_count_shows_a_routine_that_both_controllers_ran_too_often():
    bench = bench_on(HARDENED)
    cycle = bench.routines.index("image_g2_1") + 1
    host = after_flips_in_both(bench, cycle, r"frame_q\.runs", bit=1)
    assert not host.alert and host.instructions != bench.clean.instructions


def test_the_wipe_first_writes_noise_that_follows_the_entropy_and_not_the_key():
    def midway(entropy, case):
        bench = bench_on(HARDENED, entropy)
        (place,) = bench.strata[REGISTERS].places.values()
        cycle = (bench.clean.done + bench.wiped) // 2 - 10
        (run,) = bench.simulator.play([bench.references[case].at(cycle)])
        return run.state[place.words].reshape(place.rows, -1), place.width

    (noise, width), (other_key, _), (other_entropy, _) = midway(1, 0), midway(1, 1), midway(2, 0)
    assert np.array_equal(noise, other_key)
    assert (noise != other_entropy).any(axis=1).all()
    assert len({row.tobytes() for row in noise}) == len(noise)
    assert 0.45 < np.bitwise_count(noise).sum() / (len(noise) * width) < 0.55
