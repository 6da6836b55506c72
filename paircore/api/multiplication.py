"""Scalar multiplication in G1 and G2, and exponentiation in GT."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import agreed_curve
from paircore.errors import InputError
from paircore.formats.elements import Element
from paircore.formats.given import Given
from paircore.formats.multiples import MultipleInput, parse_multiple
from paircore.formats.pairs import read_name
from paircore.formats.place import Place, reading_secrets, require_choice
from paircore.formats.precompile import MULTIPLICATIONS, take_hex
from paircore.formats.text import take_json
from paircore.jobs import multiples
from paircore.jobs.multiples import Term
from paircore.jobs.points import sum_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import GROUPS, Group
from paircore.protocols.precompiles import read_terms, written_point
from paircore.targets.choice import Where, choose_target


@dataclass(frozen=True)
class MulResult:
    elements: dict[str, Element]  # by group: "g1", "g2" or "gt"
    cycles: int | None  # of all the groups together; None on a CPU
    curve: str
    p: int
    table_cycles: int | None = None  # of making the combs' tables, which `cycles` leaves out
    output: bytes | None = None  # in a precompile's encoding


def mul(
    given: str | Path | bytes | Mapping[str, object],
    *,
    format: str | None = None,
    public: bool = False,
    comb: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> MulResult:
    """Multiplies each element by k, in constant time unless k is `public`.

    `given` is a file's name or a parsed input file. With a `format`, it is a precompile's input:
    the bytes, or the name of a file of hex text. Its terms are added up.
    `comb` treats each element as a fixed base.
    """
    if public and comb:
        raise InputError("a comb is for secret scalars; choose --public or --comb")
    if format is None:
        parsed = _parsed(given, curve)
        chosen = agreed_curve(curve, [(parsed.curve, parsed.source)])
        chosen.require_degree_12("mul")
        target, place = choose_target(chosen, **where), Place(parsed.source)
        sums = {g: [Term(parsed.k, element, place[g])] for g, element in parsed.elements.items()}
    else:
        require_choice("format", format, MULTIPLICATIONS)
        choices = MULTIPLICATIONS[format]
        with reading_secrets():
            data, source = take_hex(given)
        chosen = agreed_curve(curve, [(choices[0].curve, source)])
        target = choose_target(chosen, **where)
        own, terms = read_terms(Session(target), choices, Given(data, Place(source)))
        sums = {own.group: terms}
    session, tables = Session(target, validate), Session(target, validate)
    elements = {
        name: _sum(session, tables if comb else None, GROUPS[name], terms, public)
        for name, terms in sums.items()
    }
    output = None if format is None else written_point(own, elements[own.group])
    return MulResult(elements, session.cycles, chosen.name, chosen.p, tables.cycles, output)


def _sum(
    session: Session, tables: Session | None, group: Group, terms: list[Term], public: bool
) -> Element:
    """With a session for `tables`, by combs."""
    if public:
        return multiples.public_sums(session, group, [terms])[0]
    products: list[Element] = []
    if tables:
        for term in terms:
            table = multiples.comb_table(tables, group, term.element, term.place)
            products += multiples.comb_products(session, group, table, term.place, [term.k])
    else:
        products += multiples.products(session, group, terms)
    if len(products) == 1:
        return products[0]
    rows = [{"point": (x, term.place)} for x, term in zip(products, terms, strict=True)]
    return session.elements(Job(sum_layout(session.design, group), rows, trusted=True))[0]


@reading_secrets()
def _parsed(given: object, curve: str | None) -> MultipleInput:
    document, source = take_json(given)
    if isinstance(document, Mapping):  # first, or another degree's GT would look malformed
        named = read_name(document.get("curve"), Place(source)["curve"])
        agreed_curve(curve, [(named, source)]).require_degree_12("mul")
    return parse_multiple(document, source)
