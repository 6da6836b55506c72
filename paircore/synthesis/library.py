"""A cell library: its files, and its cells looked up by what they do."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path

from paircore.errors import InputError
from paircore.synthesis import boolean
from paircore.synthesis.liberty import Cell, Liberty, read_liberty

# The gates that the flow places by itself. Their inputs are taken in alphabetical order.
FUNCTIONS = {
    "zero": "0",
    "one": "1",
    "buf": "a",
    "inv": "!a",
    "and": "a & b",
    "nand": "!(a & b)",
    "or": "a | b",
    "nor": "!(a | b)",
    "andnot": "a & !b",
    "ornot": "a | !b",
    "xor": "a ^ b",
    "xnor": "!(a ^ b)",
    "ao21": "a & b | c",
    "aoi21": "!(a & b | c)",
    "oai21": "!((a | b) & c)",
    "aoi22": "!(a & b | c & d)",
    "oai22": "!((a | b) & (c | d))",
}


@dataclass(frozen=True)
class Gate:
    """A cell, with its input pins in the order of one of FUNCTIONS."""

    cell: Cell
    pins: tuple[str, ...]


@dataclass(frozen=True)
class Library:
    """Liberty files. `Library(path)` is any standard-cell library; memories become flip-flops."""

    typical: Path
    slow: Path | None = None
    macros: tuple[Path, ...] = ()
    slow_macros: tuple[Path, ...] = ()  # one for each of `macros`
    gates_clocks: bool = True

    @property
    def files(self) -> list[Path]:
        return [*filter(None, (self.typical, self.slow)), *self.macros, *self.slow_macros]

    @cached_property
    def standard(self) -> Liberty:
        return read_liberty(self.typical)

    @cached_property
    def macro_files(self) -> dict[Cell, Path]:
        return {cell: path for path in self.macros for cell in read_liberty(path).cells.values()}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return self.standard.cells | {cell.name: cell for cell in self.macro_files}

    @cached_property
    def gates(self) -> dict[str, list[Gate]]:
        """The cells that compute each of FUNCTIONS, smallest first."""
        wanted = {}
        for name, text in FUNCTIONS.items():
            names = sorted(set(text) & set("abcd"))
            wanted[len(names), boolean.truth_table(boolean.parse(text), names)] = name
        gates: dict[str, list[Gate]] = {}
        for cell in sorted(self.standard.cells.values(), key=lambda c: (c.area, c.intrinsic_ns)):
            function = cell.outputs[cell.output] if cell.is_gate else None
            if function is None or not cell.usable or len(cell.inputs) > 4:
                continue
            for pins in permutations(cell.inputs):
                if found := wanted.get((len(pins), boolean.truth_table(function, pins))):
                    gates.setdefault(found, []).append(Gate(cell, pins))
                    break
        for name in ("inv", "buf", "nand"):
            if name not in gates:
                raise InputError(f"{self.typical}: no cell computes {FUNCTIONS[name]}")
        return gates

    @cached_property
    def roles(self) -> dict[Cell, str]:
        return {gate.cell: name for name, gates in self.gates.items() for gate in gates}

    @property
    def nand(self) -> Cell:
        """The smallest two-input NAND: the unit of area, and the yardstick of load and delay."""
        return self.gates["nand"][0].cell

    @cached_property
    def pin_load(self) -> float:
        return max(self.nand.inputs.values())

    @cached_property
    def clock_gate(self) -> Cell | None:
        """The smallest plain clock gate, even if `dont_use`: that only bars it from mappers."""
        gates = [
            cell
            for cell in self.standard.cells.values()
            if cell.source.attributes.get("clock_gating_integrated_cell") == "latch_posedge"
        ]
        return min(gates, key=lambda cell: cell.area) if gates and self.gates_clocks else None
