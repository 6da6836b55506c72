"""The jobs that multiply in G1, G2 and GT. Scalars are any integers, and count modulo r."""

from collections.abc import Sequence
from functools import partial
from random import SystemRandom
from typing import NamedTuple

from paircore.formats.elements import Element, flattened, from_numbers
from paircore.formats.place import Place
from paircore.jobs import fields
from paircore.jobs.layout import Each, Field, Layout, Part, Row
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, GT, Group, recoding
from paircore.microcode.options import Option
from paircore.microcode.programs.multiples import comb_program, multiply_program

_LAST = Field("last", "1 if this item ends a sum. It must be 1 in the job's last item", flags=1)
_NO_BASE = Field("no_base", "1 if the table's base is the point at infinity", flags=1)


class Term(NamedTuple):
    k: int
    element: Element
    place: Place  # what a refusal calls the element

    @property
    def row(self) -> Row:
        return {"element": (self.element, self.place), "scalar": (self.k, self.place)}


def _layout(
    design: Design, group: Group, entry: str, about: str, *inputs: Part, output: Field | None = None
) -> Layout:
    return Layout(
        f"{entry} {group}",
        about,
        comb_program if entry.startswith("comb") else multiply_program,
        entry,
        None if output else "scalars",
        inputs,
        output or Each((fields.result(design.curve, "result", group),)),
        options=(group.option,),
        allows=(Option.NO_VALIDATE,),
    )


def secret_scalar(design: Design, name: str, comb: recoding.Comb) -> Field:
    shape = ("teeth", comb.images * comb.ranks), ("steps", comb.steps)
    how, encode = "as flags by `pcaxi_recode`", comb.flags
    if design.hardened:
        how = "as the flags of two blinded shares by `pcaxi_recode_shares`"
        encode = partial(comb.shared_flags, rng=SystemRandom())
    about = f"A secret scalar, recoded {how} for the {comb.name}-base comb"
    return Field(name, about, flags=len(encode(0)), encode=encode, shape=shape)


def _secret_term(design: Design, group: Group) -> tuple[Field, Field]:
    comb = recoding.variable_comb(design, group)
    return fields.element(design.curve, "element", group), secret_scalar(design, "scalar", comb)


def _table(design: Design, group: Group) -> Field:
    entries, size = recoding.fixed_comb(design.curve, group).entries, 2 * group.affine_words

    def encode(table: Sequence[Element]) -> list[int]:
        return [number for entry in table for number in flattened(entry) or [0] * size]

    about = "Multiples of a fixed base, from `comb-table`. They are not validated again"
    return Field(
        "table", about, entries * size, encode=encode, group=group, shape=(("entries", entries),)
    )


def _comb_item(design: Design, group: Group) -> tuple[Field, ...]:
    scalar = secret_scalar(design, "comb_scalar", recoding.fixed_comb(design.curve, group))
    return (scalar,) if group is GT else (scalar, _NO_BASE)


def multiply_layout(design: Design, group: Group) -> Layout:
    about = "Each element times its secret scalar"
    return _layout(design, group, "multiply", about, Each(_secret_term(design, group)))


def sums_layout(design: Design, group: Group) -> Layout:
    curve, shape = design.curve, fields.digit_shape(design.curve, group)
    digits = Field(
        "digits",
        "A public scalar, split into parts and recoded as signed digits (width-w NAF)",
        flags=shape.places * (1 + shape.parts * shape.width),
        encode=partial(recoding.naf_flags, curve, group),
        varies=True,
        shape=tuple(shape._asdict().items()),
    )
    item = Each((fields.element(curve, "element", group), digits, _LAST))
    about = "Sums of elements times public scalars. Only an item that ends a sum has a result"
    return _layout(design, group, "public-sums", about, item)


def table_layout(design: Design, group: Group) -> Layout:
    base, about = fields.element(design.curve, "element", group), "A fixed base's table, for `comb`"
    return _layout(design, group, "comb-table", about, base, output=_table(design, group))


def comb_layout(design: Design, group: Group) -> Layout:
    inputs = _table(design, group), Each(_comb_item(design, group))
    return _layout(design, group, "comb", "The table's base times each secret scalar", *inputs)


def comb_plus_layout(design: Design) -> Layout:
    item = Each((*_comb_item(design, G1), *_secret_term(design, G1)))
    about = "The table's base times `comb_scalar`, plus `element` times `scalar`, for each item"
    return _layout(design, G1, "comb-plus", about, _table(design, G1), item)


def products(
    session: Session, group: Group, terms: Sequence[Term], *, trusted: bool = False
) -> list[Element]:
    """Each term's product, in a time that depends on neither factor."""
    rows = [term.row for term in terms]
    return session.elements(Job(multiply_layout(session.design, group), rows, trusted=trusted))


def public_sums(
    session: Session, group: Group, sums: Sequence[Sequence[Term]], *, trusted: bool = False
) -> list[Element]:
    """The sum of each list's products, in a time that depends on the scalars. None is empty."""
    rows = [
        {**term.row, "digits": (term.k, term.place), "last": ([count == len(terms)], term.place)}
        for terms in sums
        for count, term in enumerate(terms, start=1)
    ]
    return session.elements(Job(sums_layout(session.design, group), rows, trusted=trusted))


def comb_table(
    session: Session, group: Group, base: Element, place: Place, *, trusted: bool = False
) -> list[Element]:
    job = Job(table_layout(session.design, group), once={"element": (base, place)}, trusted=trusted)
    (numbers,), size = session.run(job), 2 * group.affine_words
    return [from_numbers(numbers[at : at + size]) for at in range(0, len(numbers), size)]


def comb_products(
    session: Session,
    group: Group,
    table: Sequence[Element],
    place: Place,
    scalars: Sequence[int],
    plus: Sequence[Term] | None = None,
    *,
    trusted: bool = False,
) -> list[Element]:
    """Secret multiples of a table's base. In G1, each may have a term's product added to it."""
    if len(table) != (entries := recoding.fixed_comb(session.curve, group).entries):
        raise place.refusal(f"{len(table)} entries; a comb in {group} has {entries}")
    no_base, layout = ([table[0] is None], place), comb_layout(session.design, group)
    rows: list[Row] = [{"comb_scalar": (k, place), "no_base": no_base} for k in scalars]
    if plus is not None:
        layout = comb_plus_layout(session.design)
        rows = [{**row, **term.row} for row, term in zip(rows, plus, strict=True)]
    return session.elements(Job(layout, rows, {"table": (table, place)}, trusted=trusted))
