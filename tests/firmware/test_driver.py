"""The C driver against the Verilated AXI top: each error is returned, and the next job works."""

import ctypes as c
import re
import subprocess
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

import pytest

import paircore
from paircore.exports.driver import DRIVER
from paircore.machine.isa import (
    ENTRY_BITS,
    ENTRY_STRIDE,
    IMAGE_VERSION,
    OPTION_BITS,
    Fault,
    Instruction,
    Opcode,
    Repeat,
    RequireMode,
)
from paircore.machine.loading import Layout
from paircore.machine.registers import CAUSES, REGISTERS
from paircore.targets.choice import configure
from paircore.targets.core import words_of
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import find_tool
from tests.support.cpus import STRICT
from tests.support.driver_rig import LAST, Bus, Job, Read, Rig, Words, Write, verilated_top
from tests.support.pairing_jobs import generators, pairing_job
from tests.support.random_jobs import random_job
from tests.support.random_programs import assembled, random_image

MACHINE = configure()
WORDS = MACHINE.arithmetic.integer_words
RECEIVE, SEND, HALT = (Instruction(code) for code in (Opcode.RECEIVE, Opcode.SEND, Opcode.HALT))
ECHO = [RECEIVE, SEND, RECEIVE, SEND, HALT]
NUMBERS = words_of([MACHINE.curve.p - 1, MACHINE.curve.r], MACHINE)


def echo(words=NUMBERS, room=2 * WORDS, **fields):
    return Job.of(words, room, **fields)


def run_pulled(rig, stretches):
    """The error, and what was pushed."""
    Pull = c.CFUNCTYPE(c.c_size_t, c.c_void_p, c.POINTER(Words))
    Push = c.CFUNCTYPE(None, c.c_void_p, Words, c.c_size_t)
    arrays, pushed = [(c.c_uint32 * len(each))(*each) for each in (*stretches, [])], []
    remaining = iter(arrays)

    def pull(_, words):
        words[0] = array = next(remaining)
        return len(array)

    push = Push(lambda _, words, size: pushed.extend(words[:size]))
    return rig.call("run_pulled", c.byref(Job()), Pull(pull), push, None), pushed


def assert_usable(rig):
    status = rig.read("status")
    assert (status["busy"], status["done"], rig.interrupts_within(2)) == (0, 0, False)
    job = echo()
    assert (rig.run(job), job.output) == ("ok", NUMBERS)


def assert_fails(rig, job, error):
    assert (rig.run(job), job.words_sent, job.output) == (error, 0, [0] * job.out_room)


@pytest.fixture
def image_of(tmp_path):
    return lambda code: assembled(code, MACHINE, tmp_path).image.loadable(MACHINE)


@pytest.fixture
def ram():
    with Rig(MACHINE) as rig:
        yield rig


@pytest.fixture
def rom(tmp_path):
    with Rig(MACHINE, assembled(ECHO, MACHINE, tmp_path).folder) as rig:
        yield rig


@pytest.fixture(params=["rom", "ram"])
def rig(request, image_of):
    """Either kind of core, with ECHO as its program."""
    rig = request.getfixturevalue(request.param)
    if request.param == "ram":
        assert rig.load(image_of(ECHO)) == "ok"
    return rig


def test_the_exported_example_computes_the_pairing_from_a_loaded_image(tmp_path):
    paircore.export(tmp_path)
    find_tool("cc").run(*STRICT, "-c", "driver/pcaxi.c", "driver/example/example.c", cwd=tmp_path)
    parts = "driver/example/simulated.cpp", "pcaxi.o", "example.o"
    find_tool("c++").run(*parts, *verilated_top(MACHINE, True), "-o", "example", cwd=tmp_path)

    def example(*arguments):
        return subprocess.run(["./example", *arguments], cwd=tmp_path, capture_output=True)

    loaded, empty = example("pairing.img"), example()
    assert loaded.returncode == 0
    assert tuple(int(line, 16) for line in loaded.stdout.splitlines()[:-1]) == MACHINE.curve.gt
    assert (empty.returncode, empty.stderr) == (1, b"run: no_program\n")


