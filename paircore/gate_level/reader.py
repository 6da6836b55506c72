"""Reads back what `Netlist.verilog` writes, so that the very file that was timed is simulated."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from paircore.synthesis.liberty import Cell
from paircore.synthesis.netlist import ONE, ZERO, Instance, Netlist

_PORT = re.compile(r"^  (input|output) (?:\[(\d+):0\] )?(\w+);$", re.M)
_ASSIGNMENT = re.compile(r"^  assign (\S+) = (\S+);$", re.M)
_INSTANCE = re.compile(r"^  (\w+) (\w+) \((.*)\);$", re.M)
_CONNECTION = re.compile(r"\.(\w+)\(\{?([^)}]*)")


def read_verilog(text: str, cells: Mapping[str, Cell]) -> Netlist:
    nets = defaultdict(count(ONE + 1).__next__, {"1'b0": ZERO, "1'b1": ONE})
    nets |= {bit: nets[source] for bit, source in _ASSIGNMENT.findall(text)}
    netlist = Netlist(text.split(maxsplit=2)[1], {}, {}, [])
    for direction, top, port in _PORT.findall(text):
        bits = [f"{port}[{bit}]" for bit in range(int(top) + 1)] if top else [port]
        ports = netlist.inputs if direction == "input" else netlist.outputs
        ports[port] = [nets[bit] for bit in bits]
    for cell, name, connections in _INSTANCE.findall(text):
        pins: dict[str, int] = {}
        for pin, joined in _CONNECTION.findall(connections):
            if "," in joined:
                pins |= {f"{pin}[{i}]": nets[x] for i, x in enumerate(joined.split(", ")[::-1])}
            else:
                pins[pin] = nets[joined]
        netlist.instances.append(Instance(cells[cell], pins, "", name))
    return netlist
