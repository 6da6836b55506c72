"""Scalar multiplication in G1 and G2, and exponentiation in GT."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import agreed_curve
from paircore.errors import InputError
from paircore.formats.elements import Element
from paircore.formats.multiples import MULTIPLICATIONS, MultipleInput, parse_multiple
from paircore.formats.pairs import read_name
from paircore.formats.place import Place, reading_secrets, require_choice
from paircore.formats.precompile import take_hex
from paircore.formats.text import take_json
from paircore.jobs import multiples
from paircore.jobs.session import Session
from paircore.microcode.groups import GROUPS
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
    the bytes, or the name of a file of hex text. `comb` treats each element as a fixed base.
    """
    if public and comb:
        raise InputError("a comb is for secret scalars; choose --public or --comb")
    parsed = _parsed(given, format, curve)
    chosen = agreed_curve(curve, [(parsed.curve, parsed.source)])
    chosen.require_degree_12("mul")
    target = choose_target(chosen, **where)
    session, tables = Session(target, validate), Session(target, validate)
    elements: dict[str, Element] = {}
    for name, element in parsed.elements.items():
        group, term = GROUPS[name], multiples.Term(parsed.k, element, Place(parsed.source)[name])
        if comb:
            table = multiples.comb_table(tables, group, element, term.place)
            (elements[name],) = multiples.comb_products(session, group, table, term.place, [term.k])
        elif public:
            (elements[name],) = multiples.public_sums(session, group, [[term]])
        else:
            (elements[name],) = multiples.products(session, group, [term])
    output = None if format is None else MULTIPLICATIONS[format].output(*elements.copy().popitem())
    return MulResult(elements, session.cycles, chosen.name, chosen.p, tables.cycles, output)


@reading_secrets()
def _parsed(given: object, format: str | None, curve: str | None) -> MultipleInput:
    if format is not None:
        require_choice("format", format, MULTIPLICATIONS)
        return MULTIPLICATIONS[format].parse(*take_hex(given))
    document, source = take_json(given)
    if isinstance(document, Mapping):  # first, or another degree's GT would look malformed
        named = read_name(document.get("curve"), Place(source)["curve"])
        agreed_curve(curve, [(named, source)]).require_degree_12("mul")
    return parse_multiple(document, source)