def test_only_the_named_bit_makes_the_rom_skip_validation():
    machine = configure("bn254")
    words = pairing_job(machine, [replace(generators(machine), p=(1, 3))]).words
    with Rig(machine, pairing_rom(machine).folder) as rig:
        for options, error in (0, "not_on_curve"), (0x11, "not_on_curve"), (0x10, "ok"):
            assert rig.run(Job.of(words, 12 * WORDS, options=options, items=1)) == error


def test_every_entry_and_option_bit_reaches_the_program(ram, image_of):
    for bit in range(OPTION_BITS):
        entry = (1 << ENTRY_BITS) - 1 - 8 * bit
        call = Instruction(Opcode.CALL, Repeat.IF, target=0, count=bit)
        refusal = Instruction(Opcode.REQUIRE, RequireMode.NONZERO, count=Fault.REFUSED)
        code = [refusal, *[Instruction(Opcode.RETURN)] * (ENTRY_STRIDE * entry - 1), call, HALT]
        assert ram.load(image_of(code)) == "ok"
        assert ram.run(Job.of(entry=entry, options=1 << bit)) == "refused"
        assert ram.run(Job.of(entry=entry, options=0xFF ^ 1 << bit)) == "ok"


def test_the_rom_refuses_a_point_off_the_curve_and_then_pairs():
    good = generators(MACHINE)
    with Rig(MACHINE, pairing_rom(MACHINE).folder) as rig:
        bad, right = (
            Job.of(job.words, 12 * WORDS, options=job.options, items=1)
            for job in (pairing_job(MACHINE, [p]) for p in (replace(good, p=(1, 1)), good))
        )
        assert_fails(rig, bad, "not_on_curve")
        assert bad.words_taken == 2 * WORDS + 1
        assert (rig.run(right), right.output) == ("ok", words_of(MACHINE.curve.gt, MACHINE))


@pytest.mark.parametrize(
    "profile",
    ["fast", *(pytest.param(p, marks=pytest.mark.slow) for p in ("compact", "turbo", "wide"))],
)
def test_loaded_random_programs_give_what_integers_predict(profile):
    machine = configure(profile=profile)
    with Rig(machine) as rig:
        for seed in range(4):
            image = random_image(machine, seed)
            assert rig.load(image.loadable(machine), misalignment=seed) == "ok"
            given, words = random_job(image, machine, Random(seed))
            job = Job.of(given.words, len(words), options=given.options, items=given.items)
            assert (rig.run(job), job.words_sent, job.output) == ("ok", len(words), words)
            assert job.cycles == rig.read("cycles")["count"] > 0


def test_a_probe_says_what_the_core_is(rom, ram):
    layout = Layout(MACHINE)
    for core, has_ram in ((rom.core, False), (ram.core, True)):
        assert (core.map_version, core.image_version) == (3, IMAGE_VERSION)
        assert (core.curve_id, core.profile_id) == (layout.curve_id, layout.profile_id)
        assert (core.prime_bits, core.number_words) == (258, 9)
        assert (core.image_words, core.program_ram) == (layout.words, has_ram)


@pytest.mark.parametrize(
    ("register", "word", "error"),
    [
        ("id", 0xFFFFFFFF, "no_device"),
        ("image", 0, "no_device"),
        ("version", 1, "wrong_map"),  # whose zero options skip validation
        ("version", 2, "ok"),
        ("version", 4, "ok"),
        *((name, None, "bus_error") for name in ("id", "version", "curve", "build", "image")),
    ],
)
def test_a_probe_refuses_other_devices(rom, register, word, error):
    assert rom.probe(rom.tapped(lambda name, real: word if name == register else real)) == error


