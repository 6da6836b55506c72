"""Operands that take each stage of a multiplier, and the normaliser, to the edge of its bounds."""

from bisect import bisect_left
from functools import cache
from itertools import product
from operator import mul

from paircore.machine.arithmetic import Arithmetic
from paircore.machine.barrett import Barrett
from paircore.machine.bits import Bounds
from paircore.machine.hmm import Hmm
from paircore.machine.number_formats import Fold

Lane = tuple[int, ...]
Factors = tuple[Lane, Lane]


def corners(bounds: Bounds) -> list[Lane]:
    return list(product(*((bound, -bound) for bound in bounds)))


def stages(hmm: Hmm, x: Lane, y: Lane) -> dict[str, list[list[int]]]:
    """The exact numbers in each stage of one product: a row for each part or phase, or just one."""
    t, half = hmm.radix, len(x) // 2
    parts = [[0] * (len(x) - 1) for _ in range(3)]
    for i, j in product(range(half), repeat=2):
        parts[0][i + j] += x[i] * y[j]
        parts[1][i + j] += (x[i] - x[half + i]) * (y[j] - y[half + j])
        parts[2][i + j] += x[half + i] * y[half + j]

    def carried(numbers: list[int], quotients: list[int]) -> list[int]:
        triples = zip([*numbers, 0], [*quotients, 0], [0, *quotients], strict=True)
        return [number - t * own + below for number, own, below in triples]

    if hmm.divides_by_shifts:
        inputs = [carried(part, [c >> hmm.radix_bits for c in part]) for part in parts]
        columns = accumulated(hmm, inputs)
        quotients = [columns[-1][0] >> hmm.radix_bits] + [0] * len(x)
    else:
        inputs, columns = parts, accumulated(hmm, parts)
        quotients = list(map(hmm.reducer.barrett.quotient, columns[-1]))
    lowest, *others = carried(columns[-1], quotients)
    result = [c - lowest * m for c, m in zip(others, hmm.polynomial[1:], strict=False)]
    return {"part": parts, "input": inputs, "column": columns, "result": [result]}


def accumulated(hmm: Hmm, inputs: list[list[int]], common: Lane = ()) -> list[list[int]]:
    """The columns after each phase, by the table of slots."""
    table, at_once = hmm.reducer.columns, len(inputs) // hmm.phases
    rows = [[0] * table.count]
    for phase in range(hmm.phases):
        sources = [c for part in inputs[phase * at_once :][:at_once] for c in part]
        sources += [*rows[-1], *(common or rows[0])]
        terms = ((slot[phase] for slot in column) for column in table.slots)
        rows.append([sum(sources[n] * factor for n, factor in column) for column in terms])
    return rows[1:]


@cache
def extreme_factors(arithmetic: Arithmetic) -> list[Factors]:
    """For each number of each stage, the operands that make it largest, and smallest.

    Up to the division a number is bilinear in the operands, so those lie at the corners.
    """
    xs, ys = corners(arithmetic.x_bounds), corners(arithmetic.y_bounds)
    if not isinstance(arithmetic, Hmm):
        return list(product(xs, ys))
    pairs = list(product(xs[: len(xs) // 2], ys))  # negating both changes no product
    numbers = (
        [n for rows in stages(arithmetic, *pair).values() for row in rows for n in row]
        for pair in pairs
    )
    chosen = {pairs[n.index(end(n))] for n in zip(*numbers, strict=True) for end in (max, min)}
    # The words' operands are linear in x or in y alone.
    return sorted(chosen) + list(zip(xs, ys, strict=True))


def rest_weights(barrett: Barrett) -> list[int]:
    """What each bit of a dividend adds to its rest, times 2^guard_bits. The last is the sign.

    Each row is linear in those bits. So is the rest, but for the guard bits that are dropped.
    """
    bits = barrett.largest.bit_length()
    return [
        (bit << barrett.guard_bits)
        - barrett.divisor * sum(sign * (bit >> shift) for shift, sign in barrett.rows)
        for bit in (*(1 << n for n in range(bits)), -1 << bits)
    ]


def rest_range(barrett: Barrett) -> tuple[int, int]:
    """No rest is below the first, or above the second."""
    weights, dropped = rest_weights(barrett), ((1 << barrett.guard_bits) - 1) * barrett.divisor
    low, high = (sum(end(weight, 0) for weight in weights) for end in (min, max))
    return low >> barrett.guard_bits, high + dropped >> barrett.guard_bits


def worst_dividends(barrett: Barrett, bits: int) -> list[int]:
    """Of so many bits: those with about the largest rest, and the smallest."""

    def worst(sign: int) -> int:
        weights = rest_weights(barrett)[:bits]
        best = sum(1 << n for n, weight in enumerate(weights) if sign * weight > 0)
        near = (best ^ 1 << n for n in range(bits))  # which vary the guard bits
        return max(best, *near, key=lambda n: sign * (n - barrett.divisor * barrett.quotient(n)))

    return [worst(1), worst(-1)]


def sums_with_worst_rests(arithmetic: Arithmetic) -> list[tuple[Factors, Factors]]:
    """Two products whose sum has one of `worst_dividends` in a column, for each column."""
    if not isinstance(arithmetic, Hmm) or arithmetic.divides_by_shifts:
        return []
    size, table, sums = arithmetic.coefficients, arithmetic.reducer.columns, []

    def lane(place: int, coefficient: int) -> Lane:
        return tuple(coefficient * (n == place) for n in range(size))

    for power in range(table.lowest[-1], table.lowest[-1] + table.count):
        i = min(power, size - 1)
        x, y = arithmetic.x_bounds[i], arithmetic.y_bounds[power - i]
        for dividend in worst_dividends(arithmetic.reducer.barrett, (x * y).bit_length() - 1):
            common = lane(i, x), lane(power - i, dividend // x)
            sums.append((common, (lane(i, dividend % x), lane(power - i, 1))))
    return sums


def extreme_loose_lanes(arithmetic: Arithmetic) -> list[Lane]:
    """Each coefficient at its `_steps`, under either sign of the carry into it and of the fold."""
    bounds, lanes = arithmetic.loose_bounds, set()
    for i, bound in enumerate(bounds):
        estimate = arithmetic.fold if i == len(bounds) - 1 else arithmetic.carry
        for step, low, top in product(_steps(estimate, bound), (1, -1), (1, -1)):
            lane = list(map(mul, bounds, [*[low] * (len(bounds) - 1), top]))
            lanes.add((*lane[:i], step, *lane[i + 1 :]))
    return sorted(lanes)


def _steps(estimate: Fold, bound: int) -> list[int]:
    """The ends of the range, and both sides of its outermost steps, where the most is left over."""
    leads = range(-bound >> estimate.drop, (bound >> estimate.drop) + 1)
    steps = (
        leads[bisect_left(leads, quotient, key=lambda n: estimate.quotient(n << estimate.drop))]
        for quotient in (estimate.quotient(-bound) + 1, estimate.quotient(bound))
    )
    return [-bound, bound, *((step << estimate.drop) - side for step in steps for side in (0, 1))]
