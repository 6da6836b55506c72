"""How Karatsuba's three half products add up to a whole one, modulo the polynomial.

Recombining them and reducing by the polynomial are both linear, with small factors, so one
accumulator does both. Each of its columns is a sum of shifted sources, and this module lists them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement, product, zip_longest

from paircore.machine.bits import Bounds, signed_digits

# With T = t^(n/2), x y = (1 + T) L - T M + (T + T^2) H. L and H are the products of the low and of
# the high halves, and M is that of their differences. Each entry maps powers of T to factors.
_KARATSUBA = ({0: 1, 1: 1}, {1: -1}, {1: 1, 2: 1})
PARTS = len(_KARATSUBA)

_ADDER_COST, _SELECT_COST = 4, 1  # of a bit

Term = tuple[int, int]
"""A source, and a signed power of two. (0, 0) adds nothing."""


@dataclass(frozen=True)
class Columns:
    """An accumulator that takes the three parts in turn, one in each *phase*, or all in one.

    Its sources are the columns of a phase's parts, then its own, then those of an earlier product.
    """

    polynomial: tuple[int, ...]
    inputs: int  # columns of a part
    lowest: tuple[int, ...]  # the power of t that its first column stands for, after each phase

    @property
    def count(self) -> int:
        return self.inputs + 1

    @cached_property
    def _images(self) -> list[list[dict[int, int]]]:
        """For each phase and source, the polynomial that the source is multiplied by, reduced."""
        half, at_once = len(self.polynomial) // 2, PARTS // len(self.lowest)
        phases = []
        for phase, low in enumerate(self.lowest):
            inputs = product(_KARATSUBA[phase * at_once :][:at_once], range(self.inputs))
            last, own = phase == len(self.lowest) - 1, range(self.count)
            sources = [
                *({k + half * n: factor for n, factor in part.items()} for part, k in inputs),
                *({self.lowest[phase - 1] + k: 1} if phase else {} for k in own),
                *({low + k: 1} if last else {} for k in own),
            ]
            phases.append([self._reduced(source, low) for source in sources])
        return phases

    def _reduced(self, terms: Mapping[int, int], low: int) -> dict[int, int]:
        """By column. Montgomery's steps clear the powers below, and plain ones those above."""
        factors, degree = Counter(terms), len(self.polynomial) - 1
        steps = [(power, power) for power in range(low)]
        if self.inputs < degree and self.polynomial[-1] == 1:
            steps += ((power, power - degree) for power in range(2 * degree, low + self.inputs, -1))
        for power, start in steps:
            quotient = factors[power]
            factors.subtract({start + i: quotient * c for i, c in enumerate(self.polynomial)})
        return {power - low: factor for power, factor in factors.items() if factor}

    @property
    def is_closed(self) -> bool:
        """Whether every sum stays within the columns."""
        return all(k < self.count for phase in self._images for image in phase for k in image)

    @cached_property
    def slots(self) -> list[list[tuple[Term, ...]]]:
        """For each column, the inputs of its adder: each is a term for every phase."""
        return [_shared([_terms(phase, k) for phase in self._images]) for k in range(self.count)]

    @property
    def cost(self) -> int:
        slots = (slot for column in self.slots for slot in column)
        return sum(_ADDER_COST + _SELECT_COST * (len(set(slot)) - 1) for slot in slots)

    def bounds(self, parts: Sequence[Bounds], earlier: Bounds | None = None) -> Iterator[Bounds]:
        """The columns after each phase."""
        columns = empty = (0,) * self.count
        at_once = PARTS // len(self.lowest)
        for phase, images in enumerate(self._images):
            sources = sum(parts[phase * at_once :][:at_once], ()) + columns + (earlier or empty)
            pairs = list(zip(images, sources, strict=True))
            columns = tuple(
                sum(abs(image.get(k, 0)) * bound for image, bound in pairs)
                for k in range(self.count)
            )
            yield columns


def _terms(images: Sequence[Mapping[int, int]], column: int) -> list[Term]:
    return [
        (source, sign << position)
        for source, image in enumerate(images)
        for position, sign in signed_digits(image.get(column, 0))
    ]


def _shared(phases: Sequence[list[Term]]) -> list[tuple[Term, ...]]:
    """Terms that every phase has need no multiplexer. The others share slots by their size."""
    always = [term for term in phases[0] if all(term in terms for terms in phases)]
    others = (sorted(set(terms) - set(always), key=lambda t: (abs(t[1]), t)) for terms in phases)
    return [*((term,) * len(phases) for term in always), *zip_longest(*others, fillvalue=(0, 0))]


@cache
def cheapest_columns(polynomial: tuple[int, ...], inputs: int, phases: int) -> Columns:
    choices = combinations_with_replacement(range(len(polynomial) - 1), phases)
    plans = (Columns(polynomial, inputs, lowest) for lowest in choices)
    return min((plan for plan in plans if plan.is_closed), key=lambda plan: plan.cost)
