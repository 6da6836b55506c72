"""The C driver on the Verilated AXI top, called through ctypes."""

import ctypes as c
from contextlib import chdir
from functools import cache, partial
from pathlib import Path

from paircore.exports.driver import DRIVER
from paircore.machine.registers import REGISTERS
from paircore.toolchain.cache import cached
from paircore.toolchain.sources import AXI_TOP, write_axi_rtl
from paircore.toolchain.tools import find_tool
from tests.support.cpus import STRICT
from tests.support.verilated import verilated

RIG = Path(__file__).parents[1] / "c/driver_rig.cpp"
LAST = 1 << 32  # TLAST, in a beat
PAINT = 0xA5A5A5A5
TIMEOUT = 1_000_000

Words = c.POINTER(c.c_uint32)
Read = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_uint32, Words)
Write = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_uint32, c.c_uint32)
Now = c.CFUNCTYPE(c.c_uint32, c.c_void_p)


def _fields(kind, names):
    return [(name, kind) for name in names.split()]


class Bus(c.Structure):
    _fields_ = (("read", Read), ("write", Write), ("now", Now), ("context", c.c_void_p))


class Job(c.Structure):
    _fields_ = (
        *_fields(c.c_uint32, "entry options items"),
        *(("words", Words), ("in_words", c.c_size_t), ("out", Words), ("out_room", c.c_size_t)),
        *_fields(c.c_bool, "stream_in stream_out interrupt"),
        *_fields(c.c_size_t, "words_taken words_sent"),
        *_fields(c.c_uint32, "cycles instructions"),
    )

    @classmethod
    def of(cls, words=(), room=0, **fields):
        given = (c.c_uint32 * len(words))(*words)
        out = (c.c_uint32 * (room + 1))(*[PAINT] * (room + 1))
        return cls(words=given, in_words=len(words), out=out, out_room=room, **fields)

    @property
    def output(self):
        assert self.out[self.out_room] == PAINT, "the driver wrote past its room"
        return self.out[: self.out_room]


class Core(c.Structure):
    _fields_ = (
        ("bus", Bus),
        *_fields(c.c_uint32, "timeout map_version image_version curve_id profile_id"),
        *_fields(c.c_uint32, "prime_bits number_words image_words"),
        ("program_ram", c.c_bool),
        *_fields(c.c_void_p, "job image"),
        *_fields(c.c_bool, "hardened expects"),
        ("expected", c.c_uint32),
    )


def verilated_top(machine, program_ram):
    return verilated(partial(write_axi_rtl, machine), AXI_TOP, f"-GProgramRam={program_ram:d}")


@cache
def _library(machine, program_ram):
    top = verilated_top(machine, program_ram)

    def build(folder):
        find_tool("cc").run(*STRICT, "-O2", "-fPIC", "-c", DRIVER / "pcaxi.c", cwd=folder)
        shared = "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{DRIVER}", "-o", "rig.so"
        find_tool("c++").run(*shared, RIG, "pcaxi.o", *top, cwd=folder)

    return c.CDLL(cached("driver-rig", [*map(str, top), DRIVER, RIG], build) / "rig.so")


class Rig:
    """A core just out of reset, and probed. The driver's calls return the names of their errors.

    `roms` is the folder of its ROM images; without one, it has a program RAM.
    """

    def __init__(self, machine, roms=None):
        self.library = _library(machine, program_ram=roms is None)
        self.library.rig_open.restype = c.c_void_p
        self.library.pcaxi_error_name.restype = c.c_char_p
        self.library.rig_receive.restype = self.library.rig_await_interrupt.restype = c.c_bool
        self.bus, self.core = Bus(), Core()
        with chdir(roms or "."):
            # Its time wraps early in every test.
            self._top = c.c_void_p(self.library.rig_open(c.byref(self.bus), (1 << 32) - 500))
        assert self.probe() == "ok"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.library.rig_close(self._top)

    def call(self, name, *arguments):
        error = getattr(self.library, f"pcaxi_{name}")(c.byref(self.core), *arguments)
        return self.library.pcaxi_error_name(error).decode()

    def probe(self, bus=None):
        return self.call("probe", c.byref(bus or self.bus), TIMEOUT)

    def load(self, image, misalignment=0):
        buffer = c.create_string_buffer(bytes(misalignment) + image)
        return self.call("load", c.byref(buffer, misalignment), c.c_size_t(len(image)))

    def run(self, job):
        return self.call("run", c.byref(job))

    def start(self, job):
        return self.call("start", c.byref(job))

    def read(self, name):
        word = c.c_uint32()
        assert self.bus.read(self.bus.context, REGISTERS[name].offset, word)
        return REGISTERS[name].unpack(word.value)

    def write(self, name, word):
        return self.bus.write(self.bus.context, REGISTERS[name].offset, word)

    def tapped(self, tap):
        """A bus on which `tap(register, word)` gives each word that passes, or None to fail."""
        names = {register.offset: name for name, register in REGISTERS.items()}

        def read(context, offset, word):
            okay = self.bus.read(context, offset, word)
            passed = tap(names[offset], word[0])
            word[0] = passed or 0
            return okay and passed is not None

        def write(context, offset, word):
            passed = tap(names[offset], word)
            return passed is not None and self.bus.write(context, offset, passed)

        return Bus(Read(read), Write(write), self.bus.now, self.bus.context)

    def reset(self):
        self.library.rig_reset(self._top)

    def send(self, words, last=True):
        for count, word in enumerate(words, 1):
            self.library.rig_send(self._top, word, last and count == len(words))

    def stall_sink(self, stalls):
        self.library.rig_stall_sink(self._top, stalls)

    def seed_entropy(self, seed):
        """With 0, the source is stuck."""
        self.library.rig_seed_entropy(self._top, seed)

    def received(self):
        beat, beats = c.c_uint64(), []
        while self.library.rig_receive(self._top, c.byref(beat)):
            beats.append(beat.value)
        return beats

    def interrupts_within(self, cycles):
        return self.library.rig_await_interrupt(self._top, cycles)
