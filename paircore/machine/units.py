"""The table of units: which one runs each opcode, and for how long. Times are steps.

The RTL, the model, the compiler and the proofs all take their timing from here.
"""

from dataclasses import dataclass

from paircore.machine.arithmetic import Arithmetic
from paircore.machine.bits import ceiling
from paircore.machine.inverter import Inverter
from paircore.machine.isa import PRODUCTS, SUMS, Opcode

_SUM_CYCLES = 3  # memory, operand register, accumulator


@dataclass(frozen=True)
class Unit:
    """It runs an instruction as some rounds, and starts a round every `interval`."""

    name: str
    rounds: dict[Opcode, int]
    latency: int = 0  # from the start of the last round to the write; 0 if it writes no register
    interval: int = 1
    buffered: bool = False  # it takes the next operands once its last round has started

    def __post_init__(self) -> None:
        if self.latency and self.latency < max(self.interval, 2 if self.backlog else 1):
            raise ValueError(f"the scoreboard needs a longer latency for the {self.name}")

    @property
    def lead(self) -> int:
        """How long before the unit is free an instruction may issue."""
        return self.interval - 1 if self.buffered else 0

    @property
    def backlog(self) -> int:
        """The most work that can be left after a step. With none, the unit is never busy."""
        return self.lead + max(map(self.occupancy, self.rounds)) - 1

    def occupancy(self, opcode: Opcode) -> int:
        return self.rounds[opcode] * self.interval

    def delay(self, opcode: Opcode) -> int:
        """From the start of the first round to the write."""
        return self.occupancy(opcode) - self.interval + self.latency


def units_for(arithmetic: Arithmetic, inverter: Inverter | None, beats: int) -> tuple[Unit, ...]:
    """Those that write registers come first. An opcode that none of them runs is illegal."""
    deep = arithmetic.profile.deep_pipeline
    estimating = beats > 1 or deep  # a cycle for the normaliser's quotient
    words = arithmetic.integer_words
    io_cycles = {  # if the host never stalls
        **dict.fromkeys((Opcode.RECEIVE, Opcode.ADJUST, Opcode.SEND), words),
        Opcode.HORNER: 1 + words,
        Opcode.GETFLAG: 1,
        Opcode.TEST: 0,
        Opcode.REQUIRE: 0,
    }
    if inverter:
        io_cycles[Opcode.INVERT] = inverter.cycles + 2 * words  # to collect it, and to adjust it
    return (
        Unit("adder", dict.fromkeys(SUMS, 1), latency=ceiling(_SUM_CYCLES + deep, beats)),
        Unit(
            "multiplier",
            PRODUCTS,
            latency=1 + ceiling(1 + arithmetic.latency + estimating, beats),
            interval=arithmetic.interval // beats,
            buffered=True,
        ),
        Unit("io", {opcode: 1 + ceiling(cycles, beats) for opcode, cycles in io_cycles.items()}),
        Unit("sequencer", dict.fromkeys((Opcode.CALL, Opcode.RETURN, Opcode.TAKE, Opcode.HALT), 1)),
    )
