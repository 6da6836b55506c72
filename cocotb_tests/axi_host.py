"""A host for paircore_axi, on cocotbext-axi's bus models, that follows the manual's sequence."""

import logging
import os
from array import array
from collections.abc import Sequence
from itertools import count
from random import Random

import axi_program
from axi_program import ECHO, MACHINE
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext import axi

from paircore.machine.isa import Fault
from paircore.machine.registers import CAUSES, REGISTERS, job_fields
from paircore.targets.core import Job, words_of

HAS_RAM = os.environ["PROGRAM_RAM"] == "1"
IMAGE = axi_program.image()
TIMEOUT = {"timeout_time": 400_000, "timeout_unit": "step"}  # two steps a cycle
PORTS = [(False, False), (False, True), (True, False), (True, True)]  # stream in, stream out


def error(fault: Fault = Fault.NONE, cause: str = "none") -> int:
    return REGISTERS["error"].pack(fault=fault, cause=CAUSES[cause])


def echo(items: int = 1, options: int = 0, seed: int = 0) -> Job:
    rng = Random(seed)
    numbers = [rng.randrange(MACHINE.curve.p) for _ in range(items)]
    return Job(ECHO, words_of(numbers, MACHINE), items, options)


def words_in(data: bytes) -> list[int]:
    return list(array("I", data))


class Host:
    def __init__(self, dut) -> None:
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut, self._streams = dut, (False, False)
        Clock(dut.clk_i, 2, "step").start()
        timing = {"clock": dut.clk_i, "reset": dut.rst_ni, "reset_active_level": False}
        wide = timing | {"byte_lanes": 1}
        self.bus = axi.AxiLiteMaster(axi.AxiLiteBus.from_prefix(dut, "s_axil"), **timing)
        self.source = axi.AxiStreamSource(axi.AxiStreamBus.from_prefix(dut, "s_axis"), **wide)
        self.sink = axi.AxiStreamSink(axi.AxiStreamBus.from_prefix(dut, "m_axis"), **wide)

    @classmethod
    async def ready(cls, dut) -> "Host":
        """After a reset, with the program in place."""
        host = cls(dut)
        await host.reset()
        if HAS_RAM:
            assert await host.load(words_in(IMAGE.loadable(MACHINE))) == error()
        return host

    async def wait(self, cycles: int) -> None:
        await ClockCycles(self.dut.clk_i, cycles)

    async def reset(self) -> None:
        self.dut.rst_ni.value = 0
        await self.wait(2)
        self.source.clear()
        self.sink.clear()
        self.dut.rst_ni.value = 1
        await self.wait(1)

    def stall(self, seed: int) -> None:
        """Each of the seven channels pauses at a rate of its own."""
        rng, write, read = Random(seed), self.bus.write_if, self.bus.read_if
        channels = write.aw_channel, write.w_channel, write.b_channel, read.ar_channel
        for channel in (*channels, read.r_channel, self.source, self.sink):
            rate = rng.choice([0, 0.3, 0.8])
            channel.set_pause_generator(rng.random() < r for r in (rate for _ in count()))

    async def try_read(self, offset: int) -> tuple[int, bool]:
        """The word, and whether the access was refused."""
        answer = await self.bus.read(offset, 4)
        assert answer.resp in (axi.AxiResp.OKAY, axi.AxiResp.SLVERR)
        return int.from_bytes(answer.data, "little"), answer.resp == axi.AxiResp.SLVERR

    async def is_refused(self, offset: int, word: int, size: int = 4) -> bool:
        answer = await self.bus.write(offset, word.to_bytes(size, "little"))
        assert answer.resp in (axi.AxiResp.OKAY, axi.AxiResp.SLVERR)
        return answer.resp == axi.AxiResp.SLVERR

    async def word(self, name: str) -> int:
        word, refused = await self.try_read(REGISTERS[name].offset)
        assert not refused, name
        return word

    async def read(self, name: str) -> dict[str, int]:
        return REGISTERS[name].unpack(await self.word(name))

    async def write(self, name: str, **fields: int) -> None:
        register = REGISTERS[name]
        assert not await self.is_refused(register.offset, register.pack(**fields)), name

    async def until(self, flag: str) -> dict[str, int]:
        while not (status := await self.read("status"))[flag]:
            pass
        return status

    async def begin(self, job: Job, streams: tuple[bool, bool], command: str = "start") -> None:
        stream_in, stream_out = self._streams = streams
        fields = job_fields(job.entry, job.options, job.items)
        await self.write("job", stream_in=stream_in, stream_out=stream_out, **fields)
        if stream_in and job.words:
            await self.source.send(list(job.words))
        await self.write("command", **{command: 1})

    async def finish(self, words: Sequence[int] = ()) -> tuple[list[int], int]:
        """Moves words until the job is done. Returns its output, and the error register."""
        pending, received = list(words), []
        while not (status := await self.read("status"))["done"]:
            if status["wants_input"] and pending:
                # The job may end between the two accesses.
                await self.is_refused(REGISTERS["data_in"].offset, pending.pop(0))
            if status["has_output"]:
                received.append(await self.word("data_out"))
        assert not any(status[flag] for flag in ("busy", "wiping", "draining"))
        ending = await self.word("error")
        if self._streams[1]:
            assert received == []
            *received, trailer = self.sink.recv_nowait().tdata
            assert trailer == ending
        assert self.sink.empty() and not self.dut.m_axis_tvalid.value
        return received, ending

    async def run(self, job: Job, streams: tuple[bool, bool] = PORTS[-1]) -> tuple[list[int], int]:
        await self.begin(job, streams)
        return await self.finish(job.words)

    async def load(self, words: Sequence[int], streams: tuple[bool, bool] = PORTS[-1]) -> int:
        await self.begin(Job(words=words), streams, "load")
        received, ending = await self.finish(words)
        assert received == []
        return ending

    async def assert_next_job_is_right(self, streams: tuple[bool, bool] = PORTS[-1]) -> None:
        job = echo(seed=99)
        assert await self.run(job, streams) == (job.words, error())
