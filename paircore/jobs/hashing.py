"""The jobs that find points: the two halves of a hash, and decompression."""

from collections.abc import Sequence

from paircore.curves.maps import sgn0
from paircore.formats.compressed import Compressed
from paircore.formats.elements import Element, from_numbers
from paircore.formats.place import Place
from paircore.jobs import fields
from paircore.jobs.layout import Each, Field, Layout
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design
from paircore.microcode.groups import Group
from paircore.microcode.groups.roots import degree
from paircore.microcode.options import Option
from paircore.microcode.programs.hashing import HashOption, hash_program

_HASH = Place("hash")


def map_layout(group: Group) -> Layout:
    u = Field("u", "One field element from RFC 9380's hash_to_field", degree(group))
    point = Field(
        "mapped", "x and y of the point that `u` maps to, before any isogeny", 2 * degree(group)
    )
    return Layout(
        f"hash map {group}",
        "The first half of a hash: each field element mapped to a point",
        hash_program,
        "hash",
        "field elements",
        inputs=(Each((u,)),),
        output=Each((point,)),
        options=(group.option,),
    )


def finish_layout(design: Design, group: Group, encode: bool = False) -> Layout:
    about = "A `mapped` point, then a flag that is 1 if sgn0(y) differs from sgn0(u)"
    names = ("first",) if encode else ("first", "second")
    return Layout(
        f"hash {'encode' if encode else 'finish'} {group}",
        f"The second half of RFC 9380's {'encode_to_curve' if encode else 'hash_to_curve'}",
        hash_program,
        "hash",
        "results",
        inputs=(Each(tuple(Field(name, about, 2 * degree(group), 1) for name in names)),),
        output=Each((fields.result(design.curve, "result", group),)),
        options=(group.option, HashOption.FINISH, *[HashOption.ENCODE] * encode),
        allows=() if encode else (Option.NO_VALIDATE,),
    )


def decompress_layout(group: Group) -> Layout:
    return Layout(
        f"decompress {group}",
        "For each x, both values of y that put it on the curve",
        hash_program,
        "decompress",
        "points",
        inputs=(Each((Field("x", "The coefficients of x, lowest first", degree(group)),)),),
        output=Each((Field("roots", "y, then -y", 2 * degree(group)),)),
        options=(group.option,),
        allows=(Option.NO_VALIDATE,),
    )


def mapped(
    session: Session, group: Group, numbers: Sequence[int], *, encode: bool
) -> list[Element]:
    """A point for every two field elements in `numbers`, or with `encode`, for each."""
    if not numbers:
        return []
    size, layout = degree(group), finish_layout(session.design, group, encode)
    us = [numbers[at : at + size] for at in range(0, len(numbers), size)]
    points = session.run(Job(map_layout(group), [{"u": (u, _HASH)} for u in us]))
    signed = [([*x, sgn0(*u) ^ sgn0(*x[size:])], _HASH) for u, x in zip(us, points, strict=True)]
    if encode:
        rows = [{"first": point} for point in signed]
    else:
        rows = [{"first": a, "second": b} for a, b in zip(signed[::2], signed[1::2], strict=True)]
    return session.elements(Job(layout, rows))


def decompressed(session: Session, group: Group, points: Sequence[Compressed]) -> list[Element]:
    """The target sends both roots, and each point's flag says which to keep."""
    rows = [{"x": (point.x, point.place)} for point in points if point.x]
    results, size = iter(session.run(Job(decompress_layout(group), rows))), degree(group)

    def whole(point: Compressed) -> Element:
        roots = next(results)
        both = sorted([roots[:size], roots[size:]], key=lambda y: y[::-1])
        return from_numbers([*point.x, *both[point.larger]])

    return [whole(point) if point.x else None for point in points]
