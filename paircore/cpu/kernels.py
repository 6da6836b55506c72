"""Builds kernels, carrying a bound for every value so that none is reduced without need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from paircore.compiler.ir import Matrix, Shape
from paircore.cpu.prime import Prime
from paircore.cpu.steps import (
    LOW_BIAS,
    OUT,
    SCRATCH,
    Kernel,
    Montgomery,
    Multiply,
    Part,
    Sum,
    Terms,
)
from paircore.machine.bits import ceiling

MAX_GAIN = 1 << 13  # of one sum
_MAX_GROWTH = 1 << 8  # of a value between kernels; times MAX_GAIN, it is within a fold's range


class Need(IntEnum):
    """What a word's readers ask of it. Each level includes those below."""

    ANY = 0
    REDUCED = 1  # no low half
    OPERAND = 2  # unsigned, with room to add the two lanes
    STORED = 3  # two lanes side by side, each at most Prime.stored


@dataclass(frozen=True)
class Number:
    """An element of Fp as the number high + low / R, where each half is a sum of parts."""

    high: Terms = ()
    low: Terms = ()
    least: int = 0  # the bounds on high * R + low
    most: int = 0
    weight: int = 0  # neither half's magnitude exceeds this times R

    def __add__(self, other: Number) -> Number:
        return Number(
            _collected(self.high + other.high),
            _collected(self.low + other.low),
            self.least + other.least,
            self.most + other.most,
            self.weight + other.weight,
        )

    def __sub__(self, other: Number) -> Number:
        return self + -1 * other

    def __rmul__(self, factor: int) -> Number:
        high, low = (_collected([(factor * k, x) for k, x in half]) for half in self.halves)
        least, most = sorted((factor * self.least, factor * self.most))
        return Number(high, low, least, most, abs(factor) * self.weight)

    @property
    def halves(self) -> tuple[Terms, Terms]:
        return self.high, self.low

    @property
    def plain(self) -> Part | None:
        """Its limbs, if it is just one unsigned part."""
        if self.low or [factor for factor, _ in self.high] != [1] or self.high[0][1].signed:
            return None
        return self.high[0][1]

    def at(self, base: int) -> Number:
        high, low = (tuple((k, replace(x, base=base)) for k, x in half) for half in self.halves)
        return replace(self, high=high, low=low)


Word = tuple[Number, Number]


def _collected(terms: Sequence[tuple[int, Part]]) -> Terms:
    totals: dict[Part, int] = {}
    for factor, part in terms:
        totals[part] = totals.get(part, 0) + factor
    return tuple((factor, part) for part, factor in totals.items() if factor)


def _unsigned(part: Part, most: int, prime: Prime) -> Number:
    return Number(((1, part),), (), 0, most * prime.radix, 1)


def stored_word(prime: Prime) -> Word:
    lower, upper = (_unsigned(Part(OUT, at), prime.stored, prime) for at in (0, prime.limbs))
    return lower, upper


