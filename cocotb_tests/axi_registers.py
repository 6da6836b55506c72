"""The AXI top's registers: what they show, what they refuse, and the interrupt."""

import cocotb
from axi_host import HAS_RAM, PORTS, TIMEOUT, Host, echo, error
from axi_program import MACHINE, WORK

from paircore.machine.isa import IMAGE_VERSION
from paircore.machine.loading import Layout
from paircore.machine.registers import REGISTERS

OFFSETS = {name: register.offset for name, register in REGISTERS.items()}
READ_ONLY = (
    *("id", "version", "curve", "profile", "build", "image"),
    *("error", "cycles", "instructions", "data_out"),
)
UNMAPPED = (0x18, 0x48, 0x80, 0x124, 0x800, 0xFFC)
OUTPUTS = (
    *(f"s_axil_{name}" for name in ("awready", "wready", "bvalid", "bresp")),
    *(f"s_axil_{name}" for name in ("arready", "rvalid", "rdata", "rresp")),
    *("s_axis_tready", "m_axis_tvalid", "m_axis_tdata", "m_axis_tlast", "irq_o"),
)


@cocotb.test(**TIMEOUT)
async def they_say_what_the_core_is(dut):
    host, layout = Host(dut), Layout(MACHINE)
    await host.reset()
    assert (await host.word("id")).to_bytes(4, "big") == b"PAIR"
    assert await host.read("version") == {"map": 3, "image": IMAGE_VERSION}
    assert await host.read("build") == {
        "prime_bits": 258,
        "number_words": 9,
        "program_ram": HAS_RAM,
        "hardened": False,
    }
    words = [await host.word(name) for name in ("curve", "profile", "image")]
    assert words == [layout.curve_id, layout.profile_id, layout.words]
    after_reset = REGISTERS["status"].pack(wiping=1, has_program=not HAS_RAM)
    assert await host.word("status") == after_reset
    assert (await host.bus.read(OFFSETS["id"] + 3, 1)).data == b"P"


@cocotb.test(**TIMEOUT)
async def what_is_written_reads_back(dut):
    host = Host(dut)
    await host.reset()
    for name in "job", "irq_enable":
        assert await host.word(name) == 0
        for field, (_, width) in REGISTERS[name].fields.items():
            await host.write(name, **{field: (1 << width) - 1})
            assert await host.word(name) == REGISTERS[name].pack(**{field: (1 << width) - 1})


@cocotb.test(**TIMEOUT)
async def a_refused_access_sets_one_bit_and_changes_nothing_else(dut):
    host = await Host.ready(dut)
    await host.assert_next_job_is_right()

    async def snapshot():
        return [await host.word(name) for name in ("job", "status", "error", "cycles")]

    async def assert_only_noted():
        assert (await host.read("status"))["refused"]
        await host.write("status", refused=1)
        assert await snapshot() == before

    before, command = await snapshot(), REGISTERS["command"]
    writes = [(offset, 0) for offset in (*UNMAPPED, *map(OFFSETS.get, (*READ_ONLY, "data_in")))]
    writes += [(OFFSETS["job"] + lane, 0xFF, 1) for lane in range(4)]
    writes += [(command.offset, 1, 2), (command.offset, command.pack(load=1, detach=1))]
    writes += [(command.offset, command.pack(start=1, **{bit: 1})) for bit in ("load", "abort")]
    for write in writes:
        assert await host.is_refused(*write), write
        await assert_only_noted()
    for offset in (*UNMAPPED, *map(OFFSETS.get, ("command", "data_in", "data_out"))):
        assert await host.try_read(offset) == (0, True), offset
        await assert_only_noted()
    await host.write("command", abort=1, detach=1)
    assert await snapshot() == before
    await host.assert_next_job_is_right()


@cocotb.test(**TIMEOUT)
async def reads_and_writes_at_once_do_not_mix(dut):
    host = Host(dut)
    await host.reset()
    for seed in range(4):
        host.stall(seed)
        writes = [cocotb.start_soon(host.write("job", items=n)) for n in range(seed, 12)]
        refusals = [cocotb.start_soon(host.is_refused(UNMAPPED[0], n)) for n in range(4)]
        reads = [cocotb.start_soon(host.try_read(offset)) for offset in (0, UNMAPPED[0]) * 8]
        assert [await read for read in reads] == [(await host.word("id"), False), (0, True)] * 8
        assert [await write for write in writes + refusals] == [None] * len(writes) + [True] * 4
        assert (await host.read("job"))["items"] == 11


@cocotb.test(**TIMEOUT)
async def the_interrupt_follows_the_enabled_status_bits(dut):
    host, job = await Host.ready(dut), echo()

    async def sources():
        high = set()
        for source in REGISTERS["irq_enable"].fields:
            await host.write("irq_enable", **{source: 1})
            await host.wait(2)
            high |= {source} if dut.irq_o.value else set()
        await host.write("irq_enable")
        await host.wait(2)
        assert not dut.irq_o.value
        return high

    await host.begin(job, PORTS[0])
    await host.until("wants_input")
    assert await sources() == {"wants_input"}
    for word in job.words:
        await host.write("data_in", word=word)
    await host.until("has_output")
    assert await sources() == {"has_output"}
    assert await host.finish() == (job.words, error())
    assert await sources() == {"done"}
    await host.try_read(UNMAPPED[0])
    assert await sources() == {"done", "refused"}
    await host.write("status", done=1)
    assert await sources() == {"refused"}


@cocotb.test(**TIMEOUT)
async def a_reset_zeroes_every_output_and_they_stay_so_until_an_access(dut):
    host = await Host.ready(dut)
    await host.write("irq_enable", refused=1)
    await host.try_read(UNMAPPED[0])
    await host.is_refused(UNMAPPED[0], 0)
    assert dut.irq_o.value
    dut.rst_ni.value = 0
    for released in 0, 0, 1, 1, 1:
        await host.wait(1)
        assert [name for name in OUTPUTS if int(dut[name].value)] == []
        dut.rst_ni.value = released


@cocotb.test(**TIMEOUT)
async def no_register_shows_anything_of_a_job_in_progress(dut):
    """Two jobs with different operands look the same at every cycle, up to their first result."""
    host, views = await Host.ready(dut), []
    readable = [
        at for name, at in OFFSETS.items() if name not in ("command", "data_in", "data_out")
    ]

    async def watch_outputs(view):
        while True:
            await host.wait(1)
            view.append((int(dut.s_axil_rdata.value), int(dut.m_axis_tdata.value)))
            assert not dut.m_axis_tvalid.value

    await host.assert_next_job_is_right()
    for seed in 1, 2:
        views.append([])
        await host.begin(echo(1, WORK, seed), (True, False))
        watcher = cocotb.start_soon(watch_outputs(views[-1]))
        while not (await host.read("status"))["has_output"]:
            for offset in readable:
                await host.try_read(offset)
        await host.write("command", abort=1)
        await host.finish()
        watcher.cancel()
    assert views[0] == views[1]
    assert any(map(any, views[0]))
    assert await host.word("id")
    await host.wait(2)
    assert int(dut.s_axil_rdata.value) == 0, "read data lingers"
