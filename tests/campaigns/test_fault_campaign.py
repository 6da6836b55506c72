"""Seeded samples of `make faults`."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from tests.support.campaigns import seen, simulator_tools  # noqa: F401 (a fixture)
from verification.bls_jobs import HARDENED, PLAIN, signer_on
from verification.campaigns import SEED
from verification.faults import campaign
from verification.faults.__main__ import main
from verification.faults.aims import WINDOWS, flips, lone_bits, mends
from verification.faults.bench import FORBIDDEN, Flip, Outcome
from verification.faults.campaign import bench_for, trials
from verification.faults.sites import REGISTERS, Site, check_bits

NEGATED, INFINITY = 0, 2  # among the false signatures
LOWEST_OF_PRODUCT = Site("u_multiplier.g_width.g_coef[0].lower_q", 0, 0)
BOTH = pytest.mark.parametrize("profile", [PLAIN, HARDENED])


def sampled(scenario, count):
    return {outcome for trial in trials(scenario, count, SEED) for outcome in trial.outcomes}


def require_true_only_on_suite(profile, outcomes):
    assert (Outcome.TRUE_VERDICT in outcomes) == (profile == PLAIN)
    assert profile == PLAIN or (outcomes.isdisjoint(FORBIDDEN) and Outcome.ALERT in outcomes)


@BOTH
def test_a_wrong_signature_leaves_suite_and_never_hardened(profile):
    outcomes = sampled(f"{profile}/sign/all", 180) | sampled(f"{profile}/sign/result", 1200)
    assert (Outcome.WRONG_RESULT in outcomes) == (profile == PLAIN)
    assert profile == PLAIN or (outcomes.isdisjoint(FORBIDDEN) and Outcome.ALERT in outcomes)


@BOTH
def test_a_flip_skips_the_wipe_on_suite_and_never_on_hardened(profile):
    assert (Outcome.WIPE_SKIPPED in sampled(f"{profile}/sign/wipe", 1800)) == (profile == PLAIN)


def test_a_false_signature_never_verifies_on_hardened():
    outcomes = sampled(f"{HARDENED}/verify/all", 180) | sampled(f"{HARDENED}/verify/result", 1200)
    assert outcomes.isdisjoint(FORBIDDEN) and Outcome.ALERT in outcomes


@BOTH
def test_a_flipped_word_of_the_verdict_is_true_only_on_suite(profile):
    bench, site = bench_for(profile, "verify", SEED), Site("u_io_buffer.integer_q[0]", 0, 0)
    chosen = [Flip(NEGATED, cycle, site) for cycle in WINDOWS["result"](bench)]
    require_true_only_on_suite(profile, seen(bench, chosen))


def test_the_signature_s_check_catches_a_logic_fault():
    outcomes = sampled(f"{HARDENED}/sign/logic", 24)
    assert outcomes.isdisjoint(FORBIDDEN) and Outcome.ALERT in outcomes


@BOTH
def test_a_logic_fault_in_the_verdict_is_true_only_on_suite(profile):
    bench = bench_for(profile, "verify", SEED)
    layout = bench.simulator.layout
    ones = "g_adder[0].u_adder.g_lane[0].g_coef[5].g_slice[0].sum_q", LOWEST_OF_PRODUCT.name
    sites = [Site(name, 0, 0) for name in ones]  # the number 1, in Montgomery form and out of it
    cycles = range(bench.clean.first_sent - 800, bench.clean.first_sent)
    chosen = [Flip(NEGATED, at, site, check_bits(layout, site)) for at in cycles for site in sites]
    require_true_only_on_suite(profile, seen(bench, chosen))


@BOTH
def test_a_logic_fault_chooses_a_signatures_other_root_only_on_suite(profile):
    bench = bench_for(profile, "verify", SEED)
    cycles = [at for at in WINDOWS["roots"](bench) if bench.routines[at].startswith("negate")]
    site = LOWEST_OF_PRODUCT
    chosen = [Flip(NEGATED, at, site, check_bits(bench.simulator.layout, site)) for at in cycles]
    require_true_only_on_suite(profile, seen(bench, chosen))


@BOTH
def test_a_flip_takes_a_key_out_of_the_product_only_on_suite(profile):
    bench = bench_for(profile, "verify", SEED)
    (found,) = bench.simulator.play([lone_bits(bench, INFINITY)])
    in_adder = [flip for flip in found if "u_adder" in flip.site.name]
    chosen = [flip for flip in in_adder if bench.routines[flip.cycle] == "make_couple"]
    require_true_only_on_suite(profile, seen(bench, chosen))


@BOTH
def test_a_flip_mends_a_message_that_is_one_bit_from_the_signed_one_only_on_suite(profile):
    bench = bench_for(profile, "near-miss", SEED)
    (found,) = bench.simulator.play([mends(bench, 0)])
    in_multiplier = [flip for flip in found if "u_multiplier" in flip.site.name]
    require_true_only_on_suite(profile, seen(bench, in_multiplier[:8]))


@BOTH
def test_a_flip_mends_a_signature_that_is_one_bit_from_a_true_one_only_on_suite(profile):
    signer, bit = signer_on(profile), 9
    signed, simulator = signer.signed(Random(1)), signer.simulator
    true = signer.verification(signed, signed.signature)
    false = replace(true, words=[true.words[0] ^ 1 << bit, *true.words[1:]])
    (start,) = simulator.play([simulator.start(false, 1)])

    def verdict(cycle, registers):
        run = start.copy()
        yield from run.advance(cycle)
        for name in registers:
            run.flip(simulator.layout.flip_flops[f"u_multiplier.g_width.{name}"], 0, bit)
        yield from run.advance()
        return run.host.output

    def mended(*registers):
        while_x_is_converted = (verdict(cycle, registers) for cycle in range(44, 60))
        return signer.verdict(True) in simulator.play(while_x_is_converted)

    assert mended("b_q[0][0][0]") == (profile == PLAIN)
    if profile == HARDENED:  # the aim is right, and only the check bit stands in the way
        assert mended("b_q[0][0][0]", "g_slice[0].u_parity.g_checked.g_register[0].checks_q")


def test_a_bit_that_is_set_in_a_wiped_register_is_no_jobs_data():
    bench = bench_for(PLAIN, "sign", SEED)
    ((name, place),) = bench.strata[REGISTERS].places.items()
    flip = Flip(0, bench.wiped - 1, Site(name, 9, 0))

    def left():
        run = yield from bench.references[0].flipped(flip.site, flip.cycle)
        yield from run.advance()
        return run.state[place.words].sum()

    assert bench.simulator.play([left()]) == [1]
    assert seen(bench, [flip]) == {Outcome.NO_EFFECT}


def test_skipping_ahead_ends_as_simulating_every_cycle_does():
    bench = bench_for(PLAIN, "sign", SEED)

    def agrees(flip):
        reference = bench.references[flip.case]
        whole = yield from reference.flipped(flip.site, flip.cycle)
        quick = yield from reference.finished(whole.copy())
        yield from whole.advance()
        return bytes(quick.host) == bytes(whole.host) and np.array_equal(quick.state, whole.state)

    chosen = flips(bench, "all", 240, Random(1))
    assert all(bench.simulator.play(agrees(flip) for _, flip in chosen))


def test_the_strata_hold_every_bit_once():
    bench = bench_for(HARDENED, "sign", SEED)
    places = bench.simulator.layout.flip_flops | bench.simulator.layout.memories
    assert all(stratum.bits for stratum in bench.strata.values())
    assert sorted(name for each in bench.strata.values() for name in each.places) == sorted(places)


def test_the_command_fails_on_a_hole_and_on_a_run_that_finds_nothing(monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(main, [*arguments, "--threads", "2"])

    assert run("suite/sign/all", "--scale", "0.01").exit_code == 0
    assert "shows nothing" in run("suite/sign/wipe", "--scale", "0.00001").stderr
    assert "nothing matches" in run("turbo/*").stderr
    monkeypatch.setattr(campaign, "bench_for", lambda _, *rest: bench_for(PLAIN, *rest))
    holed = run("hardened/sign/all", "--scale", "0.003")
    assert holed.exit_code == 1 and "wrong result after bit" in holed.stderr
