"""The `hash` program: hashing to G1 and G2, and decompressing their points.

No instruction tells a number's parity or size, so the host reads signs off the roots that it is
sent. A hash is therefore two jobs: one maps numbers to points, and one finishes with their signs.
"""

from enum import IntEnum

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    local,
    public,
    receive_flag,
    require_zero,
    select,
    subroutine,
    take,
    the_curve,
)
from paircore.curves import BN
from paircore.microcode import groups
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2, Points
from paircore.microcode.groups.elements import OFF_CURVE, by_group, send_element, validate
from paircore.microcode.groups.maps import isogeny, map_to_curve, off_map
from paircore.microcode.groups.points import Affine, Projective
from paircore.microcode.groups.roots import (
    coordinates,
    inverse_root,
    receive_coordinate,
    send_coordinate,
)
from paircore.microcode.options import when_validating


class HashOption(IntEnum):
    """The bits that name neither G1 nor G2."""

    ENCODE = 0  # finish from one point, as encode_to_curve does, and not from two; always validated
    FINISH = 3


@subroutine
def _map_number(*, group: Points) -> None:
    u, point = local("u"), local("point", 2)
    receive_coordinate(u, group=group)
    map_to_curve(point, u, group)
    for offset in range(2):
        send_coordinate(point.part(offset), group=group)


@public
@subroutine
def _validate_mapped(point: Ref, *, group: Points) -> None:
    """From any point of that curve, the isogeny and the cofactor lead into the subgroup."""
    require_zero(off_map(point, group), OFF_CURVE[group])


@subroutine
def _receive_mapped(x: Ref, *, group: Points) -> None:
    """A point that `_map_number` sent, then a flag that negates it."""
    point = local("point", 2)
    for offset in range(2):
        receive_coordinate(point.part(offset), group=group)
    when_validating(_validate_mapped)(point, group=group)
    receive_flag()
    across, up = coordinates(point, group)
    x.store(group.pack(isogeny(Affine(across, select(-up, up)), group)))


@subroutine
def _add_mapped(x: Ref, *, group: Points) -> None:
    other = local("other", group.words)
    _receive_mapped(other, group=group)
    groups.add(x, x, other, group=group)


def _clear_bn_twist(x: Ref) -> None:
    """Fuentes-Castaneda, Knapp and Rodriguez-Henriquez: z + 3z psi + z psi^2 + psi^3."""
    multiple, term = local("multiple", G2.words), local("term", G2.words)
    groups.copy(multiple, x, group=G2)
    groups.constant_multiple(multiple, group=G2, factor=the_curve().seed)
    groups.image(x, x, group=G2, power=3)
    for power, times in enumerate((1, 3, 1)):
        groups.image(term, multiple, group=G2, power=power)
        groups.add.times(times)(x, x, term, group=G2)


def _clear_bls12_twist(x: Ref) -> None:
    """Budroni and Pintore: (1 - z)(-z - psi) + 2 psi^2 - 1."""
    multiple, term = local("multiple", G2.words), local("term", G2.words)
    groups.copy(multiple, x, group=G2)
    groups.constant_multiple(multiple, group=G2, factor=-the_curve().seed)
    groups.negate(x, group=G2)
    groups.image(term, x, group=G2, power=1)
    groups.add(multiple, multiple, term, group=G2)
    groups.image(term, x, group=G2, power=2)
    groups.negate(term, group=G2)
    groups.add.times(2)(x, x, term, group=G2)
    groups.add(x, x, multiple, group=G2)
    groups.constant_multiple(multiple, group=G2, factor=-the_curve().seed)
    groups.add(x, x, multiple, group=G2)


@subroutine
def _finish_hash(*, group: Points) -> None:
    curve, x = the_curve(), local("x", group.words)
    _receive_mapped(x, group=group)
    _add_mapped.when(HashOption.ENCODE, is_set=False)(x, group=group)
    if group is G2:
        (_clear_bn_twist if curve.family == BN else _clear_bls12_twist)(x)
    elif curve.family != BN:
        groups.constant_multiple(x, group=G1, factor=1 - curve.seed)
    send_element(x, group=group)


@subroutine
def _next_hash(*, group: Points) -> None:
    take(1)
    _map_number.when(HashOption.FINISH, is_set=False)(group=group)
    _finish_hash.when(HashOption.FINISH)(group=group)


@subroutine
def _hashes(*, group: Points) -> None:
    _next_hash.while_items_remain()(group=group)


@public
@subroutine
def _decompress_next(*, group: Points) -> None:
    """Takes x, and sends y and -y."""
    x, y, square, point = local("x"), local("y"), local("square"), local("point", group.words)
    take(1)
    receive_coordinate(x, group=group)
    (across,) = coordinates(x, group)
    square[0] = across.square() * across + constant(group.b())
    inverse_root(y, square, group)
    (across,), (w,), (cubic,) = (coordinates(each, group) for each in (x, y, square))
    y[0] = up = cubic * w
    require_zero(up.square() - cubic, OFF_CURVE[group])
    point.store(group.pack(Projective(across, up, constant(1))))
    when_validating(validate)(point, group=group)
    send_coordinate(y, group=group)
    y[0] = -y[0]
    send_coordinate(y, group=group)


@subroutine
def _decompressions(*, group: Points) -> None:
    _decompress_next.while_items_remain()(group=group)


HASH_ENTRIES = {
    "hash": by_group(_hashes, G1, G2),
    "decompress": by_group(_decompressions, G1, G2),
}


def hash_program(design: Design) -> ir.Program:
    return design.trace(HASH_ENTRIES)
