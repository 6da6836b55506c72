"""The jobs on coded points: decompression, sums, and sums of public multiples."""

from functools import partial

from paircore.jobs import fields
from paircore.jobs.layout import Chunks, Each, Field, Interleaved, Layout
from paircore.microcode.design import Design
from paircore.microcode.groups import Group, recoding
from paircore.microcode.options import Option
from paircore.microcode.programs.hashing import decompressed_together, hash_program
from paircore.microcode.programs.sums import sums_program, terms_in_chunk


def _points(design: Design, group: Group) -> Each:
    return Each((fields.coded(design.curve, "point", group),))


def decompress_layout(design: Design, group: Group) -> Layout:
    return Layout(
        f"decompress {group}",
        "Each point, with both its coordinates",
        hash_program,
        "decompress",
        "points",
        inputs=(_points(design, group),),
        output=Each((fields.result(design.curve, "result", group),)),
        options=(group.option,),
        allows=(Option.NO_VALIDATE,),
        checked_together=decompressed_together(design, group),
    )


def sum_layout(design: Design, group: Group, curve_only: bool = False) -> Layout:
    entry = "curve-sum" if curve_only else "sum"
    return Layout(
        f"{entry} {group}",
        "The sum of the points" + ", which need not lie in the subgroup" * curve_only,
        sums_program,
        entry,
        "points",
        inputs=(_points(design, group),),
        output=fields.result(design.curve, "result", group),
        options=(group.option,),
        allows=() if curve_only else (Option.NO_VALIDATE,),
    )


def msm_layout(design: Design, group: Group) -> Layout:
    curve, shape = design.curve, fields.digit_shape(design.curve, group)
    digits = Field(
        "digits",
        "One place of a public scalar: a signed digit (width-w NAF) of each of its parts",
        flags=shape.parts * shape.width,
        encode=partial(recoding.place_flags, curve, group),
        varies=True,
        shape=tuple(shape._asdict().items()),
    )
    chunk = _points(design, group), Interleaved(digits, shape.places)
    return Layout(
        f"msm {group}",
        "The sum of the points times their public scalars",
        sums_program,
        "msm",
        "terms",
        inputs=(Chunks(terms_in_chunk(design, group), chunk),),
        output=fields.result(curve, "result", group),
        options=(group.option,),
        allows=(Option.NO_VALIDATE,),
    )
