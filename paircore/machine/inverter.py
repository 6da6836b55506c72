"""The gcd inverter's sizes. docs/architecture.md explains the method, and cites the bound."""

from dataclasses import dataclass

from paircore.machine.bits import ceiling


def divstep_bound(bits: int) -> int:
    """Divsteps from delta = 1/2 that take g to 0, whenever 0 <= g <= f <= 2^bits.

    HOL Light proves it, as DIVSTEP_ENDTOEND_BITS_SIMPLE.
    """
    return ceiling(9437 * bits + 1, 4096)


@dataclass(frozen=True)
class Inverter:
    prime_bits: int
    divsteps: int  # in a cycle

    @property
    def gcd_cycles(self) -> int:
        return ceiling(divstep_bound(self.prime_bits), self.divsteps)

    @property
    def growth_bits(self) -> int:
        """d and e stay within 2^growth_bits * p / 2.

        They start within p, and each divstep adds at most p / 2, as does the first closing step.
        """
        return (self.gcd_cycles * self.divsteps + 2).bit_length()

    @property
    def closing_cycles(self) -> int:
        """One step moves the inverse into e, and the others halve its growth away."""
        return ceiling(1 + self.growth_bits, self.divsteps)

    @property
    def cycles(self) -> int:
        return self.gcd_cycles + self.closing_cycles
