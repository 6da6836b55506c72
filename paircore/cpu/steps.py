"""Kernels: the arithmetic on limbs that makes one word, as C and assembly both implement it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from paircore.cpu.prime import Prime

SCRATCH = -1
OUT = 0  # a kernel's operands count from 1
LOW_BIAS = 1 << 27  # keeps the top limb of a sum of low halves in the range of pc_reduce


@dataclass(frozen=True, order=True)
class Part:
    """A prime's number of limbs, at an offset from a kernel's argument or from its scratch."""

    base: int
    offset: int
    signed: bool = False  # one more limb follows, in two's complement

    def limbs(self, prime: Prime) -> int:
        return prime.limbs + self.signed

    def overlaps(self, other: Part, prime: Prime) -> bool:
        ends = self.offset + self.limbs(prime), other.offset + other.limbs(prime)
        return max(self.offset, other.offset) < min(ends)


Terms = tuple[tuple[int, Part], ...]


@dataclass(frozen=True)
class Multiply:
    """a * b, whose high half follows the low one at `out`."""

    out: Part
    a: Part
    b: Part


@dataclass(frozen=True)
class Montgomery:
    """a * b, reduced. `spare` is scratch for the whole product."""

    out: Part
    a: Part
    b: Part
    spare: Part
    narrow: bool = False  # a + p fits in the limbs, so rows of the two may alternate


@dataclass(frozen=True)
class Sum:
    """terms + offset + the Montgomery reduction of (low_terms + bias * R).

    To `fold` is to subtract the multiple of p that the top bits call for.
    """

    out: Part
    terms: Terms
    low_terms: Terms = ()
    bias: int = 0
    offset: int = 0
    fold: bool = False
    has_top: bool = False  # the sum may not fit in a prime's limbs


Step = Multiply | Montgomery | Sum


@dataclass(frozen=True)
class Kernel:
    operands: int
    steps: tuple[Step, ...]
    scratch_limbs: int

    def may_overwrite(self, operand: int, prime: Prime) -> bool:
        """Whether the output can be the same storage as that operand."""
        written: list[Part] = []
        for step in self.steps:
            own = [step.out] * (step.out.base == OUT)
            # Only a sum reads each limb before it writes that limb.
            spoilt = written if isinstance(step, Sum) else written + own
            reads = (part for part in _inputs(step) if part.base == operand)
            if any(read.overlaps(part, prime) for read in reads for part in spoilt):
                return False
            written += own
        return True


def _inputs(step: Step) -> Iterator[Part]:
    if isinstance(step, Sum):
        yield from (part for _, part in step.terms + step.low_terms)
    else:
        yield from (step.a, step.b)
