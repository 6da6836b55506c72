"""Miller steps with T affine, where the pairs of a chunk share one inversion (Acar et al.).

T's Z is 1, or 0 ever after a slope with a zero denominator, so between steps T is also a
homogeneous point that the subgroup check understands. Within a step, the upper lane of Z holds
the denominator's norm, and then the inverse of that.
"""

from paircore.compiler.trace import (
    Ref,
    Subroutine,
    constant,
    flag_if_zero,
    invert,
    local,
    select,
    subroutine,
    the_curve,
)
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.field.gt import gt_square
from paircore.microcode.field.tower import Fp12
from paircore.microcode.field.twist import Fq, norm_of
from paircore.microcode.groups.elements import slots
from paircore.microcode.groups.points import Line, Projective
from paircore.microcode.pairing.pair import Z_WORD, Pair


def _denominator(pair: Pair, add: bool) -> Fq:
    return pair.q.x - pair.t.x if add else 2 * pair.t.y


@subroutine
def find_norm(words: Ref, *, add: bool) -> None:
    """1 stands in for a zero norm, which would spoil the other pairs' inverses."""
    norm = norm_of(_denominator(Pair(words), add))
    flag_if_zero(norm)
    words[Z_WORD] = select(constant(the_curve().field(0, 1)), words[Z_WORD].re().with_upper(norm))


@subroutine
def invert_norms(pairs: Ref, *, stride: int) -> None:
    """Montgomery's trick. A loop cannot run backwards, so this covers the unused slots too."""
    words, products = [pair.part(Z_WORD) for pair in slots(pairs)], local("products", pairs.items)
    products[0] = product = words[0][0].im()
    for slot in range(1, pairs.items):
        products[slot] = product = product * words[slot][0].im()
    invert(products.part(pairs.items - 1))
    inverse = products[pairs.items - 1].re()
    for slot in reversed(range(1, pairs.items)):
        z = words[slot][0]
        words[slot][0] = z.re().with_upper(inverse * products[slot - 1].re())
        inverse = inverse * z.im()
    words[0][0] = words[0][0].re().with_upper(inverse)


@subroutine
def move_t(words: Ref, f: Ref, *, digit: int) -> None:
    """Adds digit * Q to T, or doubles T if the digit is 0, and multiplies f by the line."""
    pair = Pair(words)
    x, y, z = pair.t
    rise, other_x = (digit * pair.q.y - y, pair.q.x) if digit else (3 * x.square(), x)
    slope = rise * (_denominator(pair, bool(digit)).conjugate() * z.im())
    free, next_x = slope * x - y, slope.square() - x - other_x
    f.store(Fp12.load(f) * Line(constant(1), -slope, free).at(pair.p))
    pair.set_t(Projective(next_x, free - slope * next_x, z.re()))


@subroutine
def product_step(pairs: Ref, f: Ref, *, digit: int) -> None:
    find_norm.each()(pairs, add=bool(digit))
    invert_norms(pairs, stride=pairs.words)
    if not digit:
        gt_square(f)
    move_t.each()(pairs, f, digit=digit)


def walk_to(count: int, step: Subroutine, pairs: Ref, *shared: Ref) -> None:
    """From T = Q to T = [count]Q, for a positive count."""
    for pair in slots(pairs):
        pair[Z_WORD] = constant(the_curve().field(1, 1))  # an unused slot's norm stays 1
    for doublings, digit in runs(signed_digits(count)):
        step.times(doublings)(pairs, *shared, digit=0)
        if digit:
            step(pairs, *shared, digit=digit)
