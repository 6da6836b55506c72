"""Random machine code, in lock-step and against plain integers. A test's id holds its seed."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from paircore.compiler.replay import replay
from paircore.curves import curve_named
from paircore.machine import build_machine, load_profile
from paircore.machine.isa import (
    ENTRY_BITS,
    IO_WORD_BITS,
    MODE_BITS,
    OPCODE_BITS,
    SUMS,
    Bank,
    Fault,
    Instruction,
    Lanes,
    Opcode,
    Operand,
    Repeat,
    RequireMode,
    TakeMode,
    Term,
    alone,
)
from paircore.targets.core import Job, simulate, words_of
from paircore.toolchain.roms import pairing_rom
from tests.support.random_jobs import random_job
from tests.support.random_programs import assembled, random_image, save, to_integer

SEEDS = range(12)


def programs_and_jobs(machine, seed):
    image, rng = random_image(machine, seed), Random(seed)
    return image, [random_job(image, machine, rng) for _ in range(3)]


def second_halt(machine):
    return machine.entry_address(1) + machine.profile.slots


def with_second_halt_replaced(image, machine, bundle):
    words, at = list(image.words), second_halt(machine)
    words[at : at + len(bundle)] = map(machine.encoding.encode, bundle)
    return replace(image, words=tuple(words))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs_compute_what_integers_do_with_and_without_stalls(machine, seed, tmp_path):
    image, cases = programs_and_jobs(machine, seed)
    jobs = [replace(job, stall_seed=stalls) for job, _ in cases for stalls in (0, seed + 1)]
    outcomes = simulate(save(image, machine, tmp_path), jobs, "rtl")
    for (job, words), free, stalled in zip(cases, outcomes[::2], outcomes[1::2], strict=True):
        for outcome in free, stalled:
            assert (outcome.fault, outcome.words_taken) == (Fault.NONE, len(job.words))
            assert outcome.words == words
        assert stalled.cycles > free.cycles


@pytest.mark.parametrize("count", [0, 16])
def test_a_failed_require_that_names_no_fault_is_a_refusal(machine, count, tmp_path):
    zero = to_integer(Operand(Bank.CONSTANT), machine)
    unmet = Instruction(Opcode.REQUIRE, RequireMode.NONZERO, count=count)
    rom = assembled([*zero, unmet, Instruction(Opcode.HALT)], machine, tmp_path)
    assert simulate(rom, [Job()], "rtl")[0].fault == Fault.REFUSED


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"slots": 1, "banks": 1, "registers": 64, "program_words": 2048},
        {"slots": 2, "banks": 2, "registers": 128, "whole_integers": False},
        {"banks": 8},
    ],
    ids=["whole-integers-alone", "two-slots", "eight-banks"],
)
def test_other_widths_run_in_lock_step(keys, tmp_path):
    machine = build_machine(curve_named("bn254n"), replace(load_profile("wide"), **keys))
    for seed in range(4):
        image, cases = programs_and_jobs(machine, seed)
        outcomes = simulate(save(image, machine, tmp_path), [job for job, _ in cases], "rtl")
        assert [outcome.words for outcome in outcomes] == [words for _, words in cases]


def test_the_random_programs_run_the_whole_instruction_set(machine):
    steps = [
        step
        for image, cases in (programs_and_jobs(machine, seed) for seed in SEEDS)
        for job, _ in cases
        for step in replay(image, machine, 0, job.items, job.options)
    ]
    code = {step.instruction for step in steps}
    unused = set() if machine.curve.beta == -1 else {Opcode.SQUARE}
    unused.add(Opcode.RANDOM)  # whose numbers test_hardened.py predicts
    assert {i.opcode for i in code} == set(machine.unit_of) - unused
    assert {operand.bank for i in code for operand in i.sources} == set(Bank)
    assert {i.mode for i in code if i.opcode is Opcode.TAKE} == {0, *TakeMode}
    assert max(step.depth for step in steps) == machine.profile.call_depth

    calls = [pair for pair in pairwise(steps) if pair[0].instruction.opcode is Opcode.CALL]
    entered = {(call.instruction.mode, after.depth > call.depth) for call, after in calls}
    assert entered == {(repeat, enters) for repeat in Repeat for enters in (False, True)}

    for port in ("term_a", "term_b"):
        terms = {getattr(i, port) for i in code if i.opcode in SUMS}
        assert {term.scale for term in terms} == set(range(-Term.MAX_SCALE, Term.MAX_SCALE + 1))
        assert len({(t.turn, t.lanes) for t in terms}) == (2 * Term.MAX_TURN + 1) * len(Lanes)


@pytest.mark.parametrize("seed", range(2))
def test_an_abort_ends_the_job_at_once_and_the_next_is_right(machine, seed, tmp_path):
    image, rng = random_image(machine, seed, size=6), Random(seed)
    job, words = random_job(image, machine, rng)
    rom = save(image, machine, tmp_path)
    (whole,) = simulate(rom, [job], "model")
    moments = [*range(1, 6), *rng.sample(range(1, whole.cycles), 25), whole.cycles - 1]
    jobs = [each for cycle in moments for each in (replace(job, abort_cycle=cycle), job)]
    outcomes = simulate(rom, jobs, "rtl")
    for cycle, aborted, after in zip(moments, outcomes[::2], outcomes[1::2], strict=True):
        assert (aborted.fault, aborted.cycles) == (Fault.ABORTED, cycle + 1)
        assert aborted.words == words[: len(aborted.words)]
        assert (after.fault, after.words, after.cycles) == (Fault.NONE, words, whole.cycles)


def faulty_endings(machine):
    illegal = [Instruction(code) for code in range(1 << OPCODE_BITS) if code not in machine.unit_of]
    illegal += [Instruction(Opcode.CALL, mode) for mode in range(len(Repeat), 1 << MODE_BITS)]
    illegal += [Instruction(Opcode.HORNER, count=machine.arithmetic.coefficients)]
    endings = dict.fromkeys(illegal, Fault.ILLEGAL_INSTRUCTION) | {
        Instruction(Opcode.RETURN): Fault.CALL_STACK,
        Instruction(Opcode.CALL, target=second_halt(machine), count=1): Fault.CALL_STACK,
    }
    slots = machine.profile.slots
    bundles = {tuple(alone(ending, slots)): fault for ending, fault in endings.items()}
    for opcode in (Opcode.ADD, Opcode.MUL, Opcode.SEND, Opcode.HALT) * machine.profile.is_wide:
        bundles[tuple(reversed(alone(Instruction(opcode), slots)))] = Fault.ILLEGAL_INSTRUCTION
    return bundles


def test_a_faulty_instruction_ends_the_job_and_the_next_is_right(machine, tmp_path):
    for seed, (ending, fault) in enumerate(faulty_endings(machine).items()):
        image = random_image(machine, seed, size=4)
        job, words = random_job(image, machine, Random(seed))
        rom = save(with_second_halt_replaced(image, machine, ending), machine, tmp_path)
        before, faulty, after = simulate(rom, [job, replace(job, entry=1), job], "rtl")
        assert faulty.fault == fault, ending
        assert (after.fault, after.words, after.cycles) == (Fault.NONE, words, before.cycles)


@pytest.mark.parametrize("mode", [0, RequireMode.NONZERO])
@pytest.mark.parametrize("number", [0, 1, 1 << 200], ids=["0", "1", "2^200"])
def test_require_ends_the_job_with_its_fault_exactly_when_unmet(machine, mode, number, tmp_path):
    code = [
        Instruction(Opcode.RECEIVE),
        Instruction(Opcode.REQUIRE, mode, count=Fault.NOT_IN_G2),
        Instruction(Opcode.HALT),
    ]
    (outcome,) = simulate(
        assembled(code, machine, tmp_path), [Job(words=words_of([number], machine))], "rtl"
    )
    assert outcome.fault == (Fault.NONE if bool(number) == bool(mode) else Fault.NOT_IN_G2)


def test_arithmetic_does_not_disturb_a_conversion_that_runs_beside_it(machine, tmp_path):
    number = (machine.curve.p - 3) % (1 << machine.arithmetic.limb_bits)
    kept, spare = Operand(), Operand(offset=1)
    beside = [Instruction(Opcode.MUL, 0, spare, kept, kept)]
    beside += [Instruction(Opcode.ADD, 0, spare, kept, term_a=Term(1))]
    code = [
        Instruction(Opcode.RECEIVE),
        Instruction(Opcode.ADD, 0, kept, Operand(Bank.LIMB), term_a=Term(-1)),
        *(each for step in to_integer(kept, machine) for each in (step, *beside)),
        Instruction(Opcode.SEND),
        Instruction(Opcode.HALT),
    ]
    job = Job(words=words_of([number], machine))
    (outcome,) = simulate(assembled(code, machine, tmp_path), [job], "rtl")
    assert outcome.words == words_of([machine.curve.p - number], machine)


def test_exactly_the_integers_below_p_are_received(machine, tmp_path):
    p, bits = machine.curve.p, machine.arithmetic.integer_words * IO_WORD_BITS
    steps = [1 << shift for shift in range(0, p.bit_length() - 1, IO_WORD_BITS)]
    numbers = [p, 0, (1 << bits) - 1, *(p + sign * step for step in steps for sign in (1, -1))]
    code = [Instruction(opcode) for opcode in (Opcode.RECEIVE, Opcode.SEND, Opcode.HALT)]
    jobs = [Job(words=words_of([n], machine), stall_seed=i) for i, n in enumerate(numbers)]
    outcomes = simulate(assembled(code, machine, tmp_path), jobs, "rtl")
    for number, job, outcome in zip(numbers, jobs, outcomes, strict=True):
        expected = (Fault.NONE, job.words) if number < p else (Fault.OUT_OF_RANGE, [])
        assert (outcome.fault, outcome.words) == expected, hex(number)


def test_an_entry_that_the_program_lacks_ends_in_a_fault(machine):
    rom = pairing_rom(machine)
    entries = range(len(rom.image.entries), 1 << ENTRY_BITS)
    outcomes = simulate(rom, [Job(entry, [0] * 200, items=1) for entry in entries], "model")
    assert all(outcome.fault for outcome in outcomes)
