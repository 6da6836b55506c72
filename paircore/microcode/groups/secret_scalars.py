"""Multiplication by a secret scalar: every step is the same, and reads the whole table."""

from collections.abc import Callable

from paircore.compiler.trace import Ref, Subroutine, local, subroutine
from paircore.microcode import groups
from paircore.microcode.costs import CPU_COSTS
from paircore.microcode.design import the_design
from paircore.microcode.groups import GT, Group, Points, secret_points
from paircore.microcode.groups.elements import draw, receive_element, rescale, slots
from paircore.microcode.groups.look_up import looked_up
from paircore.microcode.groups.recoding import Comb, variable_comb


def fused(routine: Subroutine, group: Group) -> Callable[..., None]:
    """Expanded in place for points, so that the look-up fills the gaps between products.

    In GT there are no gaps, and the code would be long.
    """
    return routine if group is GT else routine.function


@subroutine
def fill_table(table: Ref, base: Ref, *, comb: Comb) -> None:
    """Spoils `base`."""
    group, tooth = comb.group, local("tooth", comb.group.words)
    groups.copy(slots(table)[0], base, group=group)
    for level in range(comb.index_bits):
        power = (level + 1) % comb.images
        if power == 0:
            groups.double.times(comb.spacing)(base, group=group)
        groups.image(tooth, base, group=group, power=power)
        groups.negate(tooth, group=group)
        filled, empty = slots(table)[: 1 << level], slots(table)[1 << level :]
        for entry, new in zip(filled, empty, strict=False):
            groups.add(new, entry, tooth, group=group)
        groups.negate(tooth, group=group)
        for entry in filled:
            groups.add(entry, entry, tooth, group=group)


@subroutine
def _fetch(entry: Ref, table: Ref, *, comb: Comb, power: int) -> None:
    entry.store(comb.group.image(looked_up(table, comb.group), power))


@subroutine
def _add_entry(total: Ref, entry: Ref, *, comb: Comb) -> None:
    """The last addition of a walk. An affine entry has a formula of its own."""
    add = groups.add if entry.words == total.words else groups.add.function
    add(total, total, entry, group=comb.group)


@subroutine
def _advance(total: Ref, entry: Ref, table: Ref, *, comb: Comb, power: int) -> None:
    """Adds one entry and fetches the next, whose pass says whether a step ends between them."""
    group = comb.group
    fused(groups.add, group)(total, total, entry, group=group)
    for _ in range(0 if power else comb.doublings):
        fused(groups.double, group)(total, group=group)
    fused(_fetch, group)(entry, table, comb=comb, power=power)


@subroutine
def _step(total: Ref, entry: Ref, table: Ref, *, comb: Comb) -> None:
    for power in (*comb.passes[1:], 0):
        _advance(total, entry, table, comb=comb, power=power)


def walk(total: Ref, table: Ref, comb: Comb) -> None:
    """Receives a scalar's flags, and sets `total` to that multiple of the table's base."""
    if the_design().hardened:
        _walk_shares(total, table, comb)
        return
    groups.clear(total, group=comb.group)
    _walk_on(total, table, comb, comb.steps)


def _walk_shares(total: Ref, table: Ref, comb: Comb) -> None:
    """One after the other. If they shared their doublings, their digits would meet in the flag."""
    other = local("other_share", total.words)
    for multiple in (other, total):
        _walk_share(multiple, table, comb=comb)
    groups.add(total, total, other, group=comb.group)


@subroutine
def _walk_share(total: Ref, table: Ref, *, comb: Comb) -> None:
    groups.clear(total, group=comb.group)
    _mask_walk(total, table, comb=comb)
    _walk_on(total, table, comb, comb.blinding_steps + comb.steps)


@subroutine
def _mask_walk(total: Ref, table: Ref, *, comb: Comb) -> None:
    """GT has no coordinates to choose. It draws all the same, which also seeds the wipe."""
    mask, group = local("mask"), comb.group
    draw(mask)
    if isinstance(group, Points):
        for point in (total, *slots(table) * (table.words == group.words)):
            rescale(point, mask, group=group)


def _walk_on(total: Ref, table: Ref, comb: Comb, steps: int) -> None:
    entry = local("entry", table.words)
    _fetch(entry, table, comb=comb, power=0)
    _step.times(steps - 1)(total, entry, table, comb=comb)
    for power in comb.passes[1:]:
        _advance(total, entry, table, comb=comb, power=power)
    _add_entry(total, entry, comb=comb)


def receive_multiple(x: Ref, group: Group) -> None:
    """Receives an element and then a scalar, and sets x to their product."""
    if the_design().hardened:
        _receive_masked(x, group=group)
    else:
        receive_element(x, group)
    multiply(x, group=group)


@subroutine
def _receive_masked(x: Ref, *, group: Group) -> None:
    mask = local("mask")
    draw(mask)
    receive_element(x, group, mask)


@subroutine
def multiply(x: Ref, *, group: Group) -> None:
    """In place, by the scalar that it receives."""
    comb = variable_comb(the_design(), group)
    if the_design().costs == CPU_COSTS and isinstance(group, Points) and secret_points.suits(comb):
        secret_points.multiply(x, comb, group)
        return
    table = local("table", group.words, items=comb.entries)
    fill_table(table, x, comb=comb)
    walk(x, table, comb)
