"""A flat netlist of library cells, and its Verilog form."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from paircore.synthesis.liberty import Cell

# Nets are integers. These two are the constants.
ZERO, ONE = 0, 1


@dataclass(slots=True, eq=False)
class Instance:
    cell: Cell
    pins: dict[str, int]
    block: str  # the RTL instance that it came from, levels joined by "/"
    name: str = ""  # only registers and macros keep theirs

    def inputs(self) -> list[int]:
        return [net for pin, net in self.pins.items() if pin in self.cell.inputs]

    def outputs(self) -> list[int]:
        return [net for pin, net in self.pins.items() if pin in self.cell.outputs]


@dataclass
class Netlist:
    top: str
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    instances: list[Instance]

    @property
    def area(self) -> float:
        return sum(instance.cell.area for instance in self.instances)

    def drivers(self) -> dict[int, Instance]:
        return {net: instance for instance in self.instances for net in instance.outputs()}

    def sinks(self) -> dict[int, list[tuple[Instance, str]]]:
        sinks = defaultdict(list)
        for instance in self.instances:
            for pin, net in instance.pins.items():
                if pin in instance.cell.inputs:
                    sinks[net].append((instance, pin))
        return sinks

    def nets(self) -> set[int]:
        ports = (*self.inputs.values(), *self.outputs.values())
        return {ZERO, ONE}.union(*ports, *(instance.pins.values() for instance in self.instances))

    def unused_nets(self) -> Iterator[int]:
        return count(max(self.nets()) + 1)

    def sweep(self) -> None:
        """Drop the cells that no output depends on."""
        drivers = self.drivers()
        pending = [net for nets in self.outputs.values() for net in nets]
        live = set()
        while pending:
            driver = drivers.get(pending.pop())
            if driver and driver not in live:
                live.add(driver)
                pending += driver.inputs()
        self.instances = [instance for instance in self.instances if instance in live]

    def identifiers(self) -> dict[str, Instance]:
        """Each instance by its Verilog name, which no tool needs to escape."""
        return {
            re.sub(r"\W+", "_", f"{it.block}/{it.name}", flags=re.A).strip("_") + f"_{index}"
            if it.name
            else f"g{index}": it
            for index, it in enumerate(self.instances)
        }

    def port_bits(self) -> dict[str, int]:
        """The net of each bit of a port, the inputs first."""
        return {
            f"{port}[{index}]" if len(nets) > 1 else port: net
            for port, nets in (self.inputs | self.outputs).items()
            for index, net in enumerate(nets)
        }

    def net_names(self) -> dict[int, str]:
        """As in the Verilog. A net is named after the first port that it reaches."""
        names = {net: f"n{net}" for net in self.nets()}
        names |= {net: bit for bit, net in reversed(self.port_bits().items())}
        return names | {net: f"1'b{net}" for net in {ZERO, ONE} - self.drivers().keys()}

    def save(self, path: Path) -> None:
        """With what the Verilog leaves out: each cell's block."""
        rows = [(it.cell.name, it.pins, it.block, it.name) for it in self.instances]
        path.write_text(json.dumps([self.top, self.inputs, self.outputs, rows]))

    @staticmethod
    def load(path: Path, cells: Mapping[str, Cell]) -> "Netlist":
        top, inputs, outputs, rows = json.loads(path.read_text())
        return Netlist(top, inputs, outputs, [Instance(cells[cell], *rest) for cell, *rest in rows])

    def verilog(self) -> str:
        names, bits = self.net_names(), self.port_bits().items()
        lines = [f"module {self.top} ({', '.join([*self.inputs, *self.outputs])});"]
        assignments = [f"  assign {bit} = {names[net]};" for bit, net in bits if names[net] != bit]
        for direction, ports in (("input", self.inputs), ("output", self.outputs)):
            for port, nets in ports.items():
                wide = len(nets) > 1
                lines.append(f"  {direction} {f'[{len(nets) - 1}:0] ' if wide else ''}{port};")
        lines += [f"  wire n{net};" for net in sorted(names) if names[net] == f"n{net}"]
        for identifier, instance in self.identifiers().items():
            buses = defaultdict(list)
            for pin, net in instance.pins.items():
                buses[pin.partition("[")[0]].append(names[net])
            connections = ", ".join(
                f".{bus}({bits[0] if len(bits) == 1 else '{' + ', '.join(bits[::-1]) + '}'})"
                for bus, bits in buses.items()
            )
            lines.append(f"  {instance.cell.name} {identifier} ({connections});")
        return "\n".join([*lines, *assignments, "endmodule", ""])
