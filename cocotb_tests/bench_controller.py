"""pc_controller on a random program, with an IO buffer that is busy for random times."""

from collections import Counter
from random import Random

import cocotb
from pins import IMAGE, MACHINE, cycle, reset, unpack

from paircore.compiler.replay import replay
from paircore.machine.isa import Bank, Fault

PROFILE = MACHINE.profile
PATIENCE = 50_000  # cycles


def in_program_order(items, options):
    """Each read with the number of writes that its register must have had, and all writes."""
    reads, writes = [], Counter()
    for step in replay(IMAGE, MACHINE, 0, items, options):
        for source in step.sources:
            place = source.bank, source.offset % PROFILE.registers
            reads.append((place, writes[place]))
        if step.instruction.writes:
            writes[Bank.ABSOLUTE, step.dst.offset % PROFILE.registers] += 1
    return reads, writes


def places_read(dut):
    """Each with whether it is forwarded."""
    pins = dut.read, dut.read_constant, dut.read_limb, dut.read_forwarded
    valid, constant, limb, forwarded = (int(pin.value) for pin in pins)
    bits = MACHINE.encoding.address_bits
    for port, address in enumerate(unpack(int(dut.read_addresses.value), bits, PROFILE.read_ports)):
        if valid >> port & 1:
            outside = Bank.LIMB if limb >> port & 1 else Bank.CONSTANT
            bank = outside if (constant | limb) >> port & 1 else Bank.ABSOLUTE
            yield (bank, address), forwarded >> port & 1


async def wiped(dut):
    """The registers that the RAM stores until the wipe ends."""
    written = []
    for _ in range(PATIENCE):
        await cycle(dut, io_free=1)
        if not dut.controller_wiping.value:
            return written
        if dut.store.value and dut.step_ends.value:
            written.append(int(dut.store_address.value))
    raise AssertionError("the wipe does not end")


async def observed(dut, items, options, rng):
    """A value is the number of writes that its register has had. The wipe's last is to r0."""
    reads, writes, io_steps = [], Counter(), 0
    ram, newest = Counter(), ((Bank.ABSOLUTE, 0), 0)
    await cycle(dut, controller_start=1, entry=0, items=items, options=options)
    for _ in range(PATIENCE):
        await cycle(dut, controller_start=0, io_free=io_steps == 0)
        if dut.controller_done.value:
            assert int(dut.controller_error.value) == Fault.NONE
            assert io_steps == 0, "the job ended while the IO buffer was busy"
            assert +ram == writes
            return reads, writes
        if not dut.step_ends.value:
            continue
        held, places = newest, list(places_read(dut))
        if dut.write.value:
            place = Bank.ABSOLUTE, int(dut.write_address.value)
            writes[place] += 1
            newest = place, writes[place]
        reads += [newest if forwarded else (place, ram[place]) for place, forwarded in places]
        if dut.store.value:
            ram[Bank.ABSOLUTE, int(dut.store_address.value)] = held[1]
            uses_ram = any(bank is Bank.ABSOLUTE and not ahead for (bank, _), ahead in places)
            assert not (PROFILE.shared_port and uses_ram), "a read and a store share the port"
        uses_io = dut.io_start.value or any(bank is Bank.LIMB for (bank, _), _ in places)
        assert not (uses_io and io_steps), "the IO buffer is used while it is busy"
        io_steps = rng.randrange(4) if dut.io_start.value else max(io_steps - 1, 0)
    raise AssertionError("the job does not end")


@cocotb.test()
@cocotb.parametrize((("items", "options"), [(0, 0b0110_0101), (5, 0b1001_1010)]))
async def every_read_sees_exactly_the_writes_before_it_in_the_program(dut, items, options):
    await reset(dut)
    await wiped(dut)
    assert await observed(dut, items, options, Random(items)) == in_program_order(items, options)


@cocotb.test()
async def an_abort_is_reported_once_and_only_the_wipe_writes_after_it(dut):
    await reset(dut)
    await wiped(dut)
    await cycle(dut, controller_start=1, entry=0, items=0, options=0)
    for _ in range(20 * MACHINE.beats):
        await cycle(dut, controller_start=0)
    await cycle(dut, controller_abort=1)
    await cycle(dut, controller_abort=0)
    assert dut.controller_done.value
    assert not (
        dut.controller_busy.value or dut.write.value or dut.store.value or int(dut.read.value)
    )
    assert await wiped(dut) == [*range(PROFILE.registers), 0] * (1 + PROFILE.hardened)
    assert (int(dut.controller_done.value), int(dut.controller_error.value)) == (0, Fault.ABORTED)
