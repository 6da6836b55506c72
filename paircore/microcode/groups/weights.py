"""Two points times one random weight, which a batch of signatures gives each of its equations.

The flags choose the weight's binary digits from 1, lambda and their negatives, where lambda is a
cube root of 1 modulo r. With the points' multiples by the seed at hand, a third flag multiplies the
digit by the seed, and a third of the steps are saved.

Take those two or four digits as a basis, and call a sum odd if its coefficients add up to an odd
number. Every digit is odd, so no weight is zero, and no doubled total meets a digit, which makes
the incomplete formulas safe. Where two weights first differ, their digits differ modulo 2, or by
twice an odd sum. The higher digits differ by twice an even sum, so the weights are distinct. All
this holds modulo any r of more than 70 bits, where no such short sum is a multiple of r.
"""

from functools import cache

from paircore.compiler.trace import (
    Ref,
    constant,
    local,
    receive_flag,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves import BLS12, Curve
from paircore.curves.groups import multiple
from paircore.curves.lattices import cube_root, cube_root_lattice
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.coordinates import coordinates
from paircore.microcode.groups.elements import slots
from paircore.microcode.groups.jacobian import WORDS, Multiplying, added, doubled
from paircore.microcode.groups.points import Affine

WEIGHT_BITS = 64
_ROW_WORDS = 3  # x, the x of the image under lambda, and y


def has_seed_digits(curve: Curve, group: Group) -> bool:
    """On BLS12, psi multiplies a signature in G2 by the seed, and a key's check passes by it."""
    return curve.family == BLS12 and group is G2 and abs(curve.seed) >> WEIGHT_BITS // 2 > 0


def keeping_seed_multiple(key: Ref, check: Multiplying) -> Multiplying:
    """Makes the key what `weigh` takes: itself and its multiple, a word each, then their one Z."""
    chain = next(check)
    yield chain
    (x, y, finite), (far_x, far_y, z) = coordinates(key, G1), coordinates(chain.total, G1)
    near = (x * z.square()).with_upper(y * z * z.square())
    key.store([near, far_x.with_upper(far_y), z * finite])
    yield from check


@cache
def _twist_shares_root(curve: Curve) -> bool:
    """Whether lambda multiplies x by the same root of unity in G2 as in G1, or by its square."""
    x, y = map(curve.twist_number, curve.g2)
    return multiple((x, y), cube_root_lattice(curve).eigenvalue) == (x * cube_root(curve), y)


def _row(point: Affine, group: Group) -> list[Value]:
    turned = point.x * cube_root(the_curve())
    is_right = group is G1 or _twist_shares_root(the_curve())
    return [point.x, turned if is_right else -point.x - turned, point.y]


def _received_digit(*both: Ref, bits: int) -> list[Affine]:
    """That multiple of each point, from the rows that follow its total."""
    tables = [slots(Ref(x.part(WORDS).start, _ROW_WORDS, 2 if bits > 2 else 1)) for x in both]
    if bits > 1:
        receive_flag()
    rows = [[Affine(select(r[1], r[0]) if bits > 1 else r[0], r[2]) for r in t] for t in tables]
    if bits > 2:
        receive_flag()
        rows = [[Affine(*map(select, far, near))] for near, far in rows]
    receive_flag()
    return [Affine(x, select(-y, y)) for ((x, y),) in rows]


@subroutine
def _next_digit(first: Ref, second: Ref, *, group: Group, bits: int) -> None:
    """One block, so that the choices fill the gaps between the products."""
    digit, of_g1 = _received_digit(first, second, bits=bits)
    for words, each, addend in ((first, group, digit), (second, G1, of_g1)):
        total = words.part(0, WORDS)
        xy = [c.re() if each is G1 else c for c in addend]
        total.store(added(doubled(coordinates(total, each)), xy))


@subroutine
def weigh(signature: Ref, of_g1: Ref, *, group: Group) -> None:
    """Receives a weight's flags, and multiplies both points, which end as Jacobian."""
    own = [Affine(*coordinates(signature.part(0, 2), group))]
    other = [Affine(*coordinates(of_g1.part(0, 2), G1))]
    if has_seed_digits(the_curve(), group):
        own.append(own[0].frobenius(1))
        other = [Affine(word.re(), word.im()) for word in of_g1.part(0, 2)]
    bits, size = len(own) + 1, len(own) * _ROW_WORDS
    steps, both = (WEIGHT_BITS - 1) // bits, [local(name, WORDS + size) for name in "ab"]
    for words, points, each in zip(both, (own, other), (group, G1), strict=True):
        words.part(WORDS, size).store(value for point in points for value in _row(point, each))
    leading = _received_digit(*both, bits=WEIGHT_BITS - steps * bits)
    for words, digit in zip(both, leading, strict=True):
        words.part(0, WORDS).store([*digit, constant(1)])
    _next_digit.times(steps)(*both, group=group, bits=bits)
    for words, point, each in zip(both, (signature, of_g1), (group, G1), strict=True):
        z = coordinates(words, each)[2] * coordinates(point, each)[2]
        point.store([words[0], words[1], z])
