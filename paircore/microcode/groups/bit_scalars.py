"""Sums of multiples of points in G1, by public scalars that arrive as plain bits.

The core cannot tell a number's size, so the bits are compared with those of r - 1 as they pass.
A term is a point whose z has, in its spare lane, 1 for as long as its scalar has kept up with them.
"""

from itertools import groupby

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
from paircore.microcode.groups import G1
from paircore.microcode.groups.g1 import receive_g1_element


@subroutine
def _receive_term(term: Ref) -> None:
    receive_g1_element.function(term)  # inline: the call stack has no level to spare
    term[1] = term[1].with_upper(constant(1))


@subroutine
def _add_if_bit(term: Ref, total: Ref, excess: Ref, *, limit: str) -> None:
    receive_flag()
    chosen = list(map(select, term.load(), G1.identity()))
    level = chosen[1].im()
    if limit == "1":
        term[1] = term[1].re().with_upper(level)
    else:
        excess[0] = excess[0] + level
    total.store(G1.add(total.load(), chosen))


@subroutine
def _next_bit(terms: Ref, total: Ref, excess: Ref, *, limit: str) -> None:
    groups.double(total, group=G1)
    _add_if_bit.each()(terms, total, excess, limit=limit)


@public
@subroutine
def add_bit_multiples(total: Ref, *, chunk: int) -> None:
    """Receives a chunk's points, then their scalars from the top bit down, and adds the products.

    They share their doublings (Straus). A scalar that is not below r is refused.
    """
    terms, partial = local("terms", G1.words, items=chunk), local("partial", G1.words)
    excess = local("excess")  # counts the bits at which a scalar passed r - 1
    take(chunk)
    _receive_term.each()(terms)
    groups.clear(partial, group=G1)
    excess[0] = constant(0)
    for limit, run in groupby(f"{the_curve().r - 1:b}"):
        _next_bit.times(len(list(run)))(terms, partial, excess, limit=limit)
    require_zero(excess[0].re())
    groups.add(total, total, partial, group=G1)
