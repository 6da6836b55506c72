"""Linear secret sharing along a policy, with one share (a *row*) for each leaf.

A gate that needs all its children splits its value into a sum, so that `and` and `or` alone leave
every coefficient at 1. Any other gives its nth child a polynomial's value at n (Shamir).
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import lcm, prod

from paircore.curves.families import evaluate
from paircore.protocols.abe.policy import Policy

_SHORT_BITS = 64  # Sanchez et al.'s bound; past it, clearing the denominators saves little


@dataclass(frozen=True)
class Recombination:
    """The sum of omega times the share, over these rows, is delta times the secret."""

    omegas: dict[int, int]
    delta: int


def shares(policy: Policy, secret: int, r: int, scalar: Callable[[], int]) -> list[int]:
    if isinstance(policy, str):
        return [secret % r]
    children, random = policy.children, [scalar() for _ in range(policy.needed - 1)]
    if policy.needed == len(children):
        values = [secret - sum(random), *random]
    else:
        values = [evaluate((secret, *random), n) for n in range(1, len(children) + 1)]
    return [
        share
        for child, value in zip(children, values, strict=True)
        for share in shares(child, value % r, r, scalar)
    ]


def recombination(policy: Policy, attributes: Container[str], r: int) -> Recombination | None:
    """From as few rows as will do, or None if the attributes do not satisfy the policy."""
    weights = _weights(policy, attributes, count())
    if not weights:
        return None
    delta = lcm(*(weight.denominator for weight in weights.values()))
    omegas = {row: int(weight * delta) for row, weight in weights.items()}
    if max(delta, *map(abs, omegas.values())).bit_length() <= _SHORT_BITS:
        return Recombination(omegas, delta)
    inverse = pow(delta, -1, r)
    return Recombination({row: omega * inverse % r for row, omega in omegas.items()}, 1)


def _weights(
    policy: Policy, attributes: Container[str], rows: Iterator[int]
) -> dict[int, Fraction]:
    """Empty, where the policy does not hold."""
    if isinstance(policy, str):
        row = next(rows)
        return {row: Fraction(1)} if policy in attributes else {}
    children = [_weights(child, attributes, rows) for child in policy.children]
    held = {n: weights for n, weights in enumerate(children, start=1) if weights}
    if len(held) < policy.needed:
        return {}
    chosen = sorted(held, key=lambda n: len(held[n]))[: policy.needed]
    is_sum = policy.needed == len(children)
    factors = {n: 1 if is_sum else _lagrange(n, chosen) for n in chosen}
    return {row: factors[n] * weight for n in chosen for row, weight in held[n].items()}


def _lagrange(n: int, points: list[int]) -> Fraction:
    others = [m for m in points if m != n]
    return Fraction(prod(others), prod(m - n for m in others))
