"""The jobs that end in a pairing: on points, on stored lines, and Groth16's equation."""

from collections.abc import Sequence

from paircore.curves import Curve
from paircore.formats import Pair, PairsInput
from paircore.formats.lines import Table
from paircore.formats.place import Named, Place, require_choice
from paircore.jobs.fields import element, result
from paircore.jobs.layout import Chunks, Each, Field, Interleaved, Layout, Row
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design, Source
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.options import Option
from paircore.microcode.pairing.products import chunk_size
from paircore.microcode.programs import fixed_argument, groth16, mixed
from paircore.microcode.programs.pairings import (
    BETA_WEIL,
    PAIRINGS,
    pairing_program,
    pairs_in_chunk,
)
from paircore.microcode.programs.parallel import weil_program

GT_POWERS = ("exact", "peer")
CHECK = (Option.IS_ONE, Option.PEER_POWER)  # that power is coprime to r, so only 1 gives 1
LINE_NUMBERS = 2 * fixed_argument.LINE_WORDS

_ALLOWED = (Option.PEER_POWER, Option.IS_ONE, Option.NO_VALIDATE)
_LINE = Field("line", "The next line of this pair's Q, as `precompute` sent it", LINE_NUMBERS)
_NO_Q = Field("no_q", "1 if Q is the point at infinity", flags=1, encode=lambda q: [q is None])
PADDING = Field("padding", "Zeros, since the job reads a line ahead", LINE_NUMBERS, encode=None)


def power_options(gt_power: str) -> list[Option]:
    require_choice("GT power", gt_power, GT_POWERS)
    return [Option.PEER_POWER] * (gt_power == "peer")


def _pairs(curve: Curve) -> Each:
    return Each((element(curve, "p", G1), element(curve, "q", G2)))


def _gt(curve: Curve, each: bool = False) -> Field | Each:
    return Each((result(curve, "gt", GT),)) if each else result(curve, "gt", GT)


def lines_field(curve: Curve) -> Field:
    count = fixed_argument.line_count(curve)
    return Field("lines", "All the Miller loop's lines for one Q, in order", LINE_NUMBERS * count)


def pairing_layout(
    design: Design, name: str = PAIRINGS[0], each: bool = False, source: Source = pairing_program
) -> Layout:
    curve, entry, is_weil = design.curve, name + " each" * each, name == BETA_WEIL
    return Layout(
        entry,
        f"Each pair's {name} pairing" if each else f"The product of the pairs' {name} pairings",
        weil_program if is_weil else source,
        entry,
        "pairs",
        inputs=(_pairs(curve),),
        output=_gt(curve, each),
        allows=_ALLOWED,
        checked_together=1 if is_weil else pairs_in_chunk(design, entry),
    )


def lines_layout(design: Design, each: bool = False) -> Layout:
    curve, entry = design.curve, fixed_argument.FIXED_ARGUMENT + " each" * each
    curve.require_degree_12("a pairing with stored lines")
    points = Each((element(curve, "p", G1), _NO_Q))
    parts = points, Interleaved(_LINE, fixed_argument.line_count(curve)), PADDING
    return Layout(
        entry,
        f"The same as `{PAIRINGS[0]}{' each' * each}`, from each Q's stored lines",
        fixed_argument.fixed_argument_program,
        entry,
        "pairs",
        inputs=(Chunks(1, parts) if each else Chunks(chunk_size(design, 1), parts, at_least=1),),
        output=_gt(curve, each),
        allows=_ALLOWED,
    )


def precompute_layout(design: Design) -> Layout:
    return Layout(
        "precompute",
        "The Miller loop's lines for each Q, to be stored",
        fixed_argument.fixed_argument_program,
        "precompute",
        "points",
        inputs=(Each((element(design.curve, "q", G2),)),),
        output=Each((lines_field(design.curve),)),
        allows=(Option.NO_VALIDATE,),
    )


def mixed_layout(design: Design) -> Layout:
    curve = design.curve
    return Layout(
        mixed.MIXED_PRODUCT,
        "One pairing with stored lines, times the pairings of ordinary pairs",
        mixed.mixed_program,
        mixed.MIXED_PRODUCT,
        "ordinary pairs",
        inputs=(element(curve, "p", G1), _NO_Q, lines_field(curve), PADDING, _pairs(curve)),
        output=_gt(curve),
        allows=_ALLOWED,
        checked_together=pairs_in_chunk(design, mixed.MIXED_PRODUCT),
    )


def groth16_layout(design: Design) -> Layout:
    curve, places = design.curve, design.curve.r.bit_length()
    bit = Field(
        "input_bit",
        "One bit of a public input, which must be below r. The top bit comes first",
        flags=1,
        encode=lambda k: [k >> at & 1 for at in reversed(range(places))],
    )
    inputs = Each((element(curve, "ic", G1),)), Interleaved(bit, places)
    rest = {"a": G1, "b": G2, "alpha": G1, "beta": G2, "c": G1, "delta": G2, "gamma": G2}
    return Layout(
        "groth16",
        "Groth16's product of four pairings, which is 1 if the proof holds",
        groth16.groth16_program,
        "groth16",
        "public inputs",
        inputs=(
            element(curve, "ic0", G1),
            Chunks(chunk_size(design, groth16.BASE_WORDS), inputs),
            *(element(curve, name, group) for name, group in rest.items()),
        ),
        output=_gt(curve),
        allows=_ALLOWED,
        checked_together=groth16.PAIRS,
    )


def pair_rows(pairs: Sequence[Pair], place: Place) -> list[Row]:
    return [{"p": (x.p, place[i]["p"]), "q": (x.q, place[i]["q"])} for i, x in enumerate(pairs)]


def line_rows(given: PairsInput, table: Table, lines_at: Place) -> list[Row]:
    rows = pair_rows(given.pairs, Place(given.source)["pairs"])
    for q, place in (row["q"] for row in rows):
        if q not in table:
            raise place.refusal(f"{lines_at.source} has no lines for this point")
    return [{"p": x["p"], "no_q": x["q"], "line": (table[x["q"][0]], lines_at)} for x in rows]


def lines_of(session: Session, points: Sequence[Named]) -> list[tuple[int, ...]]:
    return session.run(Job(precompute_layout(session.design), [{"q": q} for q in points]))


def mixed_product(
    session: Session,
    p: Named,
    lines: Named,
    pairs: Sequence[tuple[Named, Named]],
    options: Sequence[int] = (),
) -> tuple[int, ...]:
    """p paired with the finite point that `lines` belong to, times the pairing of each pair."""
    curve, (numbers, place) = session.curve, lines
    if len(numbers) != (size := lines_field(curve).numbers):
        raise place.refusal(f"{len(numbers)} numbers; lines on {curve.name} have {size}")
    once = {"p": p, "no_q": (curve.g2, place), "lines": lines}
    rows = [{"p": first, "q": second} for first, second in pairs]
    return session.run(Job(mixed_layout(session.design), rows, once, options))[0]
