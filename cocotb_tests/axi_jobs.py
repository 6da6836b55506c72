"""Jobs on the AXI top: right under any stalls, and a defined error after any misuse."""

import os
from dataclasses import replace
from random import Random

import cocotb
from axi_host import IMAGE, PORTS, TIMEOUT, Host, echo, error
from axi_program import ILLEGAL, MACHINE, OVERFLOW
from cocotb.triggers import FallingEdge

from paircore.compiler.estimate import estimate
from paircore.machine.isa import Fault
from paircore.machine.registers import REGISTERS
from paircore.targets.core import words_of
from tests.support.random_jobs import random_job

STRIDE = int(os.environ["STRIDE"])  # between the cycles at which a job is cut
STREAMS, REGISTERS_ALONE = PORTS[-1], PORTS[0]
ABORTED = error(Fault.ABORTED)


@cocotb.test(**TIMEOUT)
@cocotb.parametrize(ports=PORTS)
async def a_random_job_is_right_on_any_ports_under_any_stalls(dut, ports):
    host = await Host.ready(dut)
    job, words = random_job(IMAGE, MACHINE, Random(PORTS.index(ports)))
    host.stall(seed=PORTS.index(ports))
    assert await host.run(job, ports) == (words, error())
    await host.assert_next_job_is_right(ports[::-1])


@cocotb.test(**TIMEOUT)
async def streams_that_never_stall_cost_no_cycles(dut):
    host = await Host.ready(dut)
    for job in echo(3), echo(1):
        await host.run(job)
        expected = estimate(IMAGE, MACHINE, job.entry, job.items, job.options).total()
        assert await host.word("cycles") == expected


@cocotb.test(**TIMEOUT)
async def the_cycle_counter_saturates(dut):
    host, most = await Host.ready(dut), (1 << 32) - 1
    await host.begin(echo(), REGISTERS_ALONE)
    await host.until("wants_input")
    dut.u_wrapper.u_job.cycles_o.value = most - 5
    await host.finish(echo().words)
    assert await host.word("cycles") == most


@cocotb.test(**TIMEOUT)
@cocotb.parametrize(ports=[STREAMS, REGISTERS_ALONE])
async def a_fault_is_reported_and_the_rest_of_the_input_is_dropped(dut, ports):
    host, size = await Host.ready(dut), len(echo().words)
    good = echo(3)
    unreduced = [*good.words[:size], *words_of([MACHINE.curve.p], MACHINE), *good.words[-size:]]
    for job, sent, fault in (
        (echo(3, ILLEGAL), [], Fault.ILLEGAL_INSTRUCTION),
        (echo(3, OVERFLOW), [], Fault.CALL_STACK),
        (replace(good, words=unreduced), good.words[:size], Fault.OUT_OF_RANGE),
    ):
        received, ending = await host.run(job, ports)
        assert received == sent
        # A word that the host had begun to write may meet the ended job.
        assert ending in [error(fault)] + [error(fault, "bad_access")] * (not ports[0])
        await host.assert_next_job_is_right(ports)


