"""The powers that give square roots. Each is one long chain of products, so a pipelined multiplier
runs several in the time of one.

A *mixed* power raises three numbers of Fp2 and one of Fp to p // 16. The other kind raises numbers
of Fp to half the odd part of p - 1.
"""

from collections.abc import Sequence
from itertools import pairwise

from paircore.compiler.fermat import WINDOW, windows_of
from paircore.compiler.trace import Ref, local, subroutine, the_curve
from paircore.compiler.values import Value
from paircore.machine.bits import ceiling
from paircore.microcode.groups.elements import slots

MIXED_DIVISOR = 16


def twos() -> int:
    """The factors of 2 in p - 1."""
    p = the_curve().p
    return ((p - 1) & (1 - p)).bit_length() - 1


def _numbers(x: Ref, mixed: bool) -> list[Value]:
    return [word if mixed and at < x.words - 1 else word.re() for at, word in enumerate(x)]


def _packed(numbers: Sequence[Value], mixed: bool) -> Sequence[Value]:
    """Those of Fp go two to a word, which costs nothing to undo: a product reads either lane."""
    if mixed:
        return numbers
    pairs = [a.with_upper(b) for a, b in zip(numbers[::2], numbers[1::2], strict=False)]
    return [*pairs, *numbers[2 * len(pairs) :]]


def _unpacked(entry: Ref, count: int, mixed: bool) -> list[Value]:
    if mixed:
        return _numbers(entry, mixed)
    return [entry[at // 2].im() if at % 2 else entry[at // 2].re() for at in range(count)]


def _products(x: Ref, entry: Ref, mixed: bool) -> list[Value]:
    pairs = zip(_numbers(x, mixed), _unpacked(entry, x.words, mixed), strict=True)
    return [a * b for a, b in pairs]


@subroutine
def _square_each(x: Ref, *, mixed: bool) -> None:
    x.store(number.square() for number in _numbers(x, mixed))


@subroutine
def _multiply_each(x: Ref, entry: Ref, *, mixed: bool) -> None:
    x.store(_products(x, entry, mixed))


@subroutine
def _next_odd_power(higher: Ref, lower: Ref, squares: Ref, *, mixed: bool) -> None:
    higher.store(_packed(_products(squares, lower, mixed), mixed))


@subroutine
def root_powers(x: Ref, *, mixed: bool) -> None:
    """In place, by sliding windows. Mixed entries are twice as long, so there are half as many."""
    p, width = the_curve().p, WINDOW - mixed
    first, *windows = windows_of(p // MIXED_DIVISOR if mixed else p >> twos() + 1, width)
    size = x.words if mixed else ceiling(x.words, 2)
    table = slots(local("odd_powers", size, items=1 << width - 1))
    table[0].store(_packed(_numbers(x, mixed), mixed))
    _square_each(x, mixed=mixed)
    for lower, higher in pairwise(table):
        _next_odd_power(higher, lower, x, mixed=mixed)
    x.store(_unpacked(table[int(first, 2) // 2], x.words, mixed))
    for window in windows:
        _square_each.times(len(window))(x, mixed=mixed)
        if digit := int(window, 2):
            _multiply_each(x, table[digit // 2], mixed=mixed)
