"""Simulates a netlist cycle by cycle with no delays, in eight lanes at once.

Lane 0 is the netlist itself. The others get the same inputs, and may hold wrong gates.
"""

import ctypes
import shutil
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, groupby
from pathlib import Path
from random import Random

from paircore.errors import MismatchError
from paircore.gate_level.logic import WIRE, Logic, Port, Step
from paircore.synthesis.netlist import ONE, ZERO
from paircore.synthesis.timing import CLOCK
from paircore.toolchain.cache import cached
from paircore.toolchain.tools import find_tool

LANES = 8
_HIGH = (1 << LANES) - 1
_LOOPS = Path(__file__).with_suffix(".c")


class Simulator:
    """Flip-flops and memories wake up at random, unless the logic says how. Inputs start low."""

    def __init__(self, logic: Logic, seed: int = 1) -> None:
        self.differing = 0  # the lanes in which some `read` was not lane 0's
        self.sources: dict[str, Callable[[], int]] = {}  # for inputs that are new in every cycle
        given = [ZERO, ONE, *chain(*logic.inputs.values())]
        sources = [*logic.registers, *(x for port in logic.ports for *_, x in port.bits), *given]
        slots = {net: slot for slot, net in enumerate(sources)}
        kinds = {WIRE: 1}  # each formula, with the number of its inputs
        try:
            runs, size = _gate_runs(logic.steps, slots, kinds)
            firsts, size = _memory_slots(logic, size)
            ports = [_port_row(port, firsts[port.memory], slots) for port in logic.ports]
            edge = [0, 0, len(logic.registers), *(slots[net] for net in logic.registers.values())]
            named = {**logic.inputs, **logic.outputs}.items()
            self._slots = {port: [slots[net] for net in nets] for port, nets in named}
        except KeyError:
            raise MismatchError("a net has no driver") from None
        except CycleError:
            raise MismatchError("the gates form a loop") from None

        self._nets = bytearray(Random(seed).choices((0, _HIGH), k=size))
        for net in given:
            self._nets[slots[net]] = _HIGH * (net in (ONE, *logic.inputs[CLOCK]))
        for net, bit in logic.initial.items():
            self._nets[slots[net]] = _HIGH * bit
        for memory, bits in logic.contents.items():
            self._nets[firsts[memory] : firsts[memory] + len(bits)] = (_HIGH * x for x in bits)
        loops = _compiled(kinds)
        self._access = self._bound(loops.access_memories, ports)
        self._edge = self._bound(loops.evaluate, [edge])
        self._settle = self._bound(loops.evaluate, runs)

    def cycle(self, **inputs: int) -> None:
        """Ends a cycle with a clock edge, and starts the next. Other inputs keep their values."""
        inputs |= {port: source() for port, source in self.sources.items()}
        self._access()
        self._edge()
        for port, value in inputs.items():
            for bit, slot in enumerate(self._slots[port]):
                self._nets[slot] = _HIGH * (value >> bit & 1)
        self._settle()

    def read(self, port: str) -> int:
        value = 0
        for bit, slot in enumerate(self._slots[port]):
            lanes = self._nets[slot]
            value |= (lanes & 1) << bit
            self.differing |= lanes ^ _HIGH * (lanes & 1)
        return value

    def _bound(self, loop: Callable[..., object], rows: list[list[int]]) -> Callable[[], object]:
        table = array("I", chain(*rows))
        nets = (ctypes.c_uint8 * len(self._nets)).from_buffer(self._nets)
        return partial(loop, nets, (ctypes.c_uint32 * len(table)).from_buffer(table), len(rows))


def _gate_runs(
    steps: Mapping[int, Step], slots: dict[int, int], kinds: dict[str, int]
) -> tuple[list[list[int]], int]:
    """Gives each gate's net a slot after those of its inputs, and returns the next free slot.

    A run is a kind, its first slot, the slot after its last, and the slots of all its inputs.
    """
    levels, wires = dict.fromkeys(slots, 0), dict[int, int]()
    for net in _in_order(steps):
        formula, inputs = steps[net]
        levels[net] = max(map(levels.__getitem__, inputs), default=0) + (formula != WIRE)
        if formula == WIRE:
            wires[net] = wires.get(inputs[0], inputs[0])

    def place(net: int) -> tuple[int, str]:
        return levels[net], steps[net].formula

    runs, gates = [], sorted((net for net in steps if net not in wires), key=place)
    slots |= {net: slot for slot, net in enumerate(gates, len(slots))}
    size = len(slots)
    slots |= {net: slots[source] for net, source in wires.items()}
    for (_, formula), group in groupby(gates, place):
        nets = list(group)
        kinds[formula] = len(steps[nets[0]].inputs)
        head = [list(kinds).index(formula), slots[nets[0]], slots[nets[-1]] + 1]
        runs.append(head + [slots[x] for net in nets for x in steps[net].inputs])
    return runs, size


def _in_order(steps: Mapping[int, Step]) -> Iterable[int]:
    order = TopologicalSorter({net: step.inputs for net, step in steps.items()}).static_order()
    return (net for net in order if net in steps)


def _memory_slots(logic: Logic, size: int) -> tuple[dict[Hashable, int], int]:
    """The first slot of each memory, from `size` on, and the next free slot."""
    firsts = {}
    for memory, _, _, address, bits in logic.ports:
        if memory not in firsts:
            firsts[memory], size = size, size + (len(bits) << len(address))
    return firsts, size


def _port_row(port: Port, first: int, slots: Mapping[int, int]) -> list[int]:
    nets: Sequence[int] = (port.read, port.write, *port.address, *chain(*port.bits))
    return [first, len(port.address), len(port.bits), *(slots[net] for net in nets)]


def _compiled(kinds: Mapping[str, int]) -> ctypes.CDLL:
    compiler = find_tool("cc")
    cases = "".join(f"GATES({i}, {kinds[x]}, {x})\n" for i, x in enumerate(kinds))

    def build(folder: Path) -> None:
        shutil.copyfile(_LOOPS, folder / _LOOPS.name)
        (folder / "kinds.inc").write_text(cases)
        flags = ("-O2", "-funroll-loops", "-shared", "-fPIC")
        compiler.run(*flags, _LOOPS.name, "-o", "loops.so", cwd=folder)

    folder = cached("gate-loops", [compiler.identity, cases, _LOOPS, Path(__file__)], build)
    return ctypes.CDLL(str(folder / "loops.so"))
