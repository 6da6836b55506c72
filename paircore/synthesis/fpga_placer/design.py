"""A netlist that nextpnr has packed, as pieces that each move as one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from paircore.synthesis.fpga_placer.device import BLOCK_SITES, FF, LUT, SLOTS, Floats


class Cell:
    def __init__(self, name: str, packed: dict[str, Any]) -> None:
        self.name, self.packed = name, packed
        self.kind: str = packed["type"]
        self.parameters: dict[str, str] = packed["parameters"]
        self.inputs: dict[str, int] = {}
        self.outputs: dict[str, int] = {}
        for pin, nets in packed["connections"].items():
            if nets:
                reads = packed["port_directions"][pin] == "input"
                (self.inputs if reads else self.outputs)[pin] = nets[0]


Piece = list[tuple[int, Cell]]  # each cell with its slot, counted from the piece's first


class Design:
    """A piece is a block, a carry chain, a look-up table or a flip-flop. A table brings along
    the flip-flop that it feeds directly. Pins and clock buffers are left to nextpnr."""

    def __init__(self, module: dict[str, Any]) -> None:
        kinds = (LUT, FF, *BLOCK_SITES)
        cells = [Cell(name, it) for name, it in module["cells"].items() if it["type"] in kinds]
        self.pieces = list(_pieces(cells))
        self.cells = [cell for piece in self.pieces for _, cell in piece]
        self.piece_of = np.array([n for n, piece in enumerate(self.pieces) for _ in piece])
        self.offsets = np.array([slot // SLOTS for piece in self.pieces for slot, _ in piece])
        self.drivers = {net: n for n, it in enumerate(self.cells) for net in it.outputs.values()}

    def of_kind(self, kind: str) -> list[int]:
        return [n for n, piece in enumerate(self.pieces) if piece[0][1].kind == kind]

    def cells_at(self, places: Floats) -> Floats:
        """Where the cells are, if the pieces begin at these places."""
        points = places.take(self.piece_of, axis=1)
        points[0] += self.offsets
        return points

    def nets(self) -> list[list[int]]:
        """The cells of each net that joins pieces. A clock has no driver among them."""
        nets: dict[int, set[int]] = defaultdict(set)
        for n, cell in enumerate(self.cells):
            for net in cell.inputs.values():
                if net in self.drivers:
                    nets[net] |= {n, self.drivers[net]}
        piece_of = self.piece_of.tolist()
        return [sorted(net) for net in nets.values() if len({piece_of[n] for n in net}) > 1]


def is_chain(piece: Piece) -> bool:
    return "FCO" in piece[0][1].outputs


def _pieces(cells: list[Cell]) -> Iterator[Piece]:
    carried = {cell.inputs["FCI"]: cell for cell in cells if "FCI" in cell.inputs}
    fed = {cell.inputs["DI"]: cell for cell in cells if cell.kind == FF and "DI" in cell.inputs}
    followers = {*carried.values(), *fed.values()}
    for first in cells:
        if first not in followers:
            links = [first]
            while links[-1].outputs.get("FCO") in carried:
                links.append(carried[links[-1].outputs["FCO"]])
            piece = list(enumerate(links))
            yield piece + [
                (n, fed[it.outputs["F"]]) for n, it in piece if it.outputs.get("F") in fed
            ]
