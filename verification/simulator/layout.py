"""Where each port, flip-flop and memory row is, in one array of 64-bit words."""

import re
from dataclasses import dataclass
from itertools import groupby

from paircore.machine.bits import ceiling
from verification.simulator.netlist import FLIP_FLOP, INPUT, MEMORY, Cell, Netlist

WORD_BITS = 64

BLOCKS = {
    "IO buffer": r"u_io_buffer",
    "multiplier": r"u_multiplier",
    "adder and normaliser": r"u_adder|u_normaliser",
    "register file": r"u_regfile",
    "controller": r"",
}
"""The first pattern that a name contains gives its block."""


CONTROLLER = list(BLOCKS).index("controller")


def block_of(name: str) -> int:
    return next(n for n, pattern in enumerate(BLOCKS.values()) if re.search(pattern, name))


@dataclass(frozen=True)
class Place:
    """Each row starts a word. Bits past the width stay zero."""

    offset: int
    width: int
    rows: int = 1

    @property
    def row_words(self) -> int:
        return ceiling(self.width, WORD_BITS)

    @property
    def words(self) -> slice:
        return slice(self.offset, self.offset + self.rows * self.row_words)


@dataclass(frozen=True)
class Access:
    """A memory's port, as the step function shows it to the host. Only a write has data."""

    memory: str
    index: int
    address: int  # the offset of the row's number, which is past the last row unless it writes
    data: int | None


@dataclass(frozen=True)
class Layout:
    """In this order, with the flip-flops by block."""

    flip_flops: dict[str, Place]
    block_ends: list[int]
    ports: dict[str, Place]
    accesses: list[Access]
    lane_words: int  # of all but the memories
    memories: dict[str, Place]
    words: int


def lay_out(netlist: Netlist) -> Layout:
    end = 0

    def place(width: int, rows: int = 1) -> Place:
        nonlocal end
        placed = Place(end, width, rows)
        end = placed.words.stop
        return placed

    def block(cell: Cell) -> int:
        return block_of(cell.name)

    flip_flops: dict[str, Place] = {}
    block_ends = []
    for _, cells in groupby(sorted(netlist.of_kind(FLIP_FLOP), key=block), block):
        flip_flops |= {cell.name: place(len(cell.output)) for cell in cells}
        block_ends.append(end)
    assert len(flip_flops) == len(netlist.of_kind(FLIP_FLOP)) and len(block_ends) == len(BLOCKS)

    rams = netlist.of_kind(MEMORY)
    nets = {cell.name: cell.output for cell in netlist.of_kind(INPUT)} | netlist.outputs
    ports = {name: place(len(bits)) for name, bits in nets.items()}
    accesses = []
    for ram in rams:
        for index in range(ram.number("RD_PORTS")):
            accesses.append(Access(ram.name, index, place(WORD_BITS).offset, None))
        for index in range(ram.number("WR_PORTS")):
            address, data = place(WORD_BITS), place(ram.number("WIDTH"))
            accesses.append(Access(ram.name, index, address.offset, data.offset))
    lane_words = end
    memories = {ram.name: place(ram.number("WIDTH"), ram.number("SIZE")) for ram in rams}
    return Layout(flip_flops, block_ends, ports, accesses, lane_words, memories, end)
