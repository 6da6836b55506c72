"""Karabina's squaring, which updates four of an element's six coefficients, and the way back.

The other two, g0 and g3, follow from those four by one division. Several elements share its
inversion: `suspend` each, invert `norms`, then `decompress` them in the opposite order.
"""

from paircore.compiler.trace import Ref, constant, flag_if_zero, select, subroutine, the_curve
from paircore.microcode.field import twist
from paircore.microcode.field.tower import pair_square, the_tower
from paircore.microcode.field.twist import Fq

_KEPT = (1, 4, 2, 5)


def _load(f: Ref, powers: tuple[int, ...] = _KEPT) -> list[Fq]:
    """Reads only their words: g[n] and g[n + 3] have theirs to themselves in every tower."""
    tower, wanted = the_tower(), {power % 3 for power in powers}
    words = [f[i] if n % 3 in wanted else constant(0) for i, n in enumerate(tower.exponents)]
    return [tower.of(words).coefficients[power] for power in powers]


def _store(f: Ref, numbers: list[Fq], powers: tuple[int, ...] = _KEPT) -> None:
    element = the_tower().sparse(dict(zip(powers, numbers, strict=True)))
    for offset, (word, exponent) in enumerate(zip(element, element.exponents, strict=True)):
        if exponent % 3 in {power % 3 for power in powers}:
            f[offset] = word


def _selected(if_set: Fq, if_clear: Fq) -> Fq:
    return twist.from_words(list(map(select, twist.words_of(if_set), twist.words_of(if_clear))))[0]


@subroutine
def compress(out: Ref, a: Ref) -> None:
    """A compressed element is kept tripled, which saves a term in each sum of its square."""
    _store(out, [3 * number for number in _load(a)])


@subroutine
def square_compressed(f: Ref) -> None:
    """The four coefficients of a tripled `cyclotomic_square` that depend on no others."""
    g1, g4, g2, g5 = _load(f)
    b0, b1 = pair_square(g1, g4)
    c0, c1 = pair_square(g2, g5)
    _store(f, [c1.times_xi() + 2 * g1, c0 - 2 * g4, b0 - 2 * g2, b1 + 2 * g5])


@subroutine
def suspend(out: Ref, a: Ref, norms: Ref) -> None:
    """Writes g3 as a fraction over Fp, and multiplies `norms` by the denominator.

    g0 holds the denominator meanwhile, and then the former `norms`.
    """
    third = the_curve().field(3).inverse()
    g1, g4, g2, g5 = kept = [number * third for number in _load(a)]
    usual = g5.square().times_xi() + 3 * g2.square() - 2 * g4
    without_g1 = (g2 + g5).square() - g2.square() - g5.square()
    lowest, *others = twist.numbers_of(g1)
    flag_if_zero(lowest)
    for number in others:
        flag_if_zero(select(number, constant(1)))
    above, below = _selected(without_g1, usual), _selected(g4, 4 * g1)
    # Only the element 1 has g1 = g4 = 0. Its g3 is 0 / 1, which leaves the other fractions whole.
    norm = twist.norm_of(below)
    flag_if_zero(norm)
    norm = select(constant(1), norm)
    _store(out, kept)
    _store(out, [twist.from_numbers(norm, norms[0].re()), above * twist.cofactor_of(below)], (0, 3))
    norms[0] = norms[0].re() * norm


@subroutine
def decompress(f: Ref, inverse: Ref) -> None:
    """`inverse` is 1 over the denominators up to f's, and then over those before it."""
    (g1, g4, g2, g5), (held, fraction) = _load(f), _load(f, (0, 3))
    norm, earlier, *_ = twist.numbers_of(held)
    g3 = fraction * (inverse[0].re() * earlier)
    g0 = (2 * g3.square() + g1 * g5 - 3 * (g4 * g2)).times_xi() + twist.from_numbers(constant(1))
    _store(f, [g0, g3], (0, 3))
    inverse[0] = inverse[0].re() * norm
