"""What a job refuses by itself, given raw words as a user of C or of the ports would give them."""

from dataclasses import replace
from itertools import product

import pytest

from paircore.curves import curve_named
from paircore.formats.elements import flattened
from paircore.jobs.task import Task, to_words
from paircore.machine.isa import Fault
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.groups.recoding import naf_flags
from paircore.microcode.options import Option
from paircore.microcode.pairing.products import chunk_size
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.microcode.programs.groth16 import BASE_WORDS
from paircore.targets.choice import choose_target
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import require_cpu
from tests.support.interpreted import CORE_WORDS, Interpreted

SKIP = 1 << Option.NO_VALIDATE


def interpreted(name):
    return Interpreted(Design(curve_named(name), CORE_WORDS))


def target_on(on, name):
    if on in ARCHITECTURES:
        require_cpu(on)
    return interpreted(name) if on is None else choose_target(name, on)


def generator(target, group):
    point = getattr(target.design.curve, group.name)
    return [*to_words(flattened(point), target.integer_words), 0]


def groth16_fault(target, inputs, options=0):
    """Every point is a generator."""
    p, q, bits = generator(target, G1), generator(target, G2), target.design.curve.r.bit_length()
    size, words = chunk_size(target.design, BASE_WORDS), [*p]
    for chunk in (inputs[at : at + size] for at in range(0, len(inputs), size)):
        words += p * len(chunk) + [k >> bit & 1 for bit in reversed(range(bits)) for k in chunk]
    words += (p + q) * 3 + q
    return target.run(Task(PROGRAMS["groth16"], "groth16", words, len(inputs), options)).fault


@pytest.mark.parametrize(
    ("on", "name"), [("rtl", "bn254"), ("x86-64", "bn254"), (None, "bls12-381"), (None, "bn258")]
)
def test_groth16_takes_just_the_inputs_below_r(on, name):
    target = target_on(on, name)
    r = target.design.curve.r
    top = (1 << r.bit_length()) - 1
    assert groth16_fault(target, [r - 1, 0, top >> 1, r - 2]) is Fault.NONE
    for inputs in ([r], [r + 5, 0], [0, top], [r - 1, r + 1, 1]):
        for options in (0, SKIP):
            assert groth16_fault(target, inputs, options) is Fault.REFUSED


def test_groth16_judges_each_input_of_every_chunk_alone():
    target = interpreted("bn254")
    r, size = target.design.curve.r, chunk_size(target.design, BASE_WORDS)
    for at in (size - 1, size):
        inputs = [r if i == at else r - 1 for i in range(size + 1)]
        assert groth16_fault(target, inputs) is Fault.REFUSED


def test_groth16_refuses_a_changed_bit_just_if_it_passes_r():
    target = target_on("x86-64", "bn254")
    r = target.design.curve.r
    for k in (r - 1 ^ 1 << bit for bit in range(0, r.bit_length(), 11)):
        assert groth16_fault(target, [k]) is (Fault.NONE if k < r else Fault.REFUSED)


@pytest.mark.parametrize("on", [None, "rtl"])
@pytest.mark.parametrize(
    ("program", "entry", "groups"),
    [
        ("multiply", "multiply", (G1, G2, GT)),
        ("multiply", "public-sums", (G1, G2, GT)),
        ("hash", "hash", (G1, G2)),
        ("hash", "decompress", (G1, G2)),
    ],
)
def test_a_job_names_just_one_group(on, program, entry, groups):
    target = target_on(on, "bn254n")
    for bits in product((0, 1), repeat=len(groups)):
        options = sum(bit << group.option for bit, group in zip(bits, groups, strict=True))
        fault = target.run(Task(PROGRAMS[program], entry, [], 0, options)).fault
        assert fault is (Fault.NONE if sum(bits) == 1 else Fault.REFUSED)


def test_the_last_term_must_end_its_sum():
    target = target_on("rtl", "bn254n")
    term = generator(target, G1) + naf_flags(target.design.curve, G1, 3)
    task = Task(PROGRAMS["multiply"], "public-sums", [*term, 1, *term, 0], 2, 1 << G1.option)
    assert target.run(task).fault is Fault.REFUSED
    assert target.run(replace(task, words=[*term, 0, *term, 1])).fault is Fault.NONE


@pytest.mark.parametrize("on", [None, "rtl", "x86-64"])
def test_a_flag_is_0_or_1(on):
    target = target_on(on, "bn254")
    for flag in (3, *(1 << bit for bit in (1, 2, 15, 16, 30, 31))):
        words = [*generator(target, G1)[:-1], flag]
        answer = target.run(Task(PROGRAMS["pairing"], "optimal-ate", words, 1, SKIP))
        assert (answer.fault, answer.words_taken) == (Fault.OUT_OF_RANGE, len(words))
