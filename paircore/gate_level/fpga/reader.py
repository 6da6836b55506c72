"""Reads a flat netlist of an FPGA's cells, as Yosys or nextpnr writes it in JSON."""

import json
from itertools import count
from typing import Any

from paircore.gate_level.fpga import ecp5, xc7
from paircore.gate_level.fpga.cell import Cell, Shared
from paircore.gate_level.fpga.circuit import Circuit
from paircore.synthesis.sums import nets


def read_json(text: str) -> Circuit:
    modules = json.loads(text)["modules"].values()
    (module,) = (it for it in modules if "blackbox" not in it["attributes"])
    cells, ports = module["cells"], module["ports"].items()
    inputs, outputs = (
        {name: nets(port["bits"]) for name, port in ports if port["direction"] == direction}
        for direction in ("input", "output")
    )
    read = {net for bus in outputs.values() for net in bus}
    read.update(*(_nets(entry, "input") for entry in cells.values()))
    every = read.union(*inputs.values(), *(_nets(entry, "output") for entry in cells.values()))
    circuit = Circuit(inputs, outputs, count(max(every) + 1))
    shared = Shared(circuit, read)
    # Both families have a LUT4, so the other cells tell them apart.
    kinds = {entry["type"] for entry in cells.values()}
    models = max(ecp5.MODELS, xc7.MODELS, key=lambda known: len(kinds & known.keys()))
    # The cells that make constants go first, so that the others see what they are tied to.
    for name in sorted(cells, key=lambda name: bool(_nets(cells[name], "input"))):
        cell = Cell(name, cells[name], shared)
        if cell.kind not in models:
            cell.refuse("cells")
        cell.require_zero(r"IS_\w+_INVERTED")
        models[cell.kind](cell)
    for net, name in shared.clocks.items():
        circuit.require_clock(net, name)
    circuit.sweep()
    return circuit


def _nets(entry: dict[str, Any], direction: str) -> list[int]:
    pins = (
        bits
        for pin, bits in entry["connections"].items()
        if entry["port_directions"][pin] == direction
    )
    return [net for bits in pins for net in bits if isinstance(net, int)]
