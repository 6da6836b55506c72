"""pc_core with its program RAM, as Yosys reads it: flat, in words, and not optimised."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paircore.errors import ToolError
from paircore.toolchain.tools import find_tool

Net = int | str  # a number, or the constant "0", "1" or "x"
Nets = tuple[Net, ...]  # lowest bit first
FLIP_FLOP, MEMORY, INPUT = "$dff", "$mem_v2", "input"

# No pass here merges flip-flops, which would undo a doubled module. Only unread ones are dropped.
_PASSES = (
    "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten; "
    "async2sync; dffunmap; bmuxmap; demuxmap; opt_reduce; memory_collect; opt_clean"
)


@dataclass(frozen=True, eq=False)
class Cell:
    name: str
    kind: str
    pins: dict[str, Nets]
    parameters: dict[str, str]

    def number(self, parameter: str) -> int:
        return int(self.parameters.get(parameter, "0"), 2)

    @property
    def output(self) -> Nets:
        return self.pins[{FLIP_FLOP: "Q", MEMORY: "RD_DATA"}.get(self.kind, "Y")]

    def port(self, pin: str, index: int) -> Nets:
        """Of a memory, whose pins join those of all its read ports or write ports."""
        width = len(self.pins[pin]) // self.number(f"{pin[:2]}_PORTS")
        return self.pins[pin][index * width : (index + 1) * width]


@dataclass(frozen=True)
class Netlist:
    cells: list[Cell]
    outputs: dict[str, Nets]

    def of_kind(self, kind: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == kind]


def read_netlist(files: list[str], folder: Path) -> Netlist:
    read = f"read_slang -j 1 --top pc_core -G ProgramRam=1 {' '.join(files)}"
    find_tool("yosys").run("-q", "-p", f"{read}; {_PASSES}; write_json core.json", cwd=folder)
    module = json.loads((folder / "core.json").read_text("utf-8"))["modules"]["pc_core"]
    (folder / "core.json").unlink()
    cells = [_cell(name, cell) for name, cell in module["cells"].items()]
    outputs = {}
    for name, port in module["ports"].items():
        if port["direction"] == "input":
            cells.append(Cell(name, INPUT, {"Y": tuple(port["bits"])}, {}))
        else:
            outputs[name] = tuple(port["bits"])
    for cell in cells:
        _require_plain(cell, tuple(module["ports"]["clk_i"]["bits"]))
    return Netlist(cells, outputs)


def _cell(name: str, cell: dict[str, Any]) -> Cell:
    pins = {pin: tuple(nets) for pin, nets in cell["connections"].items()}
    return Cell(
        re.sub(r"\$flatten|\$driver\$|\\", "", name), cell["type"], pins, cell["parameters"]
    )


def _require_plain(cell: Cell, clock: Nets) -> None:
    if cell.kind == FLIP_FLOP and (cell.pins["CLK"], cell.number("CLK_POLARITY")) != (clock, 1):
        raise ToolError(f"{cell.name} has another clock")
    if cell.kind == MEMORY:
        enables = (cell.port("WR_EN", port) for port in range(cell.number("WR_PORTS")))
        unusual = cell.number("RD_CLK_ENABLE") or cell.number("OFFSET")
        if unusual or set(cell.pins["WR_CLK"]) != {*clock} or any(len({*e}) > 1 for e in enables):
            raise ToolError(f"{cell.name} is not a plain memory of whole rows")