@pytest.mark.parametrize(
    ("error", "changes"),
    [
        ("short_input", {"words": NUMBERS[:-1]}),
        ("short_input", {"words": []}),
        ("long_input", {"words": [*NUMBERS, 0]}),
        ("no_room", {"room": 2 * WORDS - 1}),
        ("no_room", {"room": 0}),
        ("out_of_range", {"words": words_of([1, MACHINE.curve.p], MACHINE)}),
        ("illegal_instruction", {"entry": 15}),
        ("bad_job", {"entry": 64}),
        ("bad_job", {"options": 256}),
        ("bad_job", {"items": 1 << 16}),
    ],
)
def test_a_wrong_job_gives_its_error_and_zeros(rig, error, changes):
    assert_fails(rig, echo(**changes), error)
    assert_usable(rig)


def test_every_fault_of_a_program_is_returned(ram, image_of):
    endings = {Instruction(Opcode.RETURN): "call_stack"} | {
        Instruction(Opcode.REQUIRE, count=fault): fault.name.lower()
        for fault in Fault
        if Fault.ABORTED <= fault < Fault.ALERT
    }
    for ending, error in endings.items():
        assert ram.load(image_of([RECEIVE, SEND, ending, HALT])) == "ok"
        assert ram.run(job := echo()) == error
        assert job.output == [0] * 2 * WORDS


def test_an_alert_fails_every_job_until_an_abort_clears_it(ram, image_of):
    alert = Instruction(Opcode.REQUIRE, count=Fault.ALERT)
    assert ram.load(image_of([RECEIVE, SEND, alert, HALT])) == "ok"
    assert_fails(ram, echo(interrupt=True), "alert")
    assert (ram.load(image_of(ECHO)), ram.interrupts_within(2)) == ("alert", False)
    assert ram.write("irq_enable", REGISTERS["irq_enable"].pack(alert=1))
    assert ram.interrupts_within(2)
    ram.send(NUMBERS)  # a host that does not look still stays in step
    assert ram.write("job", REGISTERS["job"].pack(stream_in=1, stream_out=1))
    assert ram.write("command", REGISTERS["command"].pack(start=1))
    while not ram.read("status")["done"]:
        pass
    assert ram.received() == [LAST + Fault.ALERT]
    assert (ram.call("abort"), ram.load(image_of(ECHO))) == ("ok", "ok")
    assert_usable(ram)


def test_a_core_that_does_not_count_is_never_asked_for_a_count(rom):
    """The released map has no such register."""
    rom.core.bus = rom.tapped(lambda name, word: None if name == "instructions" else word)
    assert (rom.core.hardened, rom.call("expect", 5)) == (False, "wrong_profile")
    assert (rom.run(job := echo(instructions=7)), job.instructions) == ("ok", 0)


def test_a_fault_while_a_word_is_due_is_not_taken_for_a_bus_error(ram, image_of):
    for delay in range(12):
        pause = [Instruction(Opcode.TAKE)] * delay
        assert ram.load(image_of([RECEIVE, *pause, Instruction(Opcode.RETURN)])) == "ok"
        assert_fails(ram, echo(), "call_stack")


def test_a_program_that_never_ends_times_out(ram, image_of):
    # A return that repeats goes to its own target: here, with items left, to itself.
    loop = Instruction(Opcode.CALL, Repeat.WHILE, target=3), Instruction(Opcode.RETURN, target=3)
    forever = [RECEIVE, SEND, *loop]
    ram.core.timeout = 2000
    assert ram.load(image_of(forever)) == "ok"  # which takes far longer, but keeps moving
    assert_fails(ram, echo(NUMBERS[:WORDS], items=1), "timeout")
    assert 2000 < ram.read("cycles")["count"] < 2300
    assert ram.load(image_of(ECHO)) == "ok"
    assert_usable(ram)


def test_a_failure_of_any_one_access_is_a_bus_error(rom):
    for failing in count():
        accesses = count()

        def tap(_, word, accesses=accesses, failing=failing):
            return None if next(accesses) == failing else word

        rom.core.bus = rom.tapped(tap)
        error = rom.run(job := echo())
        if next(accesses) <= failing:
            break
        assert (error, job.output) == ("bus_error", [0] * 2 * WORDS), failing
        rom.core.bus = rom.bus
        assert_usable(rom)
    assert (error, job.output) == ("ok", NUMBERS)
    assert failing > 4 * len(NUMBERS)