@cocotb.test(**TIMEOUT)
async def a_packet_of_the_wrong_length_is_an_error(dut):
    host, job = await Host.ready(dut), echo(2)
    size = len(job.words) // 2
    host.stall(seed=5)
    for length in (1, size - 1, size, 2 * size - 1):
        received, ending = await host.run(replace(job, words=job.words[:length]))
        assert ending == error(Fault.ABORTED, "short_input")
        assert received == job.words[: length // size * size]
        await host.assert_next_job_is_right()
    for extra in (1, 200):
        _, ending = await host.run(replace(job, words=[*job.words, *range(extra)]))
        assert ending == error(cause="long_input")
        await host.assert_next_job_is_right()


@cocotb.test(**TIMEOUT)
async def too_few_register_writes_wait_for_an_abort(dut):
    host = await Host.ready(dut)
    await host.begin(echo(), REGISTERS_ALONE)
    await host.until("wants_input")
    await host.write("data_in", word=1)
    await host.wait(300)
    assert (await host.until("wants_input"))["busy"]
    await host.write("command", abort=1)
    assert await host.finish() == ([], ABORTED)
    await host.assert_next_job_is_right(REGISTERS_ALONE)


@cocotb.test(**TIMEOUT)
async def an_aborted_job_waits_for_its_packet_until_it_comes_or_is_given_up(dut):
    host = await Host.ready(dut)
    for comes in True, False:
        await host.begin(replace(echo(), words=[]), STREAMS)
        await host.write("command", abort=1)
        await host.wait(300)
        assert (await host.until("draining"))["busy"]
        await (host.source.send(echo().words) if comes else host.write("command", detach=1))
        assert await host.finish() == ([], ABORTED)
        await host.assert_next_job_is_right()


@cocotb.test(**TIMEOUT)
async def a_packet_that_comes_early_waits_for_its_own_job(dut):
    host, first, second = await Host.ready(dut), echo(seed=1), echo(2, seed=2)
    await host.source.send(second.words)
    assert await host.run(first, REGISTERS_ALONE) == (first.words, error())
    await host.source.send(first.words)
    for job in second, first:
        assert await host.run(replace(job, words=[])) == (job.words, error())


@cocotb.test(**TIMEOUT)
async def a_stalled_sink_delays_done_and_not_the_wipe(dut):
    host, job = await Host.ready(dut), echo()
    host.sink.pause = True
    await host.begin(job, STREAMS)
    await host.wait(250)
    await host.write("command", abort=1)
    await host.until("wiping")
    await host.wait(250)
    status = await host.read("status")
    assert (status["busy"], status["wiping"], status["done"]) == (1, 0, 0)
    host.sink.pause = False
    assert await host.finish() == (job.words[:1], ABORTED)


@cocotb.test(**TIMEOUT)
async def a_refused_access_ends_the_job(dut):
    host, job = await Host.ready(dut), echo(20)
    command, offsets = REGISTERS["command"], {name: r.offset for name, r in REGISTERS.items()}
    for name, word in (
        ("job", 0xFFFFFFFF),
        ("job", 0),
        ("command", command.pack(start=1)),
        ("command", command.pack(load=1)),
        ("data_in", 0),
        ("data_out", None),
    ):
        await host.begin(job, STREAMS)
        described = await host.word("job")
        await host.wait(120)
        if word is None:
            assert await host.try_read(offsets[name]) == (0, True)
        else:
            assert await host.is_refused(offsets[name], word)
        received, ending = await host.finish()
        assert ending == error(Fault.ABORTED, "bad_access"), name
        assert received == job.words[: len(received)]
        assert await host.word("job") == described
        await host.assert_next_job_is_right()


@cocotb.test(**TIMEOUT)
async def an_error_word_on_offer_never_changes(dut):
    host = await Host.ready(dut)
    host.sink.pause = True
    await host.begin(echo(3, ILLEGAL), STREAMS)
    await host.wait(400)
    assert dut.m_axis_tvalid.value and dut.m_axis_tlast.value
    assert await host.is_refused(REGISTERS["job"].offset, 0)
    host.sink.pause = False
    assert await host.finish() == ([], error(Fault.ILLEGAL_INSTRUCTION))


@cocotb.test(**TIMEOUT)
async def tlast_counts_only_with_tvalid(dut):
    host, job = await Host.ready(dut), echo()
    await host.begin(replace(job, words=[]), STREAMS)
    await host.wait(200)
    dut.s_axis_tlast.value = 1
    await host.wait(5)
    await host.source.send(job.words)
    assert await host.finish() == (job.words, error())


@cocotb.test(**TIMEOUT)
async def an_alert_stays_until_its_own_bit_is_cleared(dut):
    host = await Host.ready(dut)
    await FallingEdge(dut.clk_i)
    dut.u_wrapper.u_control.undone_q.value = 0  # a flip
    await host.write("status", done=1, refused=1)
    assert (await host.read("status"))["alert"]
    await host.write("status", alert=1)
    await host.assert_next_job_is_right()


@cocotb.test(timeout_time=4_000_000, timeout_unit="step")
@cocotb.parametrize(cut=["abort", "reset"])
async def a_job_cut_at_any_cycle_leaves_the_next_right(dut, cut):
    host, job = await Host.ready(dut), echo(2)
    endings = set()
    for cycle in range(1, 260, STRIDE):
        host.stall(seed=cycle)
        await host.begin(job, STREAMS)
        await host.wait(cycle)
        if cut == "reset":
            await host.reset()
            assert [await host.word(name) for name in ("job", "error", "cycles")] == [0, 0, 0]
        else:
            await host.write("command", abort=1)
            received, ending = await host.finish()
            assert received == (job.words[: len(received)] if ending else job.words)
            endings.add(ending)
        await host.assert_next_job_is_right()
    assert cut == "reset" or endings == {ABORTED, error()}
