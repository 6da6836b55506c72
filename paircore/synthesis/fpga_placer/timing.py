"""A rough timing analysis, which tells the placer which wires to shorten."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from graphlib import TopologicalSorter
from itertools import pairwise

import numpy as np

from paircore.synthesis.fpga_placer.design import Cell, Design
from paircore.synthesis.fpga_placer.device import DSP, FF, LUT, RAM, Floats

# In nanoseconds, at the fastest speed grade.
_LOGIC = {"F": 0.18, "FCO": 0.36}
_CARRY = {"F": 0.33, "FCO": 0.028}
_READ = {FF: 0.4, RAM: 4.3}
_SETUP, _PRODUCT = 0.2, 3.1
_WIRE, _PER_TILE, _NEAR = 0.4, 0.065, 4  # the first few tiles of each axis count twice

_AIM = 0.85  # of the longest path. An end that is later gathers weight, and an earlier one loses it
_GAIN = 0.15  # weight for each nanosecond and update
_SHARING = 0.5  # nanoseconds within which the inputs of a cell share its weight
_PATIENCE, _MEMORY = 0.98, 0.7  # what an update keeps of an end's weight, and of an arc's

_CLOCK = "clock"
_NEVER = -1000.0  # when a constant changes


class Timing:
    """A graph whose nodes are nets, the insides of DSP blocks, and the ends of paths."""

    def __init__(self, design: Design) -> None:
        driven: dict[Hashable, int] = dict(design.drivers.items())
        arcs = [
            (source, sink, delay, driven[source] if wired else n, n, wired)
            for n, cell in enumerate(design.cells)
            for source, sink, delay, wired in _arcs(cell)
            if not wired or source in driven
        ]
        depths = _depths([arc[:2] for arc in arcs])
        nodes = {node: n for n, node in enumerate(depths)}
        arcs.sort(key=lambda arc: depths[arc[1]])
        sources, sinks, delays, drivers, readers, wired = zip(*arcs, strict=True)
        self._sources = np.array([nodes[node] for node in sources])
        self._sinks = np.array([nodes[node] for node in sinks])
        self._delays = np.array(delays) + _WIRE * np.array(wired)
        starts = np.unique([depths[node] for node in sinks], return_index=True)[1]
        self._levels = [slice(*pair) for pair in pairwise([*starts, len(arcs)])]
        self._clock = nodes.get(_CLOCK, 0)
        ends = (nodes[cell] for cell in design.cells if cell.kind in _READ and cell in nodes)
        self._ends = np.fromiter(ends, int)
        self._lateness = np.zeros(len(nodes))
        self.drivers, self.readers = np.array(drivers), np.array(readers)  # the cells of each arc
        self.weights = np.zeros(len(arcs))

    def distances(self, points: Floats) -> Floats:
        """The part of each arc's delay that depends on the places of its cells."""
        spans = points.take(self.drivers, axis=1) - points.take(self.readers, axis=1)
        return np.asarray(travel(spans).sum(axis=0))

    def paths(self, points: Floats) -> Floats:
        """The longest path through each arc."""
        delays = self._delays + self.distances(points)
        onward = np.full(len(self._lateness), _NEVER)
        onward[self._ends] = 0
        for level in reversed(self._levels):
            np.maximum.at(onward, self._sources[level], delays[level] + onward[self._sinks[level]])
        return np.asarray(self._forward(points)[0] + onward[self._sinks])

    def update(self, points: Floats) -> float:
        """Weighs each arc by the late paths through it, and gives the longest path."""
        through, arrivals = self._forward(points)
        longest = arrivals[self._ends].max(initial=0)
        self._lateness[self._ends] += _GAIN * (arrivals[self._ends] - _AIM * longest)
        self._lateness = _PATIENCE * self._lateness.clip(0)
        shares = np.exp((through - arrivals[self._sinks]) / _SHARING)
        shares /= np.bincount(self._sinks, shares)[self._sinks]
        flows = self._lateness.copy()
        for level in reversed(self._levels):
            shares[level] *= flows[self._sinks[level]]
            np.add.at(flows, self._sources[level], shares[level])
        self.weights = _MEMORY * self.weights + (1 - _MEMORY) * shares
        return float(longest)

    def _forward(self, points: Floats) -> tuple[Floats, Floats]:
        """The latest time at the far end of each arc, and at each node."""
        through = self._delays + self.distances(points)
        arrivals = np.full(len(self._lateness), _NEVER)
        arrivals[self._clock] = 0
        for level in self._levels:
            through[level] += arrivals[self._sources[level]]
            np.maximum.at(arrivals, self._sinks[level], through[level])
        return through, arrivals


def travel(spans: Floats) -> Floats:
    """The delay of so many tiles along one axis."""
    return np.asarray(_PER_TILE * (abs(spans) + np.minimum(abs(spans), _NEAR)))


def _arcs(cell: Cell) -> Iterator[tuple[Hashable, Hashable, float, bool]]:
    """From a node to a node, with the cell's delay, and whether a routed wire comes first."""
    if cell.kind == LUT:
        for pin, net in cell.inputs.items():
            for output, sink in cell.outputs.items():
                yield net, sink, (_CARRY if pin == "FCI" else _LOGIC)[output], pin != "FCI"
        return
    for pin, net in cell.inputs.items():
        yield net, cell, _PRODUCT if cell.kind == DSP else _SETUP, pin != "DI"
    for net in cell.outputs.values():
        yield (cell, net, 0, False) if cell.kind == DSP else (_CLOCK, net, _READ[cell.kind], False)


def _depths(arcs: list[tuple[Hashable, Hashable]]) -> dict[Hashable, int]:
    before = defaultdict(list)
    for source, sink in arcs:
        before[sink].append(source)
    depths: dict[Hashable, int] = {}
    for node in TopologicalSorter(before).static_order():
        depths[node] = max((depths[source] + 1 for source in before[node]), default=0)
    return depths
