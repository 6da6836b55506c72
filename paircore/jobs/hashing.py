"""The jobs that hash to a group."""

from paircore.jobs import fields
from paircore.jobs.layout import Each, Layout
from paircore.microcode.design import Design
from paircore.microcode.groups import Group
from paircore.microcode.programs.hashing import HashOption, hash_program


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
