"""A sum with small factors, as steps on one accumulator: scale it, then add and subtract."""

from functools import cache
from math import gcd

Stage = tuple[int, tuple[int, ...]]
"""A scale, and then how many times to add each term."""

_DOUBLING_COST = 1  # in additions
_SCALING_COST = 2.5


@cache
def stages(factors: tuple[int, ...]) -> tuple[Stage, ...]:
    """The first stage's scale is 1."""
    options: list[tuple[Stage, ...]] = [((1, factors),)]
    largest = max(map(abs, factors), default=0)
    for scale in sorted({2, gcd(*factors), *map(abs, factors)}):
        if 1 < scale <= largest:
            inner = tuple(round(k / scale) if abs(k) >= scale else 0 for k in factors)
            rest = tuple(k - scale * q for k, q in zip(factors, inner, strict=True))
            options.append((*stages(inner), (scale, rest)))
    return min(options, key=cost)


def cost(chain: tuple[Stage, ...]) -> float:
    scalings = {1: 0, 2: _DOUBLING_COST}
    return sum(scalings.get(scale, _SCALING_COST) + sum(map(abs, times)) for scale, times in chain)