def test_a_bad_image_is_refused_before_the_core_is_touched(ram, image_of):
    good = image_of([HALT])
    assert ram.load(image_of(ECHO)) == "ok"

    def flipped(byte):
        return good[:byte] + bytes([good[byte] ^ 1]) + good[byte + 1 :]

    def other(**choices):
        machine = configure(**choices)
        return random_image(machine, 0).loadable(machine)

    images = {
        "short_image": [b"", good[:15], good[:16], good[:-1]],
        "not_an_image": [flipped(0)],
        "wrong_version": [flipped(4)],
        "wrong_curve": [flipped(8), other(curve="bn254")],
        "wrong_profile": [flipped(12), other(profile="compact"), other(multiplier="montgomery")],
        "damaged_image": [flipped(16), flipped(len(good) - 5), flipped(len(good) - 1)],
    }
    touched = []
    ram.core.bus = ram.tapped(lambda name, _: touched.append(name))
    for error, cases in images.items():
        assert [ram.load(image) for image in cases] == [error] * len(cases)
    assert not touched
    ram.core.bus = ram.bus
    assert_usable(ram)


@pytest.mark.parametrize(
    ("index", "error"),
    [
        *enumerate(
            ["not_an_image", "wrong_version", "wrong_curve", "wrong_profile", "damaged_image"]
        )
    ],
)
def test_an_image_that_the_bus_damages_is_refused_by_the_core(ram, image_of, index, error):
    sent = count()
    ram.core.bus = ram.tapped(lambda name, word: word ^ (name == "data_in" and next(sent) == index))
    assert ram.load(image_of(ECHO)) == error
    ram.core.bus = ram.bus
    assert_fails(ram, echo(), "no_program")
    assert ram.load(image_of(ECHO)) == "ok"
    assert_usable(ram)


def test_a_rom_takes_no_image(rom, image_of):
    assert rom.load(image_of([HALT])) == "no_program_ram"
    assert_usable(rom)


def test_a_second_job_waits_for_the_first(rig):
    first = echo()
    assert (rig.call("poll"), rig.call("finish")) == ("no_job", "no_job")
    assert (rig.start(first), rig.start(first)) == ("ok", "busy")
    assert_fails(rig, echo(), "busy")
    assert (rig.call("finish"), first.output) == ("ok", NUMBERS)
    assert_usable(rig)


def test_an_abort_ends_this_drivers_job_or_anothers(rig):
    job = echo()
    assert (rig.start(job), rig.call("abort"), job.output) == ("ok", "ok", [0] * 2 * WORDS)
    assert rig.call("finish") == "no_job"
    assert_usable(rig)
    assert rig.write("command", REGISTERS["command"].pack(start=1))
    assert_fails(rig, echo(), "busy")
    assert (rig.call("abort"), rig.call("abort")) == ("ok", "ok")
    assert_usable(rig)


@pytest.mark.parametrize(
    ("meddle", "error"),
    [
        (lambda rig: rig.write("id", 0), "bad_access"),
        (lambda rig: rig.write("command", REGISTERS["command"].pack(abort=1)), "aborted"),
        (Rig.reset, "no_job"),
    ],
)
def test_a_job_that_something_else_ends_is_an_error(rom, meddle, error):
    assert rom.start(job := echo()) == "ok"
    meddle(rom)
    assert (rom.call("finish"), job.output) == (error, [0] * 2 * WORDS)
    assert_usable(rom)


def test_a_reset_that_clears_the_error_does_not_make_the_job_good(rom):
    def reset_when_done(name, word):
        status = REGISTERS["status"].unpack(word)
        if name == "status" and status["done"] and status["has_program"]:  # read, not written
            rom.reset()
        return word

    rom.core.bus = rom.tapped(reset_when_done)
    assert_fails(rom, echo(words_of([1, MACHINE.curve.p], MACHINE)), "no_job")


