"""Ways to reach a public power in the cyclotomic subgroup, and which costs least."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from paircore.microcode.costs import Costs
from paircore.microcode.digits import rising_runs, signed_digits

# Fp products and reductions.
_SQUARE = 18 + 12
_UNTRIPLED_SQUARE = _SQUARE + 2  # for its extra sums
_COMPRESSED_SQUARE = 12 + 8
_MULTIPLY = 54 + 12
_DECOMPRESS = 32 + 22
_ZERO_TESTS = 3  # before a decompression

_WIDTHS = range(2, 6)
_FACTORS = range(3, 64, 2)

Steps = list[tuple[int, int]]  # each is some squarings, then the digit that their result has


@dataclass(frozen=True)
class Windows:
    """From the highest digit down, by full squarings and a table of odd powers."""

    exponent: int
    width: int = 2

    @property
    def digits(self) -> list[int]:
        return signed_digits(self.exponent, self.width)

    @property
    def variables(self) -> int:
        """The table, apart from the base itself."""
        return max(map(abs, self.digits)) // 2

    def cost(self, costs: Costs) -> float:
        squarings = len(self.digits) - 1 + bool(self.variables)
        products = sum(map(bool, self.digits)) - 1 + self.variables
        return squarings * _SQUARE + products * _MULTIPLY


@dataclass(frozen=True)
class Chain:
    """From the lowest digit up, with the squarings in the middle compressed."""

    low: Steps
    compressed: Steps  # the last one's digit is left to `high`
    factor: int  # of the high digits, if that helps: 105 takes three products, and 7 * 15 two
    high: Steps

    @property
    def variables(self) -> int:
        return max(len(self.compressed), 2 if self.factor > 1 else 1)

    def cost(self, costs: Costs) -> float:
        full = [*self.low, *rising_runs(self.factor), *self.high]
        wait = costs.latency / 2  # these squarings are not unrolled, so they hide only half of it
        decompress = _DECOMPRESS + _ZERO_TESTS * costs.zero_test
        return (
            sum(squarings * (_UNTRIPLED_SQUARE + wait) for squarings, _ in full)
            + sum(squarings * (_COMPRESSED_SQUARE + wait) for squarings, _ in self.compressed)
            + len(self.compressed) * decompress
            + costs.inversion
            + (len(full) + len(self.compressed) - 3) * _MULTIPLY
        )


def cheapest_plan(exponent: int, variables: int, costs: Costs) -> Windows | Chain:
    """For a positive exponent, with room for so many more Fp12 values."""
    plans: list[Windows | Chain] = [Windows(exponent, width) for width in _WIDTHS]
    plans += _chains(exponent, variables)
    fitting = (plan for plan in plans if plan.variables <= variables)
    return min(fitting, key=lambda plan: plan.cost(costs))


def _chains(exponent: int, most: int) -> Iterator[Chain]:
    steps = rising_runs(exponent)
    for start, stop in combinations(range(len(steps) + 1), 2):
        if stop - start > most:
            continue
        high = 0
        for squarings, digit in reversed(steps[stop:]):
            high = (high + digit) << squarings
        high += steps[stop - 1][1]
        for factor in (1, *_FACTORS):
            if high % factor == 0:
                yield Chain(steps[:start], steps[start:stop], factor, rising_runs(high // factor))
