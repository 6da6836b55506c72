"""Constants that the driver and the protocol library both take as C."""

import textwrap
from collections.abc import Sequence

from paircore.jobs.task import to_words
from paircore.machine.bits import ceiling
from paircore.machine.isa import IO_WORD_BITS
from paircore.microcode.design import Design
from paircore.microcode.groups.recoding import Comb

_SPARE_WORDS = 4  # as in pcaxi_scalar.c


def word_array(name: str, words: Sequence[int]) -> str:
    rows = textwrap.indent(textwrap.fill(", ".join(f"{word:#010x}" for word in words), 96), " " * 4)
    return f"static const uint32_t {name}[] = {{\n{rows},\n}};"


def comb_name(comb: Comb) -> str:
    return f"pcaxi_{comb}"


def combs_source(design: Design, words: int, combs: Sequence[Comb]) -> str:
    """A `pcaxi_comb` for each, after the lattices that they share. A number has those `words`."""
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
        flags, sharing, items = len(comb.flags(0)), "NULL", 0
        if design.hardened:
            blinding, bits = comb.blinding_steps * comb.step_flags, design.curve.p.bit_length() - 1
            flags, sharing = 2 * (blinding + flags), f"&{comb_name(comb)}_sharing"
            items = ceiling((lattice.words + _SPARE_WORDS) * IO_WORD_BITS + 2 * blinding, bits)
            lines += ["", *_sharing(comb, words, bits)]
        fields = (lattice.words, flags, *shape, comb.steps, f"{{{even}, {odd}}}")
        lines += ["", f"static const pcaxi_comb {comb_name(comb)} = {{"]
        lines.append(f"    {', '.join(map(str, fields))}, {name}_quotients, {name}_basis,")
        lines.append(f"    {sharing}, {items}, {items * words}}};")
    return "\n".join(lines)


def _sharing(comb: Comb, words: int, random_bits: int) -> list[str]:
    name, r, size = comb_name(comb), comb.lattice.r, comb.lattice.words
    inverse = -pow(r, -1, 1 << IO_WORD_BITS) % (1 << IO_WORD_BITS)
    return [
        word_array(f"{name}_r", to_words([r], size)),
        word_array(f"{name}_weights", to_words(_weights(comb), size)),
        f"static const pcaxi_sharing {name}_sharing = {{",
        f"    {words}, {random_bits}, {comb.blinding_steps}, {inverse:#x},",
        f"    {name}_r, {name}_weights}};",
    ]


def _weights(comb: Comb) -> list[int]:
    """Of the mask in each share, of the share, of each tooth's plus signs, and of the constant 1.

    Each is scaled by a word for every term from its first to the end of the sum.
    """
    size, teeth = comb.lattice.words, comb.images * comb.ranks
    zeros = [0] * comb.blinding_steps * comb.step_flags
    all_minus, blinding = comb.blinding(zeros), []
    for end in range(len(zeros) - comb.step_flags + teeth, len(zeros) + 1, teeth):
        # In the flags of an entry, the last is its first tooth's sign, which the others follow.
        alone = [[int(i == tooth) for i in range(teeth)] for tooth in range(teeth - 1)]
        for entry in (*alone, [1] * teeth):
            blinding.append(all_minus - comb.blinding(zeros[: end - teeth] + entry + zeros[end:]))
    blinding.append(-all_minus)
    last = len(blinding)
    every = last + 2 * size + _SPARE_WORDS
    rows = [(1, every), (-1, every), (1, last + size)]
    rows += zip(blinding, range(last, 0, -1), strict=True)
    return [(weight << IO_WORD_BITS * terms) % comb.lattice.r for weight, terms in rows]
