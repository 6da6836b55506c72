"""A sum that is right for all points of the curve, in constant time, whatever their order."""

from paircore.compiler.trace import Ref, flag_if_zero, select, subroutine
from paircore.microcode import groups
from paircore.microcode.groups import Points
from paircore.microcode.groups.coordinates import has_order_two, norm
from paircore.microcode.groups.points import Projective


def add_any(total: Ref, other: Ref, group: Points) -> None:
    if has_order_two(group):
        _add_by_either_law(total, other, group=group)
    else:
        groups.add(total, total, other, group=group)


@subroutine
def _add_by_either_law(total: Ref, other: Ref, *, group: Points) -> None:
    """The usual law gives (0, 0, 0) for points that differ by one of order two.

    Bosma and Lenstra's other law fails only for equal points.
    """
    usual = group.add(total.load(), other.load())
    (x1, y1, z1), (x2, y2, z2) = (group.projective(each.load()) for each in (total, other))
    xy, xz, yz = x1 * y2 - x2 * y1, x1 * z2 - x2 * z1, y1 * z2 - y2 * z1
    xx, yz_sum, minus = 3 * (x1 * x2), y1 * z2 + y2 * z1, y1 * y2 - z1 * z2 * (group.b() * 3)
    second = Projective(xy * yz_sum + xz * minus, -(xx * xy) - yz * minus, xx * xz - yz_sum * yz)
    _, y, z = group.projective(usual)
    flag_if_zero(norm(norm(y).with_upper(norm(z))))
    total.store(list(map(select, group.pack(second), usual)))
