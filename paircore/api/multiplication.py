"""Scalar multiplication in G1 and G2, and exponentiation in GT."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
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
from paircore.jobs.session import Session
from paircore.microcode.groups import GROUPS, Group
from paircore.protocols.points import sum_of_results
from paircore.protocols.precompiles import read_point, read_terms, run_precompile, written_point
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
    else:
        require_choice("format", format, MULTIPLICATIONS)
        with reading_secrets():
            data, source = take_hex(given)
        chosen = agreed_curve(curve, [(MULTIPLICATIONS[format][0].curve, source)])
    target = choose_target(chosen, **where)
    session, tables = Session(target, validate), Session(target, validate)
    products = partial(_products, session, tables if comb else None, public)
    if format is None:
        output, place = None, Place(parsed.source)
        terms = {name: Term(parsed.k, x, place[name]) for name, x in parsed.elements.items()}
        elements = {name: products(GROUPS[name], [term])[0] for name, term in terms.items()}
    else:
        own_input = Given(data, Place(source))
        own, listed = read_terms(session, MULTIPLICATIONS[format], own_input)
        if public:
            output = run_precompile(session, own, own_input)
        else:  # the library multiplies only by public scalars
            group = GROUPS[own.group]
            output = written_point(own, sum_of_results(session, group, products(group, listed)))
        elements = {own.group: read_point(own, output)}
    return MulResult(elements, session.cycles, chosen.name, chosen.p, tables.cycles, output)


def _products(
    session: Session, tables: Session | None, public: bool, group: Group, terms: list[Term]
) -> list[Element]:
    """With a session for `tables`, by combs."""
    if public:
        return multiples.public_sums(session, group, [[term] for term in terms])
    if not tables:
        return multiples.products(session, group, terms)
    products: list[Element] = []
    for term in terms:
        table = multiples.comb_table(tables, group, term.element, term.place)
        products += multiples.comb_products(session, group, table, term.place, [term.k])
    return products


@reading_secrets()
def _parsed(given: object, curve: str | None) -> MultipleInput:
    document, source = take_json(given)
    if isinstance(document, Mapping):  # first, or another degree's GT would look malformed
        named = read_name(document.get("curve"), Place(source)["curve"])
        agreed_curve(curve, [(named, source)]).require_degree_12("mul")
    return parse_multiple(document, source)
