"""The hardened core as its host sees it, in lock-step with the model."""

from dataclasses import replace

import pytest

from paircore import InputError, pair
from paircore.compiler.replay import replay
from paircore.errors import MismatchError
from paircore.formats.elements import from_numbers
from paircore.jobs.session import Job, Session
from paircore.jobs.signatures import random_layout
from paircore.machine import load_profile
from paircore.machine.isa import CONTROLS, Fault
from paircore.microcode.groups import G1, G2
from paircore.microcode.programs.catalog import suite_program
from paircore.targets.choice import choose_target
from paircore.targets.core import numbers_of, simulate
from tests.support import hardened
from tests.support.hardened import CURVE, SECRET_JOBS, core, signing, verifying

CORE = core()
GROUPS = pytest.mark.parametrize("group", [G1, G2], ids=str)


def on_pins(job, **host):
    return replace(CORE.job(Session(CORE).task(job), CORE.rom(suite_program)), **host)


def run(*jobs, on="rtl"):
    return simulate(CORE.rom(suite_program), jobs, on)


def drawing(count, **host):
    return on_pins(Job(random_layout(CORE.design), [{}] * count), **host)


@pytest.mark.parametrize("name", SECRET_JOBS)
def test_a_job_with_a_secret_gives_what_the_suite_gives(name):
    plain = core("suite")
    (outcome,) = run(on_pins(SECRET_JOBS[name](CORE.design), stall_seed=3))
    wanted = Session(plain).answer(Session(plain).task(SECRET_JOBS[name](plain.design)))
    assert (outcome.fault, wanted.fault) == (Fault.NONE, Fault.NONE)
    assert numbers_of(outcome.words, CORE.machine) == wanted.numbers


@pytest.mark.parametrize("name", [*SECRET_JOBS, "sign"])
def test_without_entropy_a_job_waits_and_takes_no_secret(name):
    """The source is stuck: it offers the same word for ever. Only a comb's table may go in."""
    job = SECRET_JOBS.get(name, lambda design: signing(design, G2))(CORE.design)
    (outcome,) = run(on_pins(job, entropy_seed=0, abort_cycle=20_000), on="model")
    table = job.layout.inputs[0].numbers * CORE.integer_words if name.startswith("comb") else 0
    assert (outcome.fault, outcome.words, outcome.words_taken) == (Fault.ABORTED, [], table)


def test_a_stuck_source_gives_nothing_and_the_next_job_runs():
    stuck, working = run(drawing(1, entropy_seed=0, abort_cycle=2000), drawing(1))
    assert (stuck.fault, stuck.words) == (Fault.ABORTED, [])
    assert working.fault == Fault.NONE and any(working.words)


def test_a_verification_needs_no_entropy():
    jobs = (on_pins(verifying(CORE.design, G2, message), entropy_seed=0) for message in (0, 1))
    assert [numbers_of(each.words, CORE.machine) for each in run(*jobs)] == [[1], [0]]


@pytest.mark.parametrize("stall_seed", [0, 5])
def test_random_numbers_are_the_source_s_words_after_two_for_the_wipe(stall_seed):
    word, words = 77, []
    for _ in range(2 + 3 * CORE.integer_words):
        words.append(word)
        for shift in (13, -17, 5):
            word ^= (word << shift if shift > 0 else word >> -shift) & 0xFFFFFFFF
    (outcome,) = run(drawing(3, entropy_seed=77, stall_seed=stall_seed))
    wanted = [n % 2 ** (CURVE.p.bit_length() - 1) for n in numbers_of(words[2:], CORE.machine)]
    assert numbers_of(outcome.words, CORE.machine) == wanted


@GROUPS
@pytest.mark.parametrize("k", [hardened.SECRET, 0], ids=["key", "zero"])
def test_it_signs_as_the_suite_does(group, k):
    (outcome,) = run(on_pins(signing(CORE.design, group, k)), on="rtl" if k else "model")
    assert outcome.fault == Fault.NONE
    assert from_numbers(numbers_of(outcome.words, CORE.machine)) == hardened.signature(group, k)


@GROUPS
def test_a_signature_that_does_not_verify_never_leaves(group):
    """Here the check gets another key, or the signing another message than the check."""
    right = on_pins(signing(CORE.design, group))
    other_key = on_pins(signing(CORE.design, group, key=hardened.key(group, 2)))
    other_message = replace(right, words=[right.words[0] ^ 1, *right.words[1:]])
    for job in (other_key, other_message):
        (outcome,) = run(job, on="model")
        assert (outcome.fault, outcome.words) == (Fault.ALERT, [])


def test_an_alert_locks_the_core_until_a_reset():
    wrong = on_pins(signing(CORE.design, G1, key=hardened.key(G1, 2)))
    first, locked, _, after = run(wrong, drawing(1), drawing(1, reset_cycle=1), drawing(1))
    assert (first.fault, locked.fault, locked.words) == (Fault.ALERT, Fault.ALERT, [])
    assert after.fault == Fault.NONE and any(after.words)


def test_python_reports_an_alert_as_a_fault_of_the_core():
    with pytest.raises(MismatchError, match="stopped with the fault alert"):
        Session(CORE).run(signing(CORE.design, G1, key=hardened.key(G1, 2)))


def test_the_instruction_count_is_that_of_the_program():
    jobs = [drawing(2), on_pins(SECRET_JOBS["multiply-g2"](CORE.design), stall_seed=9)]
    rom = CORE.rom(suite_program)
    for job, outcome in zip(jobs, run(*jobs), strict=True):
        steps = replay(rom.image, rom.machine, job.entry, job.items, job.options)
        assert outcome.instructions == sum(s.instruction.opcode not in CONTROLS for s in steps) > 0


def test_neither_the_key_nor_the_entropy_changes_the_cycles():
    keys = (0, 1, CURVE.r - 1, hardened.SECRET)
    jobs = (
        on_pins(hardened.multiplying(CORE.design, G2, k), entropy_seed=n + 1)
        for n, k in enumerate(keys)
    )
    assert len({tuple(outcome.cycles_at) for outcome in run(*jobs, on="model")}) == 1


@pytest.mark.parametrize("keys", ["read_ports = 2\nshared_port = false", "deep_pipeline = true"])
def test_a_datapath_that_it_does_not_guard_is_refused(keys, tmp_path):
    (path := tmp_path / "own.toml").write_text(f"hardened = true\ndigit_bits = 32\n{keys}")
    with pytest.raises(InputError, match="hardened needs read_ports = 1"):
        load_profile(path)


def test_the_pairing_that_it_cannot_mask_is_refused(tmp_path):
    (path := tmp_path / "own.toml").write_text("hardened = true\ncall_depth = 8")
    with pytest.raises(InputError, match="has no beta-weil pairing"):
        pair(curve="bn254", pairing="beta-weil", profile=path, on="model")


def test_affine_coordinates_are_refused():
    with pytest.raises(InputError, match="randomises its coordinates"):
        choose_target(CURVE, "model", "hardened", coordinates="affine")
