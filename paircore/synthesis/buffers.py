"""Give heavily loaded nets stronger drivers. The clock tree is left to layout."""

from collections.abc import Mapping, Sequence
from math import ceil, inf

from paircore.synthesis.liberty import Cell
from paircore.synthesis.library import Library
from paircore.synthesis.netlist import ONE, ZERO, Instance, Netlist

Sink = tuple[Instance, str]

# The most delay that a load may add to its driver, in units of what one pin adds to a NAND.
_RELAXED, _HURRIED = 14, 6


def buffer(netlist: Netlist, library: Library, clock: str) -> None:
    """Bound every net's load, knowing nothing of timing."""
    editor = _Editor(netlist, library, clock)
    for net, sinks in editor.sinks.items():
        editor.strengthen(net, sinks, _RELAXED)


def hurry(netlist: Netlist, library: Library, clock: str, slacks: Mapping[int, float]) -> None:
    """Speed up the late nets: hide their less urgent sinks behind a buffer, and drive harder."""
    editor = _Editor(netlist, library, clock)
    margin = 2 * library.gates["buf"][0].cell.delay(4 * library.pin_load)
    for net, sinks in editor.sinks.items():
        if slacks.get(net, inf) >= 0:
            continue
        urgent: list[Sink] = []
        easy: list[Sink] = []
        for sink in sinks:
            after = slacks.get(sink[0].outputs()[0], inf) if sink[0].cell.is_gate else -inf
            (easy if after > slacks[net] + margin else urgent).append(sink)
        if urgent and _load(easy) > 3 * library.pin_load:
            sinks = urgent + editor.insert(net, easy, _RELAXED)
        editor.strengthen(net, sinks, _HURRIED)


def tie_constants(netlist: Netlist, library: Library) -> None:
    """One tie cell for each constant; layout repeats it as its rules require."""
    used = netlist.sinks().keys() | {net for nets in netlist.outputs.values() for net in nets}
    for net, name in ((ZERO, "zero"), (ONE, "one")):
        if net in used and name in library.gates:
            cell = library.gates[name][0].cell
            netlist.instances.append(Instance(cell, {cell.output: net}, ""))


def _load(sinks: Sequence[Sink]) -> float:
    return sum(instance.cell.inputs[pin] for instance, pin in sinks)


class _Editor:
    def __init__(self, netlist: Netlist, library: Library, clock: str) -> None:
        self.netlist, self.library = netlist, library
        self.drivers = netlist.drivers()
        self.unused = netlist.unused_nets()
        gated = [net for net, driver in self.drivers.items() if driver.cell is library.clock_gate]
        exempt = {ZERO, ONE, *netlist.inputs[clock], *gated}
        self.sinks = {net: sinks for net, sinks in netlist.sinks().items() if net not in exempt}

    def strengthen(self, net: int, sinks: list[Sink], effort: float) -> None:
        driver = self.drivers.get(net)
        cell = driver.cell if driver else self.library.gates["buf"][0].cell
        role = self.library.roles.get(cell)
        if driver and role in ("buf", "inv") and not self._drives(cell, _load(sinks), effort):
            # A large inverter would only pass the load on to its own driver.
            limit = 2.5 * self.library.pin_load if role == "inv" else inf
            sizes = [
                gate.cell
                for gate in self.library.gates[role]
                if gate.cell.inputs.keys() == cell.inputs.keys()
                and gate.cell.output == cell.output
                and max(gate.cell.inputs.values()) <= limit
            ]
            cell = driver.cell = next(
                (c for c in sizes if self._drives(c, _load(sinks), effort)), cell
            )
        # The weakest gates are slow on any load, and a buffer would not help a small one.
        while len(sinks) > 1 and _load(sinks) > max(effort / 2, 5) * self.library.pin_load:
            if self._drives(cell, _load(sinks), effort):
                break
            sinks = self.insert(net, sinks, effort)

    def insert(self, net: int, sinks: list[Sink], effort: float) -> list[Sink]:
        """Move sinks behind as few buffers as can drive them; returns the buffers' inputs."""
        sizes = [gate.cell for gate in self.library.gates["buf"]]
        strongest = min(sizes, key=lambda cell: cell.ns_per_load)
        groups = ceil(strongest.ns_per_load * _load(sinks) / self._budget(effort))
        size = max(2, ceil(len(sinks) / max(groups, 1)))
        added = []
        for start in range(0, len(sinks), size):
            group, output = sinks[start : start + size], next(self.unused)
            cell = next((c for c in sizes if self._drives(c, _load(group), effort)), strongest)
            (pin,) = cell.inputs
            instance = Instance(cell, {pin: net, cell.output: output}, group[0][0].block)
            self.netlist.instances.append(instance)
            added.append((instance, pin))
            for sink, sink_pin in group:
                sink.pins[sink_pin] = output
        return added

    def _budget(self, effort: float) -> float:
        return effort * self.library.nand.ns_per_load * self.library.pin_load

    def _drives(self, cell: Cell, load: float, effort: float) -> bool:
        return cell.ns_per_load * load <= self._budget(effort)
