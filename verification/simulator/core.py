"""A simulated core with its program loaded, and runs of jobs on it.

Several runs advance at once. So whatever steers one is a *script*: a generator that yields its run
each time that it should go on, and that `Simulator.play` resumes when the run has stopped.
"""

from __future__ import annotations

import ctypes
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event, Lock
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from paircore.errors import MismatchError
from paircore.machine.isa import IO_WORD_BITS
from paircore.machine.loading import WORD_BYTES
from paircore.machine.loading import Layout as ImageLayout
from paircore.targets.core import Job
from paircore.toolchain.roms import Rom
from verification.simulator.build import KEPT_WORDS, LAYOUT, LIBRARY, built
from verification.simulator.layout import WORD_BITS, Layout, Place
from verification.simulator.vectors import LANES

NEVER = 1 << 62
_LONGEST_JOB, _LONGEST_WIPE = 10**7, 5000  # cycles
_FETCH = "u_controller.u_fetch."
_NUMBER, _POINTER = ctypes.c_uint64, ctypes.c_void_p


class Host(ctypes.Structure):
    """All that the host knows; host.c explains the fields."""

    _fields_ = (
        *((name, _NUMBER) for name in ("entropy", "bound", "limit", "cycle", "taken")),
        *((name, _NUMBER) for name in ("last_taken", "sent", "first_sent", "done")),
        *((name, _NUMBER) for name in ("quiet", "starved", "aborted", "wiped", "error")),
        *((name, _NUMBER) for name in ("alert", "instructions", "over")),
        ("words", ctypes.c_uint32 * KEPT_WORDS),
    )

    @property
    def output(self) -> list[int]:
        return list(self.words[: min(self.sent, KEPT_WORDS)])

    def abort_at(self, cycle: int) -> None:
        self.bound, self.limit = cycle, cycle + _LONGEST_WIPE

    def require_success(self) -> None:
        if self.error or self.alert or self.aborted or not self.quiet:
            raise MismatchError(f"with no fault injected, a job failed with error {self.error}")


class Request(ctypes.Structure):
    """host.c's `run`."""

    _fields_ = (
        *((name, _POINTER) for name in ("state", "host", "words")),
        *((name, _NUMBER) for name in ("count", "until")),
        *((name, _POINTER) for name in ("toggles", "touched")),
    )


T = TypeVar("T")
Script = Generator[Request, None, T]
State = NDArray[np.uint64]


@dataclass
class Run:
    """A job and its wipe, stopped between two cycles. The job starts in cycle 0."""

    state: State
    host: Host
    words: NDArray[np.uint32]

    @staticmethod
    def of(state: State, entropy: int = 0, words: Sequence[int] = ()) -> Run:
        host = Host(entropy=entropy)
        host.abort_at(_LONGEST_JOB)
        return Run(state, host, np.array(words, np.uint32))

    def copy(self) -> Run:
        return Run(self.state.copy(), Host.from_buffer_copy(self.host), self.words)

    def flip(self, place: Place, row: int, bit: int) -> None:
        word = place.offset + row * place.row_words + bit // WORD_BITS
        self.state[word] ^= np.uint64(1 << bit % WORD_BITS)

    def advance(
        self,
        until: int = NEVER,
        toggles: NDArray[np.int16] | None = None,
        touched: NDArray[np.bool_] | None = None,
    ) -> Script[None]:
        """Up to that cycle, or until the run is over. host.c explains the arrays."""
        assert toggles is None or len(toggles) >= until
        extras = (None if array is None else array.ctypes.data for array in (toggles, touched))
        given = self.state.ctypes.data, ctypes.addressof(self.host), self.words.ctypes.data
        request = Request(*given, len(self.words), until, *extras)
        while not self.host.over and self.host.cycle < until:
            yield request


class Simulator:
    def __init__(self, rom: Rom) -> None:
        folder = built(rom.machine)
        self.rom = rom
        self.layout = msgspec.json.decode((folder / LAYOUT).read_bytes(), type=Layout)
        self._run_lanes = ctypes.CDLL(str(folder / LIBRARY)).run_lanes
        self._run_lanes.argtypes, self._run_lanes.restype = [_POINTER, ctypes.c_size_t], None
        (self._loaded,) = self.play([self._loading()])

    def play(self, scripts: Iterable[Script[T]], threads: int = 1) -> list[T]:
        """What each returns, in their order."""
        results: dict[int, T] = {}
        waiting, lock, failed = enumerate(scripts), Lock(), Event()

        def taken() -> Iterator[tuple[int, Script[T]]]:
            while not failed.is_set():
                with lock:
                    following = next(waiting, None)
                if following is None:
                    return
                yield following

        def work() -> None:
            try:
                results.update(self._in_lanes(taken()))
            except BaseException:
                failed.set()
                raise

        with ThreadPoolExecutor(threads) as pool:
            helpers = [pool.submit(work) for _ in range(threads - 1)]
            work()
        for helper in helpers:
            helper.result()
        return [results[index] for index in range(len(results))]

    def start(self, job: Job, entropy: int) -> Script[Run]:
        """After a reset and its wipe. `entropy` seeds the stream at the entropy port."""
        state = self._loaded.copy()
        self._set(state, rst_ni=1)
        idle = Run.of(state, entropy)
        yield from idle.advance()
        idle.host.require_success()
        self._set(state, start_i=1, entry_i=job.entry, options_i=job.options, items_i=job.items)
        return Run.of(state, idle.host.entropy, job.words)

    def routine(self, state: State) -> str | None:
        """Of the instruction that the sequencer holds, if it holds one."""
        full, following = (self.layout.flip_flops[_FETCH + n].offset for n in ("full_q", "pc_q"))
        return self.rom.image.notes[int(state[following]) - 1].routine if state[full] else None

    def _in_lanes(self, scripts: Iterator[tuple[int, Script[T]]]) -> Iterator[tuple[int, T]]:
        lanes: dict[int, Script[T]] = {}
        requests = (Request * LANES)()
        while True:
            busy = 0
            earlier = list(lanes.items())
            while busy < LANES and (lane := earlier.pop() if earlier else next(scripts, None)):
                index, lanes[index] = lane
                try:
                    requests[busy] = next(lanes[index])
                    busy += 1
                except StopIteration as end:
                    del lanes[index]
                    yield index, end.value
            if not busy:
                return
            self._run_lanes(requests, busy)

    def _set(self, state: State, **ports: int) -> None:
        for name, value in ports.items():
            place = self.layout.ports[name]
            state[place.words] = np.frombuffer(value.to_bytes(8 * place.row_words, "little"), "<u8")

    def _loading(self) -> Script[State]:
        """Through the core's own port, whose fields are those of load_t, and in reset."""
        machine, state = self.rom.machine, np.zeros(self.layout.words, np.uint64)
        image, bits = ImageLayout(machine), self.layout.ports["load_i"].width
        data = self.rom.image.loadable(machine)[len(image.header) * WORD_BYTES :]
        data_bits = max(image.bundle_words, image.slice_words) * IO_WORD_BITS
        bundles, at = machine.profile.program_words // machine.profile.slots, 0
        for strobe, rows, words in (
            (bits - 1, bundles, image.bundle_words),
            (bits - 2, image.constant_rows, image.slice_words),
        ):
            for row in range(rows):
                content = int.from_bytes(data[at : (at := at + words * WORD_BYTES)], "little")
                self._set(state, load_i=1 << strobe | row << data_bits | content)
                yield from Run.of(state).advance(1)
        self._set(state, load_i=0)
        return state
