"""The logic of an ASIC netlist, from the Liberty functions of its cells.

A clock net is 1 in the cycles in which it has a pulse, so a clock gate is an AND gate.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from paircore.errors import InputError
from paircore.gate_level.logic import Logic, Port, Step
from paircore.synthesis import boolean
from paircore.synthesis.liberty import Group
from paircore.synthesis.netlist import Instance, Netlist

_NAME = re.compile(r"[A-Za-z_]\w*")

Pins = Mapping[str, int]


class LibraryLogic(Logic):
    def __init__(self, netlist: Netlist, formulas: Mapping[Instance, str] = {}) -> None:
        """`formulas`, of the names of their pins, replace the functions of some gates."""
        super().__init__(netlist.inputs, netlist.outputs, netlist.unused_nets())
        self._gated: dict[int, int] = {}
        self._clocked: dict[int, Instance] = {}
        for instance in netlist.instances:
            cell, pins = instance.cell, defaultdict(self.unused.__next__, instance.pins)
            if cell.is_gate:
                text = formulas.get(instance) or as_c(cell.outputs[cell.output])
                self._drive(pins[cell.output], text, pins)
            elif clock := cell.pin_marked("clock_gate_clock_pin"):
                enable = " | ".join(pin for pin in cell.inputs if pin != clock)
                self._drive(pins[cell.output], f"{clock} & ({enable})", pins)
                self._gated[pins[cell.output]] = pins[clock]
            elif "A_CLK" in cell.inputs:
                self.ports += [self._port(instance, x, pins) for x in "AB" if f"{x}_CLK" in pins]
            elif state := next(cell.source.each("ff"), None):
                self._flip_flop(instance, state, pins)
            else:
                raise InputError(f"cannot simulate the cell {cell.name}, which {netlist.top} uses")
        for net, instance in self._clocked.items():
            self.require_clock(net, instance.name, self._gated)

    def _drive(self, net: int, text: str, pins: Pins) -> int:
        formula, names = _numbered(text)
        return self.drive(net, Step(formula, [pins[name] for name in names]))

    def _new(self, text: str, pins: Pins) -> int:
        return self._drive(next(self.unused), text, pins)

    def _flip_flop(self, instance: Instance, state: Group, pins: dict[str, int]) -> None:
        (stored, inverse), clock = state.arguments, _attribute(state.attributes["clocked_on"])
        data, clear, preset = (
            _attribute(state.attributes.get(key, "0")) for key in ("next_state", "clear", "preset")
        )

        def forced(value: str) -> str:
            return f"(({value}) | {preset}) & ~{clear}"

        self._clocked[pins[clock]] = instance
        pins[stored] = self._new(forced("_held"), pins)
        after = forced(f"{clock} & {data} | ~{clock} & {stored}")
        self.registers[pins["_held"]] = self._new(after.replace(inverse, f"~{stored}"), pins)
        for pin, function in instance.cell.outputs.items():
            self._drive(pins[pin], as_c(function).replace(inverse, f"~{stored}"), pins)

    def _port(self, macro: Instance, name: str, pins: Pins) -> Port:
        def bus(suffix: str) -> list[int]:
            known = (*macro.cell.inputs, *macro.cell.outputs)
            return [pins[pin] for pin in known if pin.startswith(f"{name}_{suffix}[")]

        self._clocked[pins[f"{name}_CLK"]] = macro
        active = f"{name}_CLK & {name}_MEN" + f" & ~{name}_BIST_EN" * (f"{name}_BIST_EN" in pins)
        read, write = (self._new(f"{active} & {name}_{x}EN", pins) for x in "RW")
        last_read = {net: next(self.unused) for net in bus("DOUT")}
        self.registers |= last_read
        masks = bus("BM") or [write] * len(last_read)
        bits = zip(bus("DIN"), masks, last_read.values(), strict=True)
        return Port(macro, read, write, bus("ADDR"), list(bits))


@cache
def as_c(function: boolean.Expression) -> str:
    return boolean.verilog(function).replace("1'b0", "0").replace("1'b1", "~0")


@cache
def _attribute(text: str) -> str:
    return as_c(boolean.parse(text))


@cache
def _numbered(text: str) -> tuple[str, list[str]]:
    names = list(dict.fromkeys(_NAME.findall(text)))
    return _NAME.sub(lambda name: f"IN({names.index(name[0])})", text), names
