"""The table of units: which one runs each opcode, and for how long. Times are steps.

The RTL, the model, the compiler and the proofs all take their timing from here.
"""

from dataclasses import dataclass

from paircore.machine.arithmetic import Arithmetic
from paircore.machine.bits import ceiling
from paircore.machine.inverter import Inverter
from paircore.machine.isa import CONTROLS, PRODUCTS, SUMS, Opcode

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
    profile, words = arithmetic.profile, arithmetic.integer_words
    pieces = 1 if profile.whole_integers else words  # in which the integer is worked on
    io_cycles = {  # if the host never stalls
        **dict.fromkeys((Opcode.RECEIVE, Opcode.SEND), words),
        Opcode.ADJUST: pieces,
        Opcode.HORNER: 1 + pieces,
        Opcode.GETFLAG: 1,
        Opcode.TEST: 0,
        Opcode.REQUIRE: 0,
    }
    if profile.hardened:
        io_cycles[Opcode.RANDOM] = words
    if inverter:
        io_cycles[Opcode.INVERT] = inverter.cycles + words + pieces  # to collect and adjust it
    return (
        *(_wide_writers(arithmetic) if profile.is_wide else _writers(arithmetic, beats)),
        Unit("io", {opcode: 1 + ceiling(cycles, beats) for opcode, cycles in io_cycles.items()}),
        Unit("sequencer", dict.fromkeys((*CONTROLS, *[Opcode.NOP] * profile.is_wide), 1)),
    )


def _writers(arithmetic: Arithmetic, beats: int) -> tuple[Unit, Unit]:
    deep = arithmetic.profile.deep_pipeline
    estimating = beats > 1 or deep  # a cycle for the normaliser's quotient
    return (
        Unit("adder", dict.fromkeys(SUMS, 1), latency=ceiling(_SUM_CYCLES + deep, beats)),
        Unit(
            "multiplier",
            PRODUCTS,
            latency=1 + ceiling(1 + arithmetic.latency + estimating, beats),
            interval=arithmetic.interval // beats,
            buffered=True,
        ),
    )


def _wide_writers(arithmetic: Arithmetic) -> tuple[Unit, Unit]:
    """No register holds a loose result, or the multiplier's operands. A product is one round."""
    return (
        Unit("adder", dict.fromkeys(SUMS, 1), latency=_SUM_CYCLES - 1),
        Unit("multiplier", dict.fromkeys(PRODUCTS, 1), latency=arithmetic.latency),
    )
