"""Multiples in G1, G2 and GT, as jobs. Scalars are any integers, and count modulo r."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from paircore.formats.elements import Element, flattened, from_numbers
from paircore.formats.place import Place
from paircore.jobs.session import Jobs
from paircore.jobs.stream import Stream
from paircore.microcode.groups import G1, GT, Group
from paircore.microcode.groups.recoding import fixed_comb, naf_flags, variable_comb
from paircore.microcode.programs.multiples import comb_program, multiply_program


@dataclass(frozen=True)
class Term:
    k: int
    element: Element
    place: Place  # what a refusal calls the element


def elements_of(group: Group, numbers: Sequence[int]) -> list[Element]:
    """A job's output."""
    size = 2 * group.affine_words
    return [from_numbers(numbers[at : at + size]) for at in range(0, len(numbers), size)]


def products(
    jobs: Jobs, group: Group, terms: Sequence[Term], *, trusted: bool = False
) -> list[Element]:
    """Each term's product, in a time that depends on neither factor."""
    stream = Stream(jobs.target)
    for term in terms:
        _secret_term(stream, jobs, group, term)
    options = [group.option]
    numbers = jobs.run(stream, multiply_program, "multiply", len(terms), options, trusted=trusted)
    return elements_of(group, numbers)


def public_sums(
    jobs: Jobs, group: Group, sums: Sequence[Sequence[Term]], *, trusted: bool = False
) -> list[Element]:
    """The sum of each list's products, in a time that depends on the scalars. None is empty."""
    stream = Stream(jobs.target)
    for terms in sums:
        for count, term in enumerate(terms, start=1):
            stream.element(group, term.element, term.place)
            stream.flags([*naf_flags(jobs.curve, group, term.k), count == len(terms)])
    items, options = sum(map(len, sums)), [group.option]
    numbers = jobs.run(stream, multiply_program, "public-sums", items, options, trusted=trusted)
    return elements_of(group, numbers)


def comb_table(
    jobs: Jobs, group: Group, base: Element, place: Place, *, trusted: bool = False
) -> list[Element]:
    stream = Stream(jobs.target)
    stream.element(group, base, place)
    numbers = jobs.run(stream, comb_program, "comb-table", 0, [group.option], trusted=trusted)
    return elements_of(group, numbers)


def comb_products(
    jobs: Jobs, group: Group, table: Sequence[Element], place: Place, scalars: Sequence[int]
) -> list[Element]:
    """Secret multiples of a table's base. The table is checked for range alone."""
    stream = _table_stream(jobs, group, table, place)
    for k in scalars:
        _comb_scalar(stream, jobs, group, table, k)
    return elements_of(group, jobs.run(stream, comb_program, "comb", len(scalars), [group.option]))


def comb_products_plus(
    jobs: Jobs,
    table: Sequence[Element],
    place: Place,
    rows: Sequence[tuple[int, Term]],
    *,
    trusted: bool = False,
) -> list[Element]:
    """In G1, for each (k, term): k times the table's base, plus the term's product."""
    stream = _table_stream(jobs, G1, table, place)
    for k, term in rows:
        _comb_scalar(stream, jobs, G1, table, k)
        _secret_term(stream, jobs, G1, term)
    return elements_of(G1, jobs.run(stream, comb_program, "comb-plus", len(rows), trusted=trusted))


def _secret_term(stream: Stream, jobs: Jobs, group: Group, term: Term) -> None:
    stream.element(group, term.element, term.place)
    stream.flags(variable_comb(jobs.target.design, group).flags(term.k))


def _table_stream(jobs: Jobs, group: Group, table: Sequence[Element], place: Place) -> Stream:
    if len(table) != (entries := fixed_comb(jobs.curve, group).entries):
        raise place.refusal(f"{len(table)} entries; a comb in {group} has {entries}")
    stream = Stream(jobs.target)
    for index, entry in enumerate(table):
        stream.numbers(flattened(entry) or [0] * 2 * group.affine_words, place[index])
    return stream


def _comb_scalar(
    stream: Stream, jobs: Jobs, group: Group, table: Sequence[Element], k: int
) -> None:
    stream.flags(fixed_comb(jobs.curve, group).flags(k))
    if group is not GT:
        stream.flags([table[0] is None])
