"""The `hash` program: hashing to G1 and G2 in constant time, and decompressing their points."""

from enum import IntEnum

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, public, subroutine, take
from paircore.microcode.design import Design, the_design
from paircore.microcode.groups import G1, G2, Group, Points, jacobian
from paircore.microcode.groups.coded import (
    coded_words,
    decode,
    receive_coded,
    set_infinity,
)
from paircore.microcode.groups.coordinates import coordinates
from paircore.microcode.groups.elements import by_group, send_affine, send_element, slots
from paircore.microcode.groups.hashing import NUMBERS, receive_mapped
from paircore.microcode.groups.points import Affine
from paircore.microcode.groups.roots import powers_at_once, take_roots
from paircore.microcode.groups.subgroups import clear_cofactor, require_in_subgroup
from paircore.microcode.options import when_validating

_AMPLE_WORDS = 64


class HashOption(IntEnum):
    ENCODE = 0  # map one number, as encode_to_curve does, and not two


def decompressed_together(design: Design, group: Group) -> int:
    """Two checks in G1 take little longer than one, where the multiplier is pipelined."""
    return min(powers_at_once(design), 2) if group is G1 else 1


@subroutine
def map_numbers(point: Ref, *, group: Points, count: int) -> None:
    receive_mapped(point, group, count=count)


@subroutine
def _send_cleared(point: Ref, *, group: Points) -> None:
    result = local("result", group.words)
    jacobian.multiply_by_seed(clear_cofactor(point, group))
    result.store(jacobian.homogeneous(point, group))
    send_element(result, group=group)


@subroutine
def _next_hash(*, group: Points) -> None:
    """If storage is short, the clearing is a call, so that its words are free during the maps."""
    point = local("point", jacobian.WORDS)
    take(1)
    map_numbers.when(HashOption.ENCODE)(point, group=group, count=1)
    map_numbers.when(HashOption.ENCODE, is_set=False)(point, group=group, count=NUMBERS)
    is_short = the_design().words < _AMPLE_WORDS
    (_send_cleared if is_short else _send_cleared.function)(point, group=group)


@subroutine
def _hashes(*, group: Points) -> None:
    _next_hash.while_items_remain()(group=group)


@subroutine
def _require_subgroups(points: Ref, *, group: Points) -> None:
    jacobian.multiply_by_seed(*(require_in_subgroup(point, group) for point in slots(points)))


@subroutine
def _send_decoded(point: Ref, *, group: Points) -> None:
    x, y, z = coordinates(point.part(0, jacobian.WORDS), group)
    result = local("result", group.words)
    result.part(0, group.affine_words).store(word * z.re() for word in group.pack(Affine(x, y)))
    send_affine(result, group=group)


@public
@subroutine
def _decompress_next(*, group: Points) -> None:
    points = local("points", coded_words(group), items=decompressed_together(the_design(), group))
    take(points.items)
    for point in slots(points)[1:]:
        set_infinity(point, group)
    receive_coded.each()(points, group=group)
    take_roots(*(decode(point, group) for point in slots(points)))
    when_validating(_require_subgroups)(points, group=group)
    _send_decoded.each()(points, group=group)


@subroutine
def _decompressions(*, group: Points) -> None:
    _decompress_next.while_items_remain()(group=group)


def hash_program(design: Design) -> ir.Program:
    routines = {"hash": _hashes, "decompress": _decompressions}
    return design.trace({name: by_group(each, G1, G2) for name, each in routines.items()})
