"""What a program is traced for: a curve, an amount of storage and a choice of algorithms."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from paircore.compiler import ir
from paircore.compiler.trace import trace
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.machine import Machine
from paircore.microcode.costs import CORE_COSTS, Costs, costs_of

COORDINATES = ("projective", "affine")
CORES = (1, 2, 4, 8)
SQUARINGS = ("full", "compressed")
TEMPORARIES = 20  # words, for a product in Fp12
_WORDS_FOR_TWO = 128  # pairings abreast


@dataclass(frozen=True)
class Design:
    """Every back end can run every design; the results are the same."""

    curve: Curve
    words: int  # of storage, which sets how many items share a chunk
    coordinates: str = COORDINATES[0]  # of T in a Miller loop
    squaring: str | None = SQUARINGS[0]  # in the cyclotomic subgroup; None lets the costs decide
    costs: Costs = CORE_COSTS
    cores: int = 1  # that share one pairing
    abreast: int = 1  # pairings of a batch that share their blocks
    timed_on: Machine | None = None  # whose cycles decide how they share it
    hardened: bool = False  # it masks secrets with the core's entropy, and checks verdicts

    def __post_init__(self) -> None:
        if self.hardened and self.affine:
            raise InputError("a hardened core randomises its coordinates, so they cannot be affine")

    @staticmethod
    def of(machine: Machine) -> Design:
        """A wide core keeps half of its registers for the temporaries of its long blocks."""
        curve, profile = machine.curve, machine.profile
        words = profile.registers // 2 if profile.is_wide else profile.registers
        has_room = profile.is_wide and curve.degree == 12 and words >= _WORDS_FOR_TWO
        return Design(
            curve,
            words,
            squaring=None,
            costs=costs_of(machine),
            abreast=1 + has_room,
            hardened=profile.hardened,
        )

    @property
    def affine(self) -> bool:
        return self.coordinates == "affine"

    def trace(
        self, entries: Mapping[str, Callable[[], None]], *, any_degree: bool = False
    ) -> ir.Program:
        if not any_degree:
            self.curve.require_degree_12("this program")
        token = _design.set(self)
        try:
            return trace(self.curve, entries)
        finally:
            _design.reset(token)


Source = Callable[[Design], ir.Program]

_design: ContextVar[Design] = ContextVar("design")


def the_design() -> Design:
    return _design.get()
