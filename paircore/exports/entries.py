"""What a README can say of a user's entries, which have no declared layouts."""

import re
from itertools import groupby

from paircore.compiler import ir
from paircore.compiler.rehearse import DEPENDS, FLAG, NUMBER, OUTPUT, Rehearsal
from paircore.jobs.descriptor import entry_names
from paircore.machine.isa import Repeat

_UNITS = {NUMBER: "number", FLAG: "flag", OUTPUT: "number"}
_MAX_RUNS = 24


def entries_text(program: ir.Program, prefix: str) -> str:
    """As Markdown."""
    rehearsal = Rehearsal(program, options=0)
    rows = ["| entry | name | in C | items | input | output |", "|---" * 6 + "|"]
    for number, (entry, in_c) in enumerate(entry_names(prefix, program.entries)):
        traffic, left = rehearsal.run(entry, items=1)
        sides = traffic.replace(OUTPUT, ""), OUTPUT * traffic.count(OUTPUT)
        cells = (number, _as_text(entry), f"`{in_c}`", 1 - left, *map(_phrase, sides))
        rows.append(f"| {' | '.join(map(str, cells))} |")
    calls = [call for routine in program.routines for call in routine.calls]
    masks = sorted({1 << c.count for c in calls if c.repeat in (Repeat.IF, Repeat.UNLESS)})
    read = ", ".join(f"{mask:#04x}" for mask in masks) or "none"
    about = [
        "The table is for a job with that many items, and no options. The program's source says",
        f"what the numbers mean. Option bits that the program reads: {read}.",
    ]
    if any(call.repeat is Repeat.FLAG for call in calls):
        about.append("It counts every call on the flag as made, so a job may move less.")
    return "\n".join([*rows, "", *about])


def _phrase(traffic: str) -> str:
    runs = [(len([*run]), _UNITS[letter]) for letter, run in groupby(traffic.replace(DEPENDS, ""))]
    said = ", ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in runs[:_MAX_RUNS])
    return said + ", and more" * (len(runs) > _MAX_RUNS) or "none"


def _as_text(name: str) -> str:
    return f"`{name}`" if name.isidentifier() else re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", name)
