"""Carry networks that are only as fast as their deadlines ask.

Each carry ripples from its neighbour if there is time, and otherwise jumps over the smallest
aligned group that is quick enough. That spans ripple, Brent-Kung and Sklansky adders.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf, log2

from paircore.synthesis.gates import FALSE, Gates

Span = tuple[int, int]  # the lowest and the highest column

_FAN_OUT = 0.25  # steps of delay for each doubling of a load


def plan(
    arrivals: Sequence[float], deadlines: Sequence[float] | None, step: float
) -> dict[Span, int]:
    """For each span that is needed, the column where its upper part starts; parts come first.

    Deadline i is for the carry out of column i. Without any, all are due one step after
    the slowest could be: that last step would cost much area and fan-out.
    """

    def cuts(low: int, high: int) -> Iterator[int]:
        while high > low:
            yield high
            high &= high - 1

    def reach(cut: int, high: int) -> float:
        """The columns that are jumped over tend to load the lower part as well."""
        return step * (1 + _FAN_OUT * log2(high - cut + 1))

    def through(low: int, cut: int, high: int) -> float:
        return max(earliest(low, cut - 1) + reach(cut, high), earliest(cut, high) + step)

    @cache
    def earliest(low: int, high: int) -> float:
        return min((through(low, cut, high) for cut in cuts(low, high)), default=arrivals[low])

    slowest = max((earliest(0, high) for high in range(len(arrivals))), default=0.0)
    due: dict[int, dict[int, float]] = defaultdict(dict)
    for high in range(len(arrivals)):
        due[high][0] = deadlines[high] if deadlines else slowest + step
    chosen = {}
    for high in reversed(range(len(arrivals))):
        while due[high]:
            low = min(due[high])
            deadline = due[high].pop(low)
            if low < high:
                limit = max(deadline, earliest(low, high)) + 1e-9
                cut = next(c for c in cuts(low, high) if through(low, c, high) <= limit)
                chosen[low, high] = cut
                for start, end, delay in ((low, cut - 1, reach(cut, high)), (cut, high, step)):
                    due[end][start] = min(due[end].get(start, inf), limit - delay)
    return dict(reversed(chosen.items()))


def _step(gates: Gates) -> float:
    return gates.delay("aoi21") + gates.delay("inv") * 0.75  # many nodes need an inverter as well


def _join(gates: Gates, upper: tuple[int, int], lower: tuple[int, int]) -> tuple[int, int]:
    return gates.and_or(lower[0], upper[1], upper[0]), gates.and_(upper[1], lower[1])


def carries(gates: Gates, columns: Sequence[tuple[int, int]]) -> list[int]:
    """The carry out of each column, from (generate, propagate) pairs, without delay."""
    spans = {(i, i): column for i, column in enumerate(columns)}
    arrivals = [max(map(gates.time, column)) for column in columns]
    for (low, high), cut in plan(arrivals, None, _step(gates)).items():
        spans[low, high] = _join(gates, spans[cut, high], spans[low, cut - 1])
    return [spans[0, i][0] for i in range(len(columns))]


def add(
    gates: Gates, pairs: Sequence[Sequence[int]], carry: int, deadlines: Sequence[float] | None
) -> list[int]:
    """Add two bits a column and a carry, with sum bit i due at deadline i."""
    # Column 0 of the network is the carry in, so span (0, i) is the carry into pair i.
    halves = [(FALSE, carry)] + [gates.half_adder(a, b) for a, b in pairs]
    spans = {(i, i): (both, differ) for i, (differ, both) in enumerate(halves)}
    arrivals = [max(map(gates.time, half)) for half in halves[:-1]]
    due = deadlines and [deadline - gates.delay("xor") for deadline in deadlines]
    cuts = plan(arrivals, due, _step(gates))
    grouped = {i for (low, high), cut in cuts.items() if low for i in (cut - 1, high)}
    sums = {}
    for (low, high), cut in cuts.items():
        if low == 0 and cut == high and high not in grouped:
            a, b = pairs[high - 1]
            sums[high - 1], carry = gates.full_adder(a, b, spans[0, high - 1][0])
            spans[0, high] = carry, FALSE
        else:
            spans[low, high] = _join(gates, spans[cut, high], spans[low, cut - 1])
        if low == 0:
            # Carries choose their polarity first, since the sums take either.
            gates.net(gates.cheaper(spans[0, high][0]))
    for i, (a, b) in enumerate(pairs):
        if i not in sums:
            differ = halves[i + 1][0] if i + 1 < len(pairs) else gates.xor(a, b)
            sums[i] = gates.xor(differ, spans[0, i][0])
    return [sums[i] for i in range(len(pairs))]
