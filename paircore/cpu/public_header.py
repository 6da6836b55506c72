"""The values that paircore.h takes from a program."""

import re
from collections.abc import Iterable, Sequence

from paircore.compiler import ir
from paircore.cpu.names import public_names
from paircore.cpu.prime import Prime
from paircore.jobs.descriptor import Descriptor
from paircore.jobs.layout import Layout
from paircore.machine.isa import IO_WORD_BITS, Fault


def header_values(program: ir.Program, layouts: Sequence[Layout]) -> dict[str, object]:
    curve = program.curve
    prime = Prime(curve.p, IO_WORD_BITS)

    def numbers(values: Iterable[int]) -> str:
        return ", \\\n    ".join(f"{{{{{prime.literal(x, prime.integer_words)}}}}}" for x in values)

    faults = {"OK": Fault.NONE} | {fault.name: fault for fault in Fault if fault >= Fault.ABORTED}
    x, y = map(numbers, curve.g2)
    return {
        "curve": re.sub("[^A-Za-z0-9-]", "_", curve.name),
        "names": public_names(curve),
        "degree": curve.degree,
        "twist_degree": curve.twist_degree,
        "g1": f"{{ \\\n    {numbers(curve.g1)}, 0}}",
        "g2": f"{{ \\\n    {{{x}}}, \\\n    {{{y}}}, 0}}",
        "errors": "\n".join(f"    PAIRCORE_{name} = {code:d}," for name, code in faults.items()),
        "jobs": Descriptor("PAIRCORE", curve, prime.integer_words, program.entries, layouts).text(),
    }
