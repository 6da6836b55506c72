"""However a job ends, the next one finds nothing of it. formal/ covers each flip-flop."""

from dataclasses import replace
from random import Random

import pytest

from paircore.machine.isa import (
    ENTRY_STRIDE,
    Bank,
    Fault,
    Instruction,
    Opcode,
    Operand,
    Repeat,
    SumMode,
    Term,
)
from paircore.targets.core import Job, simulate, wipe_cycles, words_of
from tests.support.random_programs import assembled, to_integer

HALT, SEND = Instruction(Opcode.HALT), Instruction(Opcode.SEND)
KEEPER, SPY, BOTH = range(3)


def keeper(machine):
    """Leaves its first number in every unit and register, then waits for a second."""
    first, *others = (Operand(offset=i) for i in range(machine.profile.registers))
    return [
        Instruction(Opcode.RECEIVE),
        Instruction(Opcode.ADD, 0, first, Operand(Bank.LIMB), term_a=Term(1, 1)),
        *(Instruction(Opcode.ADD, 0, other, first, term_a=Term(1)) for other in others),
        Instruction(Opcode.MUL, 0, first, first, first),
        Instruction(Opcode.RECEIVE),
    ]


def spy(machine):
    """Sends the IO buffer, the accumulator, and both lanes of every register."""
    registers = [Operand(offset=i) for i in range(machine.profile.registers)]
    pointer = Operand(Bank.POINTER0)
    turn = Instruction(Opcode.ADD, 0, pointer, pointer, term_a=Term(0, 1))
    lanes = [*to_integer(pointer, machine), SEND, turn, *to_integer(pointer, machine), SEND]
    accumulator = Instruction(Opcode.ADD, SumMode.CHAIN, registers[0], registers[0], term_a=Term(1))
    return [SEND, accumulator], lanes, registers


@pytest.fixture
def rom(machine, tmp_path):
    opening, lanes, registers = spy(machine)
    code = [HALT] * 4 * ENTRY_STRIDE

    def routine(body):
        start = len(code)
        code.extend([*body, Instruction(Opcode.RETURN, target=start)])
        return Instruction(Opcode.CALL, Repeat.TIMES, target=start, count=1)

    dump = routine(lanes)
    keep = routine(keeper(machine))
    look = routine([*opening, *(replace(dump, dst=register) for register in registers)])
    for entry, call in {KEEPER: keep, SPY: look, BOTH: routine([keep, look])}.items():
        code[entry * ENTRY_STRIDE] = call
    return assembled(code, machine, tmp_path)


def keeping(machine, second=5, entry=KEEPER):
    return Job(entry, words_of([Random(1).randrange(machine.curve.p), second], machine))


def test_the_spy_sees_everything_within_one_job(machine, rom):
    (seen,) = simulate(rom, [keeping(machine, entry=BOTH)], "rtl")
    size = machine.arithmetic.integer_words
    numbers = [seen.words[at : at + size] for at in range(0, len(seen.words), size)]
    assert len(numbers) == 1 + 2 * machine.profile.registers
    assert sum(map(any, numbers)) >= len(numbers) - 1  # the product may have a zero lane


@pytest.mark.parametrize("patience", [0, 1], ids=["after-the-wipe", "during-the-wipe"])
def test_the_next_job_sees_zeros_however_a_job_ends(machine, rom, patience):
    job = keeping(machine)
    (whole,) = simulate(rom, [job], "model")
    moments = [
        whole.cycles // 2,
        whole.cycles - max(unit.latency for unit in machine.units) * machine.beats,
    ]
    endings = [(job, Fault.NONE), (keeping(machine, machine.curve.p), Fault.OUT_OF_RANGE)]
    endings += [(replace(job, abort_cycle=cycle), Fault.ABORTED) for cycle in moments]
    endings += [(replace(job, reset_cycle=cycle), Fault.NONE) for cycle in moments]
    jobs = [each for ending, _ in endings for each in (ending, Job(SPY, patience=patience))]
    outcomes = simulate(rom, jobs, "rtl")
    for (ending, fault), ended, seen in zip(endings, outcomes[::2], outcomes[1::2], strict=True):
        assert (ended.fault, ended.was_reset) == (fault, bool(ending.reset_cycle))
        assert seen.fault == Fault.NONE
        assert seen.words
        assert not any(seen.words)


def test_an_inversion_that_is_cut_short_leaves_nothing_and_delays_nothing(machine, tmp_path):
    if not machine.inverter:
        pytest.skip(f"{machine} has no inverter")
    # The second entry sends the buffer, and then its inverse.
    invert, start = Instruction(Opcode.INVERT), 2 * ENTRY_STRIDE
    first = [Instruction(Opcode.RECEIVE), invert, Instruction(Opcode.RETURN, target=start)]
    calls = [Instruction(Opcode.CALL, target=at, count=1) for at in (start, start + len(first))]
    second = [SEND, invert, SEND, Instruction(Opcode.RETURN, target=calls[1].target)]
    rom = assembled([calls[0], HALT, calls[1], HALT, *first, *second], machine, tmp_path)
    job, size = Job(words=words_of([5], machine)), machine.arithmetic.integer_words
    whole, usual = simulate(rom, [job, Job(1, patience=1)], "model")
    moments = [2 * size, whole.cycles // 2, *range(whole.cycles - 3 * size, whole.cycles, 3)]
    endings = [replace(job, **{how: n}) for how in ("abort_cycle", "reset_cycle") for n in moments]
    jobs = [each for ending in endings for each in (ending, Job(1, patience=1))]
    outcomes = simulate(rom, jobs, "rtl")
    for ended, seen in zip(outcomes[::2], outcomes[1::2], strict=True):
        assert ended.fault == Fault.ABORTED or ended.was_reset
        assert (seen.fault, seen.words) == (Fault.NONE, [0] * 2 * size)
        assert ended.was_reset or seen.cycles == usual.cycles


def test_a_job_that_starts_during_the_wipe_waits_only_for_the_rest_of_it(machine, rom):
    job, wipe = keeping(machine), wipe_cycles(rom)
    delays = [0, 1, wipe // 2, wipe - 1, wipe]
    first, *others = simulate(rom, [replace(job, patience=delay) for delay in delays], "rtl")
    assert [other.cycles - first.cycles for other in others] == [wipe - d for d in delays[1:]]


def test_an_abort_while_a_job_waits_does_not_cut_the_wipe_short(machine, rom):
    wipe = wipe_cycles(rom)
    for cycle in (1, wipe // 2, wipe - 3, wipe - 2, wipe - 1, wipe):
        jobs = [keeping(machine), Job(SPY, abort_cycle=cycle, patience=1), Job(SPY, patience=1)]
        _, aborted, seen = simulate(rom, jobs, "rtl")
        assert (aborted.fault, aborted.cycles) == (Fault.ABORTED, cycle + 1)
        assert (seen.fault, any(seen.words)) == (Fault.NONE, False)
