"""Runs a pairing on the board's placed netlist, from the host's code to the serial pins."""

from collections.abc import Sequence
from itertools import chain, repeat
from math import inf
from pathlib import Path

import board
import link

from paircore.errors import MismatchError, PaircoreError
from paircore.exports.known_answer import pairing_bench
from paircore.gate_level.check import Check, checked_fpga
from paircore.gate_level.hosts import require_outcome
from paircore.gate_level.simulator import Simulator
from paircore.jobs.task import Task, to_words
from paircore.machine import Machine
from paircore.microcode.programs.pairings import pairing_program
from paircore.toolchain.roms import pairing_rom

_FRAME_BITS = 11 * link.FRAME_BYTES  # with a start bit and two stop bits to each byte
_SPARE_FRAMES = 500  # for skipped accesses, and all but the job's own words


class _Wires(link.Link):
    """Nothing is lost on them, so the replies need no marker."""

    def __init__(self, gates: Simulator, clocks_per_bit: int, patience: int) -> None:
        self._gates, self._bit, self._patience = gates, clocks_per_bit, patience

    def _round_trip(self, requests: Sequence[link.Message]) -> bytes:
        sent = b"".join(map(link.encode, requests))
        bits = [1, *(bit for byte in sent for bit in (0, *(byte >> n & 1 for n in range(8)), 1, 1))]
        levels = chain(*(repeat(bit, self._bit) for bit in bits), repeat(1))

        def after(clocks: int) -> int:
            self._patience -= clocks
            if self._patience < 0:
                raise MismatchError("the job never ended")
            for _ in range(clocks):
                self._gates.cycle(rx_i=next(levels))
            return self._gates.read("tx_o")

        def receive() -> int:
            while after(1):
                pass
            after(self._bit // 2)
            return sum(after(self._bit) << n for n in range(9)) & 0xFF

        after(self._bit)  # the first of these outlasts the reset
        return bytes(receive() for _ in sent)


def checked_board(netlist: Path, machine: Machine, mhz: int) -> Check:
    rom = pairing_rom(machine)
    bench, bit = pairing_bench(rom), mhz * 1_000_000 // link.BAUD
    job, frames = bench.job, len(bench.job.words) + len(bench.results) + _SPARE_FRAMES

    def host(gates: Simulator) -> None:
        wires = _Wires(gates, bit, patience=2 * bench.cycles + frames * _FRAME_BITS * bit)
        task = Task(
            pairing_program, rom.image.entries[job.entry], job.words, job.items, job.options
        )
        try:
            answer = board.Board(wires, machine, timeout=inf).attempt(task)
        except PaircoreError as error:
            raise MismatchError(error) from None
        results = to_words(answer.numbers, machine.arithmetic.integer_words)
        cycles = min(answer.cycles or 0, bench.cycles)  # it also counts the waits for the link
        require_outcome(bench, len(job.words) - answer.words_taken, results, cycles)

    files = [Path(name) for name in (__file__, board.__file__, link.__file__)]
    return checked_fpga(netlist, rom, bench, host, files)
