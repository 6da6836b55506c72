"""New curves: seeds close to a power of two, and the smallest constants that go with a seed."""

from collections.abc import Iterator
from itertools import count

from paircore.curves.curve import Curve
from paircore.curves.families import BLS12, BN, Family
from paircore.curves.fp2 import Field
from paircore.curves.groups import point_of_order
from paircore.curves.validity import MAX_BITS, MIN_BITS, betas_for, is_tower, seed_problem
from paircore.errors import InputError

FAMILIES = {family.name: family for family in (BN, BLS12)}


def seeds(family: Family, bits: int) -> Iterator[int]:
    """The usable seeds +-(2^m + s) by growing |s|, for the first m that gives p enough bits."""
    sizes = {m: family.p(1 << m).bit_length() for m in range(MAX_BITS)}
    sizes = {m: size for m, size in sizes.items() if size <= MAX_BITS}
    if not MIN_BITS <= bits <= max(sizes.values()):
        raise InputError(
            f"{family.name} seeds near a power of two give p from {MIN_BITS} "
            f"to {max(sizes.values())} bits, not {bits}"
        )
    power = 1 << min(m for m, size in sizes.items() if size >= bits)
    for s in range(power // 2):
        for seed in sorted({power + s, power - s, -power + s, -power - s}, reverse=True):
            if family.p(seed).bit_length() >= bits and not seed_problem(family, seed):
                yield seed


def derive(name: str, family: Family, seed: int) -> Curve:
    """The seed must have no `seed_problem`."""
    p, r = family.p(seed), family.r(seed)
    field = Field(p, betas_for(p)[0])
    xi = next(xi for xi in (field(n, 1) for n in count()) if is_tower(xi))
    b, g1 = next(
        (b, point)
        for b in count(1)
        if (point := point_of_order(r, family.cofactor(seed), field(b)))
    )
    on_d = point_of_order(r, family.twist_cofactor(seed), xi.inverse() * b)
    g2 = on_d or point_of_order(r, family.twist_cofactor(seed), xi * b)
    assert g2, "one of the two sextic twists has a subgroup of order r"
    return Curve(
        name=name,
        family=family,
        seed=seed,
        b=b,
        beta=field.beta,
        xi=(xi.re, xi.im),
        twist="D" if on_d else "M",
        g1=(g1[0].re, g1[1].re),
        g2=((g2[0].re, g2[0].im), (g2[1].re, g2[1].im)),
    )
