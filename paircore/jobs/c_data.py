"""Constants that the driver and the protocol library both take as C."""

import textwrap
from collections.abc import Sequence

from paircore.jobs.task import to_words
from paircore.microcode.groups.recoding import Comb


def word_array(name: str, words: Sequence[int]) -> str:
    rows = textwrap.indent(textwrap.fill(", ".join(f"{word:#010x}" for word in words), 96), " " * 4)
    return f"static const uint32_t {name}[] = {{\n{rows},\n}};"


def comb_name(comb: Comb) -> str:
    return f"pcaxi_{comb}"


def combs_source(combs: Sequence[Comb]) -> str:
    """A `pcaxi_comb` for each, after the lattices that they share."""
    lattices = {comb.lattice: f"pcaxi_lattice{len(comb.lattice.basis)}" for comb in combs}
    lines = []
    for lattice, name in lattices.items():
        quotients = to_words(lattice.quotients, lattice.words + 1)
        negated = to_words((-number for row in lattice.basis for number in row), lattice.words)
        lines += [word_array(f"{name}_quotients", quotients), word_array(f"{name}_basis", negated)]
    for comb in combs:
        lattice, name = comb.lattice, lattices[comb.lattice]
        even, odd = (sum(bit << i for i, bit in enumerate(bits)) for bits in lattice.parities)
        shape = len(lattice.basis), comb.images, comb.ranks, comb.spacing, comb.doublings
        fields = (lattice.words, len(comb.flags(0)), *shape, comb.steps, f"{{{even}, {odd}}}")
        lines += ["", f"static const pcaxi_comb {comb_name(comb)} = {{"]
        lines.append(f"    {', '.join(map(str, fields))}, {name}_quotients, {name}_basis}};")
    return "\n".join(lines)
