"""The longest paths between registers, from the delays that nextpnr writes as SDF.

When nextpnr reads a packed netlist back, it forgets which half of a slice a cell is, and charges
a carry the slice's delay in both. So a cell's delays come from the run that packed it.
"""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from math import ceil

_MOST = r"\(\S+:(-?[\d.]+)\)"  # of the least, the typical and the most, in picoseconds
_WIRE = re.compile(rf"\(INTERCONNECT (\S+) (\S+) {_MOST}")
_CELL = re.compile(r"\(INSTANCE (\S+)\)")
_LOGIC = re.compile(rf"\(IOPATH (\w+) (\w+) {_MOST}")
_SETUP = re.compile(rf"\(SETUPHOLD \(\w+ (\w+)\) \(\w+ \w+\) {_MOST}")
_CLOCK_PINS = ("CLK", "CLKA", "CLKB")

Pin = tuple[str, str]  # a cell's name, and its own
Step = tuple[str, float]  # a pin, and the picoseconds from the clock's edge to it
_Arc = tuple[str, str, float]


def longest_path(packed: str, routed: str) -> list[Step]:
    """It ends with the setup time. A design may have none. It has one clock, with no skew."""
    latest, path, pin = _latest(_arcs(packed, routed), "clock"), [], "setup"
    while pin in latest:
        time, via = latest[pin]
        path.append((pin.replace("\\", ""), time))
        pin = via
    return path[::-1]


def latest_wires(packed: str, routed: str, share: float) -> list[Pin]:
    """The far ends of this share of the wires that take time: those on the longest paths."""
    arcs = _arcs(packed, routed)
    since, until = _latest(arcs, "clock"), _latest([(b, a, x) for a, b, x in arcs], "setup")
    sinks = [sink for _, sink, delay in _WIRE.findall(routed) if float(delay)]
    timed = [sink for sink in sinks if sink in since and sink in until]
    timed.sort(key=lambda sink: (-since[sink][0] - until[sink][0], sink))
    names = (sink.replace("\\", "").rpartition("/") for sink in timed[: ceil(share * len(sinks))])
    return [(cell, pin) for cell, _, pin in names]


def _arcs(packed: str, routed: str) -> list[_Arc]:
    arcs = [(source, sink, float(delay)) for source, sink, delay in _WIRE.findall(routed)]
    for cell, text in (_cells(routed) | _cells(packed)).items():
        for pin, output, delay in _LOGIC.findall(text):
            source = "clock" if pin in _CLOCK_PINS else f"{cell}/{pin}"
            arcs.append((source, f"{cell}/{output}", float(delay)))
        arcs += [(f"{cell}/{pin}", "setup", float(delay)) for pin, delay in _SETUP.findall(text)]
    return arcs


def _latest(arcs: list[_Arc], start: str) -> dict[str, tuple[float, str]]:
    """The longest way from `start` to each pin that it reaches, and the last pin on that way."""
    before: dict[str, list[Step]] = defaultdict(list)
    for source, sink, delay in arcs:
        before[sink].append((source, delay))
    latest = {start: (0.0, "")}
    graph = {pin: [source for source, _ in steps] for pin, steps in before.items()}
    for pin in TopologicalSorter(graph).static_order():
        if ways := [(latest[via][0] + delay, via) for via, delay in before[pin] if via in latest]:
            latest[pin] = max(ways)
    return latest


def _cells(sdf: str) -> dict[str, str]:
    _, *parts = _CELL.split(sdf)
    return dict(zip(parts[::2], parts[1::2], strict=True))
