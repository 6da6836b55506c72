"""The jobs that hash to a group."""

from collections.abc import Sequence

from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.jobs import fields
from paircore.jobs.layout import Each, Layout
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design
from paircore.microcode.groups import Group
from paircore.microcode.programs.hashing import HashOption, hash_program

_HASH = Place("hash")


def hash_layout(design: Design, group: Group, encode: bool = False) -> Layout:
    name = "encode" if encode else "hash"
    return Layout(
        f"{name} {group}",
        f"RFC 9380's {name}_to_curve, from the field elements on",
        hash_program,
        "hash",
        "points",
        inputs=(Each((fields.hashed(group, encode),)),),
        output=Each((fields.result(design.curve, "result", group),)),
        options=(group.option, *[HashOption.ENCODE] * encode),
    )


def mapped(
    session: Session, group: Group, numbers: Sequence[int], *, encode: bool
) -> list[Element]:
    """A point for every two field elements in `numbers`, or with `encode`, for each."""
    size = fields.hashed(group, encode).numbers
    rows = [{"u": (numbers[at : at + size], _HASH)} for at in range(0, len(numbers), size)]
    return session.elements(Job(hash_layout(session.design, group, encode), rows)) if rows else []
