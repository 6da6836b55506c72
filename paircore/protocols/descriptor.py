"""The C library's descriptor: a curve's constants, and the layouts of a program's jobs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from paircore.formats.elements import flattened
from paircore.jobs.c_data import comb_name, combs_source, word_array
from paircore.jobs.layout import Chunks, Each, Field, Interleaved, Layout, Part, bits
from paircore.jobs.tables import fields_in
from paircore.jobs.task import to_words
from paircore.machine.bits import ceiling
from paircore.machine.isa import IO_WORD_BITS
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2
from paircore.microcode.groups.recoding import variable_comb
from paircore.microcode.programs.fixed_argument import line_count
from paircore.toolchain.library import FIRMWARE

PROTOCOLS = FIRMWARE / "protocols"

_GROUPS = (G1, G2)
_POINT_KINDS = {1: "PLAIN", 3: "CODED"}  # by their flags
_LEAST_SPARE = 5  # words, for the 128 more bits that are hashed to a number

_Step = tuple[str, str, int, int, int]
"""A pclib_step: its kind, field, group, jump and size."""


def _c_name(name: str) -> str:
    return re.sub("[^A-Z0-9]", "_", name.upper())


@cache
def _jobs() -> set[str]:
    header = (PROTOCOLS / "pclib_descriptor.h").read_text(encoding="utf-8")
    return set(re.findall(r"\bPCLIB_JOB_(\w+),", header))


def _job_and_group(layout: Layout) -> tuple[str, int]:
    """A job that has no group goes under G1."""
    return _c_name(re.sub(" g[12]$", "", layout.name)), layout.name.endswith(" g2")


def used_by_library(layouts: Iterable[Layout]) -> list[Layout]:
    return [layout for layout in layouts if _job_and_group(layout)[0] in _jobs()]


def descriptor_source(design: Design, words: int, jobs: Sequence[tuple[Layout, int]]) -> str:
    """Defines `descriptor`. A number has that many `words`, and each job comes with its entry."""
    curve, combs = design.curve, [variable_comb(design, group) for group in _GROUPS]
    blocks, members = [combs_source(design, words, combs)], [f".words = {words}"]
    for name, value in {"p": curve.p, "r": curve.r}.items():
        size = ceiling(value.bit_length(), IO_WORD_BITS)
        spare = max(size, _LEAST_SPARE)
        reciprocal = (1 << IO_WORD_BITS * (size + spare + 1)) // value
        blocks.append(word_array(name, to_words([value], words)))
        blocks.append(word_array(f"{name}_reciprocal", to_words([reciprocal], spare + 2)))
        members.append(
            f".{name} = {_braced(value.bit_length(), size, name, spare, name + '_reciprocal')}"
        )
    for group in _GROUPS:
        blocks.append(
            word_array(group.name, to_words(flattened(getattr(curve, group.name)), words))
        )
    members.append(f".generators = {_braced(*_GROUPS)}")
    members.append(f".combs = {_braced(*(f'&{comb_name(comb)}' for comb in combs))}")
    members.append(f".lines = {line_count(curve)}")
    for layout, entry in jobs:
        name, (job, side) = _c_name(layout.name).lower(), _job_and_group(layout)
        blocks.append(_layout(name, layout, entry, words))
        members.append(f".jobs[PCLIB_JOB_{job}][{side:d}] = &{name}")
        if job == "MSM":
            shape = dict(next(x for x in fields_in(layout.inputs) if x.name == "digits").shape)
            members.append(f".digits[{side:d}] = {_braced(shape['width'], shape['places'])}")
    blocks.append(_definition("pclib_descriptor descriptor", members))
    return "\n\n".join(blocks)


def _layout(name: str, layout: Layout, entry: int, words: int) -> str:
    steps = [
        _braced(f"PCLIB_STEP_{kind}", f"PCLIB_FIELD_{field}" if field else 0, *rest)
        for kind, field, *rest in [*_steps(layout.inputs, words), ("END", "", 0, 0, 0)]
    ]
    members = _braced(f"{name}_steps", entry, bits(layout.options), layout.checked_together)
    table = _definition(f"pclib_step {name}_steps[]", steps)
    return f"{table}\nstatic const pclib_layout {name} = {members};"


def _steps(parts: Iterable[Part], words: int) -> Iterator[_Step]:
    def loop(name: str, inner: Iterable[Part], size: int, may_skip: bool = True) -> list[_Step]:
        body = list(_steps(inner, words))
        jump = len(body) + 1
        return [
            (f"{name}S", "", 0, jump * may_skip, size),
            *body,
            (f"NEXT_{name}", "", 0, jump, size),
        ]

    for part in parts:
        match part:
            case Field():
                yield _field(part, words)
            case Each(fields):
                yield from loop("ITEM", fields, 1)
            case Interleaved(field, slices):
                yield from loop("ITEM", [field], slices)
            case Chunks(size, inner, at_least):
                yield from loop("CHUNK", inner, size, may_skip=not at_least)


def _field(field: Field, words: int) -> _Step:
    name = _c_name(field.name) if field.encode else "ZEROS"
    size = field.numbers * words + field.flags
    if field.group in _GROUPS and field.flags in _POINT_KINDS:
        return _POINT_KINDS[field.flags], name, 1 + _GROUPS.index(field.group), 0, size
    return "VARYING" if field.varies else "FIELD", name, 0, 0, size


def _braced(*members: object) -> str:
    return f"{{{', '.join(map(str, members))}}}"


def _definition(what: str, members: Iterable[str]) -> str:
    return "\n".join([f"static const {what} = {{", *(f"    {x}," for x in members), "};"])
