"""What a netlist does in one clock cycle, in the form that the simulator runs."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from paircore.errors import MismatchError
from paircore.synthesis.timing import CLOCK

WIRE = "IN(0)"


class Step(NamedTuple):
    formula: str  # in C, of IN(0), IN(1) and so on
    inputs: list[int]


class Port(NamedTuple):
    """Of a memory. At each edge, the ports take their turns in order."""

    memory: Hashable
    read: int
    write: int
    address: list[int]
    bits: list[tuple[int, int, int]]  # the data to write, its mask, and the data last read


@dataclass
class Logic:
    inputs: Mapping[str, list[int]]
    outputs: Mapping[str, list[int]]
    unused: Iterator[int]  # nets
    steps: dict[int, Step] = field(default_factory=dict)
    # A net, and the one whose value it takes at the edge, which must not be another register's.
    registers: dict[int, int] = field(default_factory=dict)
    ports: list[Port] = field(default_factory=list)
    # What an FPGA's configuration sets: registers, and the bits of memories, word after word.
    initial: dict[int, int] = field(default_factory=dict)
    contents: dict[Hashable, Sequence[int]] = field(default_factory=dict)

    def drive(self, net: int, step: Step) -> int:
        if net in self.steps or net in self.registers:
            raise MismatchError("a net has two drivers")
        self.steps[net] = step
        return net

    def require_clock(self, net: int, cell: str, gated: Mapping[int, int] = {}) -> None:
        """`gated` has the input of each clock gate."""
        while net in gated or (net in self.steps and self.steps[net].formula == WIRE):
            net = gated[net] if net in gated else self.steps[net].inputs[0]
        if [net] != self.inputs[CLOCK]:
            raise MismatchError(f"{CLOCK} does not clock {cell}")
