"""The C driver on a hardened AXI top, whose program is in RAM."""

import subprocess

import pytest

import paircore
from paircore.formats.image_file import read_image
from paircore.machine.isa import Fault, Instruction, Opcode
from paircore.machine.loading import Layout
from paircore.targets.core import numbers_of, words_of
from paircore.toolchain.tools import find_tool
from tests.support.configurations import slow
from tests.support.cpus import STRICT
from tests.support.driver_rig import Job, Rig, verilated_top
from tests.support.random_programs import assembled
from tests.support.small_hardened import small_image

MASKED, TRIPLE = 0, 1


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return small_image(tmp_path_factory.mktemp("image"))


@pytest.fixture(scope="module")
def machine(path):
    return read_image(path).machine


@pytest.fixture
def rig(path, machine):
    with Rig(machine) as rig:
        assert rig.load(path.read_bytes()) == "ok"
        yield rig


def on_five(machine, entry):
    return Job.of(
        words_of([5], machine), (2 - entry) * machine.arithmetic.integer_words, entry=entry
    )


def assert_fails(rig, job, error):
    assert (rig.run(job), job.output) == (error, [0] * job.out_room)


def test_a_loaded_program_draws_from_the_entropy_port(rig, machine):
    assert rig.core.hardened
    masks = set()
    for _ in range(3):
        job = on_five(machine, MASKED)
        assert rig.run(job) == "ok"
        masked, mask = numbers_of(job.output, machine)
        assert (masked - mask) % machine.curve.p == 15
        masks.add(mask)
    assert len(masks) == 3


def test_a_job_that_gets_no_entropy_says_so_and_takes_no_input(rig, machine):
    rig.core.timeout = 3000
    rig.seed_entropy(0)
    assert_fails(rig, job := on_five(machine, MASKED), "no_entropy")
    assert job.words_taken == 0
    assert rig.run(on_five(machine, TRIPLE)) == "ok"
    rig.seed_entropy(9)
    assert rig.run(on_five(machine, MASKED)) == "ok"


def test_a_wrong_instruction_count_is_an_error_for_that_job_alone(rig, machine, tmp_path):
    code = [Instruction(x) for x in (Opcode.RECEIVE, Opcode.TAKE, Opcode.SEND, Opcode.HALT)]
    words = words_of([5], machine)
    assert rig.call("expect", 3) == "ok"
    assert rig.load(assembled(code, machine, tmp_path).image.loadable(machine)) == "ok"
    assert_fails(rig, Job.of(words, len(words)), "wrong_count")
    for expected in None, 2:
        assert expected is None or rig.call("expect", expected) == "ok"
        job = Job.of(words, len(words))
        assert (rig.run(job), job.instructions, job.output) == ("ok", 2, words)


def test_a_wrong_bit_in_the_program_ram_locks_the_core_until_a_reset(rig, path, machine):
    """The image's CRC is right, so only the row's check bits can tell."""
    layout, image = Layout(machine), read_image(path).image
    good = image.loadable(machine)
    rows = [layout.checked(word, at) for at, word in enumerate(image.words)]
    rows[machine.entry_address(TRIPLE)] ^= 1 << layout.bundle_bits - 1
    rows += [0] * (machine.profile.program_words - len(rows))
    assert rig.load(layout.pack(rows, [0] * machine.profile.constant_words)) == "ok"
    assert_fails(rig, on_five(machine, TRIPLE), "alert")
    assert (rig.call("abort"), rig.load(good)) == ("alert", "alert")
    assert (rig.read("status")["alert"], rig.read("error")["fault"]) == (1, Fault.ALERT)
    rig.reset()
    assert (rig.load(good), rig.run(on_five(machine, TRIPLE))) == ("ok", "ok")


@pytest.mark.parametrize(
    ("entry", "verdict"), [("masked", b"not checked"), slow("triple", b"right")]
)
def test_the_example_checks_an_answer_unless_it_is_random(path, machine, entry, verdict, tmp_path):
    paircore.export(tmp_path, image=path, job={"entry": entry, "inputs": [5]})
    find_tool("cc").run(*STRICT, "-c", "driver/pcaxi.c", "driver/example/example.c", cwd=tmp_path)
    parts = "driver/example/simulated.cpp", "pcaxi.o", "example.o"
    find_tool("c++").run(*parts, *verilated_top(machine, True), "-o", "example", cwd=tmp_path)
    assert verdict in subprocess.check_output(["./example", "program.img"], cwd=tmp_path)