def operand_limit(prime: Prime) -> int:
    return min(prime.radix // 2 - 1, _MAX_GROWTH * prime.p)


def mapped(terms: Sequence[tuple[Matrix, Word]]) -> Word:
    re = im = Number()
    for (a, b, c, d), (x, y) in terms:
        re, im = re + a * x + b * y, im + c * x + d * y
    return re, im


@dataclass(frozen=True)
class Built:
    kernel: Kernel
    word: Word
    limbs: int  # of the output


def sum_kernel(prime: Prime, terms: Sequence[tuple[Matrix, Word]], need: Need) -> Built:
    placed = [(matrix, (x.at(i), y.at(i))) for i, (matrix, (x, y)) in enumerate(terms, start=1)]
    return _Builder(prime).finish(mapped(placed), need, len(terms))


def product_kernel(
    prime: Prime, beta: int, shape: Shape, operands: Sequence[Word], need: Need
) -> Built:
    """One operand is squared."""
    builder = _Builder(prime)
    times = builder.product
    a0, a1 = (lane.at(1) for lane in operands[0])
    b0, b1 = (lane.at(len(operands)) for lane in operands[-1])
    if shape is not Shape.FP2:
        word = times(a0, b0), times(a1, b0) if shape is Shape.SCALE else Number()
    elif len(operands) == 1 and beta == -1:
        word = times(a0 + a1, a0 - a1), times(2 * a0, a1)
    elif len(operands) == 1:
        cross = times(a0, a1)
        word = times(a0 + a1, a0 + beta * a1) - (1 + beta) * cross, 2 * cross
    else:
        lower, upper = times(a0, b0), times(a1, b1)
        steps = builder.folds
        cross = times(a0 + a1, b0 + b1) - lower - upper
        if builder.folds == steps:  # Karatsuba's terms then cancel exactly
            most = (a0.most * b1.most + a1.most * b0.most) // prime.radix**2
            cross = replace(cross, least=0, most=most)
        word = lower + beta * upper, cross
    return builder.finish(word, need, len(operands))


class _Builder:
    """Steps come in three groups: the operands' sums, the products, and the results' sums."""

    def __init__(self, prime: Prime) -> None:
        self._prime = prime
        self._before: list[Sum] = []
        self._products: list[Multiply | Montgomery] = []
        self._after: list[Sum] = []
        self._used = {SCRATCH: 0, OUT: 0}
        self._most: dict[Part, int] = {}

    @property
    def folds(self) -> int:
        return sum(step.fold for step in self._before)

    def product(self, x: Number, y: Number) -> Number:
        if not (x.high and y.high):
            return Number()
        (a, a_most), (b, b_most) = self._operand(x), self._operand(y)
        low, high = self._new(SCRATCH), self._new(SCRATCH)
        self._most[a] = a_most
        self._products.append(Multiply(low, a, b))
        return Number(((1, high),), ((1, low),), 0, a_most * b_most, 1)

    def finish(self, word: Word, need: Need, operands: int) -> Built:
        lower, upper = (self._result(x, need, other) for x, other in (word, word[::-1]))
        steps = (*self._before, *self._products, *self._after)
        return Built(Kernel(operands, steps, self._used[SCRATCH]), (lower, upper), self._used[OUT])

    def _new(self, base: int, *, signed: bool = False) -> Part:
        part = Part(base, self._used[base], signed)
        self._used[base] += part.limbs(self._prime)
        return part

    def _operand(self, x: Number) -> tuple[Part, int]:
        if x.plain:
            return x.plain, x.most // self._prime.radix
        step, most = self._unsigned_sum(self._new(SCRATCH), x, self._prime.radix - 1)
        self._before.append(step)
        return step.out, most

    def _result(self, x: Number, need: Need, other_lane: Number) -> Number:
        prime = self._prime
        if not x.high and need < Need.STORED:
            return Number()
        if max(x.weight, max(-x.least, x.most) // (prime.p * prime.radix)) > _MAX_GROWTH:
            need = max(need, Need.OPERAND)
        limits = {Need.STORED: prime.stored, Need.OPERAND: operand_limit(prime)}
        limit, (least, most) = limits.get(need, prime.radix - 1), self._reduced_bounds(x)
        alone = self._lone_product(x, other_lane)

        if x.low and need is Need.ANY:
            low, high = (self._new(OUT, signed=alone is None) for _ in range(2))
            if alone is None:
                self._after += [Sum(low, x.low, has_top=True), Sum(high, x.high, has_top=True)]
            else:
                self._products[alone] = replace(self._products[alone], out=low)
            return replace(x, high=((1, high),), low=((1, low),))
        if need < Need.OPERAND and (least < 0 or most > limit):
            out = self._new(OUT, signed=True)
            self._after.append(replace(_reducing(out, x, 0), has_top=True))
            weight = ceiling(max(-least, most), prime.radix)
            return Number(((1, out),), (), least * prime.radix, most * prime.radix, weight)
        out = self._new(OUT)
        if alone is not None and most <= limit:
            product = self._products[alone]
            narrow = self._most[product.a] + prime.p < prime.radix
            self._products[alone] = Montgomery(out, product.a, product.b, product.out, narrow)
        else:
            step, most = self._unsigned_sum(out, x, limit)
            self._after.append(step)
        return _unsigned(out, most, prime)

    def _lone_product(self, x: Number, other_lane: Number) -> int | None:
        """The index of the product that x is, if nothing else reads that product."""
        for index, product in enumerate(self._products):
            shared = any(part == product.out for _, part in other_lane.low)
            if x.low == ((1, product.out),) and not shared:
                return index
        return None

    def _reduced_bounds(self, x: Number) -> tuple[int, int]:
        prime = self._prime
        return x.least // prime.radix, x.most // prime.radix + prime.p * bool(x.low)

    def _unsigned_sum(self, out: Part, x: Number, limit: int) -> tuple[Sum, int]:
        prime = self._prime
        least, most = self._reduced_bounds(x)
        offset = ceiling(max(-least, 0), prime.p) * prime.p
        most += offset
        assert most < prime.fold_limit
        fold = most > limit
        step = replace(_reducing(out, x, offset), fold=fold, has_top=most >= prime.radix)
        return step, prime.stored if fold else most


def _reducing(out: Part, x: Number, offset: int) -> Sum:
    bias = LOW_BIAS * any(factor < 0 or part.signed for factor, part in x.low)
    return Sum(out, x.high, x.low, bias, offset - bias)
