"""Loading the program RAM, and every image that is refused."""

from dataclasses import replace
from random import Random

import axi_program
import cocotb
from axi_host import HAS_RAM, IMAGE, PORTS, TIMEOUT, Host, echo, error, words_in
from axi_program import MACHINE, PROFILE

from paircore.machine import build_machine
from paircore.machine.isa import IMAGE_VERSION, Bank, Fault, Instruction, Opcode, Operand
from paircore.machine.loading import Layout
from paircore.targets.choice import chosen_curve
from paircore.targets.core import Job
from tests.support.random_jobs import random_job

WORDS = words_in(IMAGE.loadable(MACHINE))
HEADER = len(Layout(MACHINE).header)
NO_PROGRAM = ([], error(cause="no_program"))


def flipped(at: int) -> list[int]:
    return [word ^ (i == at) << i % 32 for i, word in enumerate(WORDS)]


@cocotb.test(skip=HAS_RAM, **TIMEOUT)
async def a_rom_cannot_be_loaded(dut):
    host = await Host.ready(dut)
    assert await host.load(WORDS[:20]) == error(cause="no_program_ram")
    await host.assert_next_job_is_right()


@cocotb.test(skip=not HAS_RAM, **TIMEOUT)
async def nothing_runs_before_a_load_or_after_a_reset(dut):
    host = await Host.ready(dut)
    await host.assert_next_job_is_right()
    await host.reset()
    assert await host.run(echo()) == NO_PROGRAM


@cocotb.test(skip=not HAS_RAM, **TIMEOUT)
async def a_second_image_replaces_the_program_and_its_constants(dut):
    host = await Host.ready(dut)
    image = axi_program.image(seed=1)
    host.stall(seed=3)
    assert await host.load(words_in(image.loadable(MACHINE))) == error()
    job, words = random_job(image, MACHINE, Random(1))
    assert await host.run(job) == (words, error())


@cocotb.test(skip=not HAS_RAM, **TIMEOUT)
async def the_constant_ram_is_never_read_while_it_is_written(dut):
    """So a single-port macro will do, even if the idle core has fetched a read of a constant."""
    host, ram = Host(dut), dut.u_core.g_width.u_regfile.u_constants.g_ram.u_ram
    word = MACHINE.encoding.encode(Instruction(Opcode.ADD, a=Operand(Bank.CONSTANT)))
    image = replace(IMAGE, words=(word,) * PROFILE.program_words)
    await host.reset()
    loading, reads = cocotb.start_soon(host.load(words_in(image.loadable(MACHINE)))), []
    while not loading.done():
        await host.wait(1)
        if ram.write_i.value:
            reads.append(int(ram.read_i.value))
    assert reads == [0] * PROFILE.constant_words


@cocotb.test(skip=not HAS_RAM, **TIMEOUT)
async def an_image_for_another_core_is_refused_and_the_old_program_stays(dut):
    host, curve = await Host.ready(dut), MACHINE.curve
    others = [
        (build_machine(chosen_curve("bn254n"), PROFILE), "wrong_curve"),
        (build_machine(curve, replace(PROFILE, call_depth=8)), "wrong_profile"),
        (build_machine(curve, PROFILE, "montgomery"), "wrong_profile"),
    ]
    headers = [(Layout(machine).header, cause) for machine, cause in others]
    headers += [([WORDS[0], IMAGE_VERSION + 1, *WORDS[2:HEADER]], "wrong_version")]
    headers += [(flipped(0)[:HEADER], "not_an_image")]
    for (header, cause), ports in zip(headers, PORTS * 2, strict=False):
        assert await host.load([*header, *[0] * 10], ports) == error(cause=cause)
        await host.assert_next_job_is_right()


@cocotb.test(skip=not HAS_RAM, **TIMEOUT)
async def a_damaged_or_unfinished_image_never_runs(dut):
    host = await Host.ready(dut)
    for words, ending in (
        (WORDS[: HEADER + 3], error(Fault.ABORTED, "short_input")),
        (flipped(HEADER + 5), error(cause="damaged_image")),
        (flipped(len(WORDS) - 2), error(cause="damaged_image")),
    ):
        assert await host.load(words) == ending
        assert await host.run(echo()) == NO_PROGRAM
    await host.begin(Job(), PORTS[0], "load")
    await host.until("wants_input")
    await host.write("command", abort=1)
    assert await host.finish() == ([], error(Fault.ABORTED))
    assert await host.run(echo()) == NO_PROGRAM
    assert await host.load(WORDS) == error()
    await host.assert_next_job_is_right()
