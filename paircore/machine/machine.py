"""One configuration of the core: a curve's arithmetic at a profile's size, and its timing.

Instructions issue once a *step*, the time that a word takes to cross the register file's port.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from paircore.curves import Curve
from paircore.errors import InputError
from paircore.machine.arithmetic import Arithmetic, ceiling
from paircore.machine.hmm import Hmm
from paircore.machine.isa import Encoding, Opcode
from paircore.machine.montgomery import Montgomery
from paircore.machine.profile import Profile

MULTIPLIERS: dict[str, type[Hmm | Montgomery]] = {"hmm": Hmm, "montgomery": Montgomery}
_SUM_CYCLES = 3  # memory, operand register, accumulator


@dataclass(frozen=True)
class Machine:
    arithmetic: Arithmetic

    def __str__(self) -> str:
        return f"{self.curve.name} ({self.profile.name})"

    @property
    def curve(self) -> Curve:
        return self.arithmetic.curve

    @property
    def multiplier(self) -> str:
        return next(name for name, kind in MULTIPLIERS.items() if isinstance(self.arithmetic, kind))

    @property
    def profile(self) -> Profile:
        return self.arithmetic.profile

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.profile.registers.bit_length() - 1)

    @property
    def word_bits(self) -> int:
        return 2 * self.arithmetic.coefficients * self.arithmetic.coefficient_bits

    @property
    def beats(self) -> int:
        """Cycles in a step."""
        return self.arithmetic.coefficients if self.profile.serial_words else 1

    @property
    def sum_latency(self) -> int:
        """Steps from a sum's last read to its write."""
        return ceiling(_SUM_CYCLES, self.beats)

    @property
    def product_interval(self) -> int:
        """Steps between two Fp products."""
        return self.arithmetic.interval // self.beats

    @property
    def product_latency(self) -> int:
        """Steps from the last read of a one-product instruction to its write."""
        estimating = self.beats > 1  # a cycle for the normaliser's quotient
        return 1 + ceiling(1 + self.arithmetic.latency + estimating, self.beats)

    @property
    def pending_writes(self) -> int:
        """Scoreboard slots: as many as can be in use, so that they never hold an instruction up."""
        return ceiling(self.product_latency, self.product_interval) + self.sum_latency + 1

    def io_steps(self, opcode: Opcode) -> int:
        """Steps from an IO instruction until the IO buffer is free, if the host never stalls."""
        words = self.arithmetic.integer_words
        cycles = {Opcode.GETFLAG: 1, Opcode.HORNER: 1 + words}
        cycles |= {Opcode.TEST: 0, Opcode.REQUIRE: 0}
        return 1 + ceiling(cycles.get(opcode, words), self.beats)


def build_machine(curve: Curve, profile: Profile, multiplier: str | None = None) -> Machine:
    """With no multiplier named, it is HMM where the seed allows."""
    if multiplier is not None and multiplier.lower() not in MULTIPLIERS:
        choices = ", ".join(MULTIPLIERS)
        raise InputError(f"unknown multiplier {multiplier[:40]!r}; choose from {choices}")
    misfit = Hmm(curve, profile).misfit()
    kind = MULTIPLIERS[(multiplier or ("montgomery" if misfit else "hmm")).lower()]
    if kind is Hmm and misfit:
        raise InputError(f"{curve.name} cannot use the hmm multiplier: {misfit}; use montgomery")
    return Machine(kind(curve, profile))
