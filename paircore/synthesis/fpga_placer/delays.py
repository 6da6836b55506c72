"""The longest path between registers, from the delays that nextpnr writes as SDF.

When nextpnr reads a packed netlist back, it forgets which half of a slice a cell is, and charges
a carry the slice's delay in both. So a cell's delays come from the run that packed it.
"""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

_MOST = r"\(\S+:(-?[\d.]+)\)"  # of the least, the typical and the most, in picoseconds
_WIRE = re.compile(rf"\(INTERCONNECT (\S+) (\S+) {_MOST}")
_CELL = re.compile(r"\(INSTANCE (\S+)\)")
_LOGIC = re.compile(rf"\(IOPATH (\w+) (\w+) {_MOST}")
_SETUP = re.compile(rf"\(SETUPHOLD \(\w+ (\w+)\) \(\w+ \w+\) {_MOST}")
_CLOCK_PINS = ("CLK", "CLKA", "CLKB")

Step = tuple[str, float]  # a pin, and the picoseconds from the clock's edge to it


def longest_path(packed: str, routed: str) -> list[Step]:
    """It ends with the setup time. A design may have none. It has one clock, with no skew."""
    before: dict[str, list[Step]] = defaultdict(list)
    for source, sink, delay in _WIRE.findall(routed):
        before[sink].append((source, float(delay)))
    for cell, text in (_cells(routed) | _cells(packed)).items():
        for pin, output, delay in _LOGIC.findall(text):
            source = "clock" if pin in _CLOCK_PINS else f"{cell}/{pin}"
            before[f"{cell}/{output}"].append((source, float(delay)))
        before["setup"] += [(f"{cell}/{pin}", float(delay)) for pin, delay in _SETUP.findall(text)]
    latest = {"clock": (0.0, "")}
    graph = {pin: [source for source, _ in arcs] for pin, arcs in before.items()}
    for pin in TopologicalSorter(graph).static_order():
        if ways := [(latest[via][0] + delay, via) for via, delay in before[pin] if via in latest]:
            latest[pin] = max(ways)
    path, pin = [], "setup"
    while pin in latest:
        time, via = latest[pin]
        path.append((pin.replace("\\", ""), time))
        pin = via
    return path[::-1]


def _cells(sdf: str) -> dict[str, str]:
    _, *parts = _CELL.split(sdf)
    return dict(zip(parts[::2], parts[1::2], strict=True))
