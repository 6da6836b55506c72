"""Ways to reach a public power in the cyclotomic subgroup, and which costs a CPU least."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isqrt

from paircore.microcode.digits import signed_digits

# Fp products and reductions, which take about the same time.
_SQUARE = 18 + 12
_COMPRESSED_SQUARE = 12 + 8
_MULTIPLY = 54 + 12
_DECOMPRESS = 32 + 22
_INVERT = 100  # by a gcd

_WIDTHS = range(2, 6)
_MAX_FACTORED = 1 << 12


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

    @property
    def cost(self) -> int:
        squarings = len(self.digits) - 1 + bool(self.variables)
        products = sum(map(bool, self.digits)) - 1 + self.variables
        return squarings * _SQUARE + products * _MULTIPLY


@dataclass(frozen=True)
class Chain:
    """From the lowest digit up. A step is some squarings, then the digit that their result has."""

    full: tuple[tuple[int, int], ...]
    compressed: tuple[tuple[int, int], ...]  # the last result stands for all the higher digits too
    top: tuple[Windows, ...]  # those digits, as factors

    @property
    def variables(self) -> int:
        return max(len(self.compressed), 2 if self.top else 1)

    @property
    def cost(self) -> int:
        return (
            sum(squarings * _SQUARE for squarings, _ in self.full)
            + sum(squarings * _COMPRESSED_SQUARE + _DECOMPRESS for squarings, _ in self.compressed)
            + _INVERT
            + (len(self.full) + len(self.compressed) - 1) * _MULTIPLY
            + sum(factor.cost for factor in self.top)
        )


def cheapest_plan(exponent: int, variables: int) -> Windows | Chain:
    """For a positive exponent, with room for so many more Fp12 values."""
    plans: list[Windows | Chain] = [Windows(exponent, width) for width in _WIDTHS]
    plans += _chains(exponent, variables)
    return min((plan for plan in plans if plan.variables <= variables), key=lambda plan: plan.cost)


def _chains(exponent: int, most: int) -> Iterator[Chain]:
    digits = signed_digits(exponent)[::-1]
    places = [place for place, digit in enumerate(digits) if digit]
    steps = tuple((b - a, digits[b]) for a, b in zip([0, *places], places, strict=False))
    for start, stop in combinations(range(len(steps) + 1), 2):
        if steps[start][0] and stop - start <= most:
            top = sum(digit << i for i, digit in enumerate(digits[places[stop - 1] :]))
            last = (steps[stop - 1][0], 1)
            yield Chain(steps[:start], (*steps[start : stop - 1], last), _factors(top))


def _factors(number: int) -> tuple[Windows, ...]:
    """A short number may be cheaper in two parts: 105 takes three products, and 7 * 15 two."""
    divisors = range(1, isqrt(number) + 1) if number < _MAX_FACTORED else [1]
    splits = [
        tuple(Windows(factor) for factor in (divisor, number // divisor) if factor > 1)
        for divisor in divisors
        if number % divisor == 0
    ]
    return min(splits, key=lambda split: sum(factor.cost for factor in split))
