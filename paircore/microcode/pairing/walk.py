"""The walk of T through multiples of Q that a Miller loop makes, whatever is done with the lines.

Each walk ends with T at a multiple of Q that an endomorphism also gives, exactly when Q is in
G2. Comparing the two is the subgroup check, at almost no cost.
"""

from collections.abc import Callable
from itertools import pairwise

from paircore.compiler.trace import Ref, public, subroutine, the_curve
from paircore.curves import Curve
from paircore.curves.families import evaluate
from paircore.machine.isa import Fault
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.groups.points import Affine, Projective
from paircore.microcode.pairing.pair import Pair


def optimal_count(curve: Curve) -> int:
    return evaluate(curve.family.loop, curve.seed)


def later_steps(count: int) -> list[tuple[int, int]]:
    """(doublings, then the digit to add), leaving out the first doubling, which starts f."""
    (doublings, digit), *rest = runs(signed_digits(abs(count)))
    return [(doublings - 1, digit), *rest]


def to_multiple(
    pairs: Ref, count: int, double: Callable[[int], None], add: Callable[[], None]
) -> None:
    """From T = 2Q to T = [count]Q."""
    sign = 1
    for doublings, digit in later_steps(count):
        double(doublings)
        if digit * sign < 0:
            map_q.each()(pairs, power=0, negated=True)
            sign = -sign
        if digit:
            add()
    if sign < 0:
        map_q.each()(pairs, power=0, negated=True)
    if count < 0:
        negate_t.each()(pairs)


def closing_steps(pairs: Ref, add: Callable[[], None], *, alone: bool = False) -> None:
    """Adds the family's closing multiples, which psi gives. The last stays in Q's place.

    With `alone`, `pairs` is one pair and not the chunk.
    """
    for (sign, power), (next_sign, next_power) in pairwise([(1, 0), *the_curve().family.closing]):
        if next_power != power:
            mapping = map_q if alone else map_q.each()
            mapping(pairs, power=next_power - power, negated=next_sign != sign)
        add()


@subroutine
def map_q(words: Ref, *, power: int, negated: bool = False) -> None:
    pair = Pair(words)
    q = pair.q.frobenius(power)
    pair.set_q(-q if negated else q)


@subroutine
def negate_t(words: Ref) -> None:
    pair = Pair(words)
    pair.set_t(Projective(pair.t.x, -pair.t.y, pair.t.z))


def end_of(pair: Pair) -> Affine:
    """Q under as many powers of psi as lie between the last closing multiple and the end."""
    family = the_curve().family
    _, power = [(1, 0), *family.closing][-1]
    return pair.q.frobenius(family.end[1] - power)


@public
@subroutine
def require_t_is_psi_q(words: Ref) -> None:
    pair = Pair(words)
    pair.t.require_equal(end_of(pair), Fault.NOT_IN_G2)


@subroutine
def check_subgroup(pairs: Ref) -> None:
    require_t_is_psi_q.each()(pairs)
