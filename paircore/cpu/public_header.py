"""The values that paircore.h takes from a program."""

from __future__ import annotations

import re
from collections.abc import Iterable

from paircore.compiler import ir
from paircore.cpu.prime import Prime
from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode.options import Option


def header_values(program: ir.Program) -> dict[str, object]:
    curve = program.curve
    prime = Prime(curve.p, IO_WORD_BITS)

    def numbers(values: Iterable[int]) -> str:
        return ", \\\n    ".join(f"{{{{{prime.literal(x, prime.integer_words)}}}}}" for x in values)

    faults = [(fault.name, fault.value) for fault in Fault if fault >= Fault.ABORTED]
    x, y = map(numbers, curve.g2)
    return {
        "curve": re.sub("[^A-Za-z0-9-]", "_", curve.name),
        "degree": curve.degree,
        "twist_degree": curve.twist_degree,
        "words": prime.integer_words,
        "g1": f"{{ \\\n    {numbers(curve.g1)}, 0}}",
        "g2": f"{{ \\\n    {{{x}}}, \\\n    {{{y}}}, 0}}",
        "errors": _members([("OK", Fault.NONE), *faults]),
        "options": _members((option.name, 1 << option) for option in Option),
        "entries": _members((f"ENTRY_{name}", i) for i, name in enumerate(program.entries)),
    }


def _members(members: Iterable[tuple[str, int]]) -> str:
    """Of two names that differ only in their punctuation, the later gets its value appended."""
    lines: dict[str, int] = {}
    for text, value in members:
        name = re.sub("[^A-Z0-9]", "_", text.upper())
        lines[f"{name}_{value}" if name in lines else name] = value
    return "\n".join(f"    PAIRCORE_{name} = {value:d}," for name, value in lines.items())
