"""Every job of the built-in programs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from paircore.compiler import ir
from paircore.errors import InputError
from paircore.jobs import hashing, multiples, pairings, points, proofs, signatures
from paircore.jobs.layout import Layout
from paircore.microcode.design import Design, Source
from paircore.microcode.groups import G1, G2, GROUPS
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.microcode.programs.pairings import BETA_WEIL, pairings_on


def all_layouts(design: Design) -> Iterator[Layout]:
    for name in (*pairings_on(design.curve), BETA_WEIL):
        yield from (pairings.pairing_layout(design, name, each) for each in (False, True))
    if design.curve.degree != 12:
        return
    yield from (pairings.lines_layout(design, each) for each in (False, True))
    for layout in (pairings.precompute_layout, pairings.mixed_layout, pairings.groth16_layout):
        yield layout(design)
    for in_group in (
        multiples.multiply_layout,
        multiples.sums_layout,
        multiples.table_layout,
        multiples.comb_layout,
    ):
        yield from (in_group(design, group) for group in GROUPS.values())
    yield multiples.comb_plus_layout(design)
    for group in (G1, G2):
        yield from (hashing.hash_layout(design, group, encode) for encode in (False, True))
        yield points.decompress_layout(design, group)
        yield from (points.sum_layout(design, group, curve_only) for curve_only in (False, True))
        yield points.msm_layout(design, group)
        yield signatures.verify_layout(design, group)
        yield signatures.batch_layout(design, group)
    yield proofs.verify_layout(design)
    yield proofs.prepared_layout(design)
    if design.hardened:
        yield from (signatures.sign_layout(design, group) for group in (G1, G2))
        yield signatures.random_layout(design)


def layouts_of(source: Source, design: Design, entries: Sequence[str]) -> list[Layout]:
    """Those that a program's `entries` run. A user's own program has none."""
    is_built_in = source in PROGRAMS.values()
    return [layout for layout in all_layouts(design) if is_built_in and layout.entry in entries]


def traced_layouts(program: ir.Program, design: Design) -> list[Layout]:
    """For a program from a file, if it is exactly a built-in one. Names alone would not show it."""
    for source in PROGRAMS.values():
        with suppress(InputError):  # not every program suits every design
            if source(design) == program:
                return layouts_of(source, design, program.entries)
    return []