def test_an_interrupt_handler_can_do_all_the_work(rig):
    job, results = echo(interrupt=True), []
    assert rig.start(job) == "ok"
    while rig.interrupts_within(1000):
        results.append(rig.call("poll"))
    assert (set(results[:-1]), results[-1], job.output) == ({"pending"}, "ok", NUMBERS)
    assert_usable(rig)


@pytest.mark.parametrize(
    ("words", "error"),
    [(NUMBERS, "none"), (NUMBERS[:-1], "short_input"), ([*NUMBERS, 0], "long_input")],
)
def test_a_dma_job_is_started_and_finished(rig, words, error):
    assert rig.start(job := Job.of(stream_in=True, stream_out=True, interrupt=True)) == "ok"
    rig.send(words)
    assert rig.interrupts_within(2000)
    assert rig.call("finish") == error.replace("none", "ok")
    *results, trailer = rig.received()
    assert REGISTERS["error"].unpack(trailer - LAST)["cause"] == CAUSES[error]
    assert results == NUMBERS[: len(words) // WORDS * WORDS]
    assert (job.words_taken, job.words_sent) == (0, 0)
    assert_usable(rig)


def test_a_stalled_stream_times_out_and_an_abort_frees_the_core(rom):
    rom.core.timeout = 1000
    rom.send(NUMBERS[:3], last=False)
    rom.stall_sink(True)
    assert rom.run(Job.of(stream_in=True, stream_out=True)) == "timeout"
    assert_fails(rom, echo(), "busy")
    assert rom.call("abort") == "timeout"  # the output packet has not been taken
    rom.stall_sink(False)
    assert rom.call("abort") == "ok"
    assert rom.received() == [LAST + Fault.ABORTED]
    assert_usable(rom)


def test_a_job_that_was_given_up_raises_no_interrupt_when_it_ends(rom):
    rom.core.timeout = 1000
    rom.stall_sink(True)
    rom.send(NUMBERS)
    assert rom.run(Job.of(stream_in=True, stream_out=True, interrupt=True)) == "timeout"
    rom.stall_sink(False)
    assert not rom.interrupts_within(1000)
    assert rom.read("status")["done"]
    assert rom.run(echo()) == "ok"


def test_mapped_registers_are_words_at_their_offsets(rom):
    memory = (c.c_uint32 * 32)(0x50414952, 0x70002, 11, 12, 0, 100)
    functions = c.cast(rom.library.pcaxi_mapped_read, Read)
    bus = Bus(functions, c.cast(rom.library.pcaxi_mapped_write, Write), rom.bus.now)
    bus.context = c.addressof(memory)
    assert rom.probe(bus) == "ok"
    assert (rom.core.image_version, rom.core.curve_id, rom.core.profile_id) == (7, 11, 12)
    assert rom.start(Job.of(entry=0x22, options=0x93, items=4)) == "ok"
    assert memory[REGISTERS["job"].offset // 4] == 0x49832
    assert memory[REGISTERS["command"].offset // 4] == 1


def test_every_error_has_its_name_and_is_in_the_manual(rom):
    declared = re.findall(r"^    PCAXI_(\w+)", (DRIVER / "pcaxi.h").read_text(), re.M)
    names = {code: rom.library.pcaxi_error_name(code).decode() for code in range(-1, 64)}
    assert [name.upper() for name in names.values() if name != "unknown"] == declared
    assert all(names[fault] == fault.name.lower() for fault in Fault if fault)
    assert all(names[16 + code] == cause for cause, code in CAUSES.items() if code)
    manual = (Path(__file__).parents[2] / "docs/driver.md").read_text()
    assert [name for name in declared[len(Fault) :] if f"`{name}`" not in manual] == []


def test_a_job_may_pull_its_words_in_any_stretches(rom):
    for cut in (1, WORDS, len(NUMBERS) - 1):
        assert run_pulled(rom, [NUMBERS[:cut], NUMBERS[cut:]]) == ("ok", NUMBERS)
    assert run_pulled(rom, [NUMBERS[:-1]])[0] == "short_input"
    assert run_pulled(rom, [NUMBERS, [0]])[0] == "long_input"
    assert_usable(rom)
