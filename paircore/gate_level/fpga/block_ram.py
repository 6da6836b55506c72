"""A block RAM as both vendors make it: bytes of 9 bits, whose last a narrow port leaves out.

A read gives the word as it was before the edge. A write through the other port to the same word
would spoil it on the device, but the RTL never makes one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from paircore.gate_level.fpga.cell import Cell
from paircore.gate_level.logic import Port
from paircore.synthesis.netlist import ZERO

BYTE = 9
_WIDTHS = (1, 2, 4, 9, 18, 36, 72)


class Access(NamedTuple):
    width: int
    enable: int
    address: Sequence[int]  # of a bit, so a wide port ignores its lowest nets
    data: Sequence[int] = ()
    byte_enables: Sequence[int] = ()


def block_ram(
    cell: Cell, contents: Sequence[int], reads: Sequence[Access], writes: Sequence[Access]
) -> list[list[int]]:
    """Returns the data of each read."""
    circuit, widths = cell.circuit, {access.width for access in (*reads, *writes)}
    if not reads:
        return []
    if not widths <= set(_WIDTHS) or min(widths) < BYTE <= max(widths):
        cell.refuse(f"with ports of {' and '.join(map(str, sorted(widths)))} bits")
    if min(widths) < BYTE:
        contents = [bit for n, bit in enumerate(contents) if n % BYTE < BYTE - 1]
    circuit.contents[cell] = contents

    def port(access: Access, read: int, write: int) -> list[int]:
        last_read = [next(circuit.unused) for _ in range(access.width)]
        data = access.data or [ZERO] * access.width
        masks = [
            access.byte_enables[n // BYTE] if access.data else ZERO for n in range(access.width)
        ]
        address = list(access.address[_WIDTHS.index(access.width) :])
        circuit.ports.append(
            Port(cell, read, write, address, [*zip(data, masks, last_read, strict=False)])
        )
        return last_read

    results = [port(access, access.enable, ZERO) for access in reads]
    for access in writes:
        port(access, ZERO, access.enable)
    held = [[next(circuit.unused) for _ in result] for result in results]
    for outputs, result in zip(held, results, strict=True):
        circuit.registers |= zip(outputs, result, strict=True)
    return held
