"""A module of the RTL as Yosys reads it: flat, in words, and not optimised."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from proof import Fault

from algebra.failures import NotUnderstoodError
from algebra.ternary import CHOICES, GATES, TESTS
from paircore.machine import Machine
from paircore.toolchain.sources import write_rtl
from paircore.toolchain.tools import find_tool

Net = int | str  # a number, or the constant "0", "1" or "x"
Nets = tuple[Net, ...]  # lowest bit first
INPUT, FLIP_FLOP = "input", "$dff"


@dataclass(frozen=True, eq=False)
class Cell:
    """Operands are extended or cut to the width in which the cell works."""

    kind: str
    inputs: tuple[Nets, ...]  # a multiplexer's select, and then each of its choices
    output: Nets
    place: str  # in the RTL, or a port's name


class Piece(NamedTuple):
    """Neighbouring bits of a cell's output, or copies of a single one. A constant has no cell, and
    nor has a net that nothing drives.
    """

    cell: Cell | None
    low: int
    nets: Nets
    copies: int


class Netlist:
    def __init__(self, module: dict[str, Any]) -> None:
        """From Yosys's JSON."""
        self.ports = {name: tuple(port["bits"]) for name, port in module["ports"].items()}
        inputs = (name for name, port in module["ports"].items() if port["direction"] == "input")
        self.cells = [Cell(INPUT, (), self.ports[name], name) for name in inputs]
        self.cells += (_cell(cell, self.ports["clk_i"]) for cell in module["cells"].values())
        self._drivers = {net: (cell, i) for cell in self.cells for i, net in enumerate(cell.output)}
        outputs = sum(len(cell.output) for cell in self.cells)
        if len(self._drivers) != outputs or not all(isinstance(net, int) for net in self._drivers):
            raise NotUnderstoodError("a net has several drivers")
        self._pieces: dict[Nets, list[Piece]] = {}
        self.sources = {
            cell: {piece.cell for nets in cell.inputs for piece in self.pieces(nets) if piece.cell}
            for cell in self.cells
        }

    def pieces(self, nets: Nets) -> list[Piece]:
        if nets not in self._pieces:
            self._pieces[nets] = list(self._cut(nets))
        return self._pieces[nets]

    def independent_of(self, port: str) -> list[Cell]:
        """The cells that no path from that port reaches."""
        reached = {cell for cell in self.cells if (cell.kind, cell.place) == (INPUT, port)}
        while more := {c for c in self.cells if c not in reached and self.sources[c] & reached}:
            reached |= more
        return [cell for cell in self.cells if cell not in reached]

    def _cut(self, nets: Nets) -> Iterator[Piece]:
        start = 0
        while start < len(nets):
            net, end = nets[start], start + 1
            cell, low = self._drivers.get(net, (None, 0))
            following = cell.output[low + 1 :] if cell else ()
            for own, other in zip(following, nets[end:], strict=False):
                if own != other:
                    break
                end += 1
            width = end - start
            while width == 1 and nets[end : end + 1] == (net,):
                end += 1
            yield Piece(cell, low, nets[start : start + width], (end - start) // width)
            start = end


def read_netlist(top: str, machine: Machine, folder: Path, fault: Fault | None = None) -> Netlist:
    files = write_rtl(machine, folder)
    if fault:
        fault.plant(folder)
    read = f"read_slang -j 1 --top {top} {' '.join(files)}"
    # The check bits then drive nothing, and go.
    script = f"{read}; delete -output w:flipped_o; dffunmap; opt_clean; write_json {top}.json"
    find_tool("yosys").run("-q", "-p", script, cwd=folder)
    return Netlist(json.loads((folder / f"{top}.json").read_text())["modules"][top])


def _cell(cell: dict[str, Any], clock: Nets) -> Cell:
    kind, place = cell["type"], cell["attributes"].get("src", "a cell")
    pins = {name: tuple(nets) for name, nets in cell["connections"].items()}

    def is_set(parameter: str) -> bool:
        return "1" in cell["parameters"][parameter]

    if kind == FLIP_FLOP:
        if pins["CLK"] != clock or not is_set("CLK_POLARITY"):
            raise NotUnderstoodError(f"{place} has another clock")
        return Cell(kind, (pins["D"],), pins["Q"], place)
    if kind not in GATES:
        raise NotUnderstoodError(f"{place} is a {kind}, which has no rule")
    output, names = pins["Y"], [name for name in "AB" if name in pins]
    width = len(output)
    if kind in CHOICES:
        joined = sum((pins[name] for name in names), ())
        choices = (joined[i : i + width] for i in range(0, len(joined), width))
        return Cell(kind, (pins["S"], *choices), output, place)
    if kind in TESTS:
        width = max(len(pins[name]) for name in names)
    signed = all(is_set(f"{name}_SIGNED") for name in names)
    extended = (pins[name] + (pins[name][-1:] if signed else ("0",)) * width for name in names)
    return Cell(kind, tuple(nets[:width] for nets in extended), output, place)
