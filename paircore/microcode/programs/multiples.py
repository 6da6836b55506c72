"""The `multiply` and `comb` programs. A job works in one group, and its items are the scalars."""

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
from paircore.microcode import groups
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, GROUPS, GT, Group
from paircore.microcode.groups.elements import (
    by_group,
    receive_affine,
    receive_element,
    send_chunk,
    send_element,
    slots,
)
from paircore.microcode.groups.public_scalars import receive_public_multiple
from paircore.microcode.groups.recoding import fixed_comb
from paircore.microcode.groups.secret_scalars import fill_table, receive_multiple, walk

_SHARING = 8  # the most points that share an inversion


@subroutine
def _next_product(*, group: Group) -> None:
    x = local("x", group.words)
    take(1)
    receive_multiple(x, group)
    send_element(x, group=group)


@subroutine
def _products(*, group: Group) -> None:
    _next_product.while_items_remain()(group=group)


@subroutine
def _send_sum(total: Ref, *, group: Group) -> None:
    send_element.function(total, group=group)
    groups.clear(total, group=group)


@public
@subroutine
def _next_term(total: Ref, unsent: Ref, *, group: Group) -> None:
    """An element, a scalar, then a flag that ends the sum."""
    term = local("term", group.words)
    take(1)
    receive_public_multiple(term, group)
    groups.add(total, total, term, group=group)
    receive_flag()
    unsent[0] = select(constant(0), constant(1))
    _send_sum.if_flag()(total, group=group)


@public
@subroutine
def _sums(*, group: Group) -> None:
    """The last term must end a sum, or it would be dropped."""
    total, unsent = local("total", group.words), local("unsent")
    unsent[0] = constant(0)
    groups.clear(total, group=group)
    _next_term.while_items_remain()(total, unsent, group=group)
    require_zero(unsent[0].re())


@subroutine
def _comb_table(*, group: Group) -> None:
    comb, base = fixed_comb(the_curve(), group), local("base", group.words)
    receive_element(base, group)
    _send_table(base, group=group, entries=comb.entries)


@subroutine
def _send_table(base: Ref, *, group: Group, entries: int) -> None:
    table = local("table", group.words, items=entries)
    fill_table(table, base, comb=fixed_comb(the_curve(), group))
    take(entries, fixed=True)
    send_chunk(table, group)


@subroutine
def _comb_item(x: Ref, table: Ref, *, group: Group, plus: bool) -> None:
    walk(x, table, fixed_comb(the_curve(), group))
    if group is not GT:
        receive_flag()  # for a base at infinity, which an affine table cannot hold
        x.store(list(map(select, group.identity(), x.load())))
    if plus:
        other = local("other", group.words)
        receive_multiple(other, group)
        groups.add(x, x, other, group=group)


@subroutine
def _comb_chunk(table: Ref, *, group: Group, plus: bool) -> None:
    results = local("results", group.words, items=1 if group is GT else _SHARING)
    take(results.items)
    for result in slots(results):
        groups.clear(result, group=group)
    _comb_item.each()(results, table, group=group, plus=plus)
    send_chunk(results, group)


@subroutine
def _combs(*, group: Group, plus: bool = False) -> None:
    table = local("table", group.affine_words, items=fixed_comb(the_curve(), group).entries)
    for entry in slots(table):
        receive_affine(entry, group=group)
    _comb_chunk.while_items_remain()(table, group=group, plus=plus)


def multiply_program(design: Design) -> ir.Program:
    routines = {"multiply": _products, "public-sums": _sums}
    return design.trace({name: by_group(each, *GROUPS.values()) for name, each in routines.items()})


def comb_program(design: Design) -> ir.Program:
    routines = {"comb-table": _comb_table, "comb": _combs}
    entries = {name: by_group(each, *GROUPS.values()) for name, each in routines.items()}
    return design.trace(entries | {"comb-plus": lambda: _combs(group=G1, plus=True)})
