"""The declared layouts against the programs that read them, and against their C descriptor."""

import subprocess
from dataclasses import replace
from functools import cache

import pytest

from paircore.compiler.rehearse import DEPENDS, FLAG, NUMBER, OUTPUT, Rehearsal
from paircore.curves import curve_named
from paircore.formats.elements import flattened
from paircore.formats.place import Place
from paircore.jobs.catalog import all_layouts
from paircore.jobs.descriptor import Descriptor
from paircore.jobs.layout import Chunks, Each, Interleaved, bits, pieces
from paircore.jobs.pairings import lines_field
from paircore.jobs.session import Job, Session
from paircore.jobs.tables import fields_in
from paircore.jobs.task import to_words
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import build_program
from tests.support.interpreted import CORE_WORDS, CPU_WORDS, Interpreted, traced

DESIGNS = {
    "core": Design(curve_named("bn254n"), CORE_WORDS),
    "roomy": Design(curve_named("bls12-381"), CPU_WORDS),
    "kss18": Design(curve_named("kss18-508"), 128),
}
COUNTS = (0, 1, 33, 65)  # past a chunk of either size
HOST = next(each for each in ARCHITECTURES.values() if each.is_host)
HERE = Place("test")


def value_for(field, curve):
    if field.group:
        element = {G1: curve.g1, G2: curve.g2, GT: curve.gt}[field.group]
        return [element] * dict(field.shape)["entries"] if field.name == "table" else element
    if field.name == "line":
        return [0] * lines_field(curve).numbers
    return [1] * (field.numbers + field.flags) if field.encode is tuple else curve.r // 3


def job_of(layout, curve, items):
    row = {field.name: (value_for(field, curve), HERE) for field in fields_in(layout.inputs)}
    return Job(layout, [row] * (items if layout.item else 0), row)


def at_its_longest(part, steps=1):
    match part:
        case Each(fields):
            return Each(tuple(map(at_its_longest, fields)))
        case Chunks(_, parts):
            return replace(part, parts=tuple(map(at_its_longest, parts)))
        case Interleaved(field, steps):
            return Interleaved(at_its_longest(field, steps), steps)
    longest = replace(part, varies=False, encode=lambda _: [1] * part.flags * steps)
    return longest if part.varies else part


@cache
def layouts(name):
    return list(all_layouts(DESIGNS[name]))


@pytest.mark.parametrize("name", DESIGNS)
def test_each_program_takes_and_sends_what_its_layout_declares(name):
    design = DESIGNS[name]
    for layout in layouts(name):
        rehearsal = Rehearsal(traced(layout.source, design), bits(layout.options))
        for count in COUNTS:
            job = job_of(layout, design.curve, count)
            traffic, left = rehearsal.run(layout.entry, len(job.items))
            declared = "".join(
                NUMBER * len(x.numbers) + FLAG * len(x.flags)
                for x in pieces([*map(at_its_longest, layout.inputs)], job.once, job.items)
            )
            results = len(job.items) if isinstance(layout.output, Each) else 1
            taken = traffic.replace(OUTPUT, "").replace(DEPENDS, "")
            assert (layout.name, left, taken) == (layout.name, 0, declared)
            assert traffic.count(OUTPUT) == results * layout.result.numbers, layout.name


def test_every_entry_of_every_program_has_a_layout():
    design = DESIGNS["core"]
    entries = {entry for source in PROGRAMS.values() for entry in traced(source, design).entries}
    assert entries == {layout.entry for layout in layouts("core")}


@pytest.mark.parametrize("name", DESIGNS)
def test_the_c_descriptor_gives_the_sizes_that_python_packs(name, tmp_path):
    design, curve = DESIGNS[name], DESIGNS[name].curve
    session = Session(Interpreted(design))
    size, entries = session.target.integer_words, [layout.entry for layout in layouts(name)]
    checks = []
    for layout in layouts(name):
        job = "X_" + layout.name.upper().replace("-", "_").replace(" ", "_")
        varies = any(field.varies for field in fields_in(layout.inputs))
        for count in COUNTS:
            relation = ">" if varies and count else "=="
            task = session.task(job_of(layout, curve, count))
            results = task.items if isinstance(layout.output, Each) else 1
            checks += [
                f"{job}_IN_WORDS({task.items} + 0) {relation} {len(task.words)}",
                f"{job}_OUT_WORDS({task.items}) == {results * layout.result.numbers * size}",
                f"{job}_OPTIONS == {task.options} && {job}_ENTRY == {entries.index(task.entry)}",
            ]
    arrays = {"P": [curve.p], "R": [curve.r]}
    arrays = {key: to_words(numbers, size) for key, numbers in arrays.items()}
    arrays["G2_GENERATOR_WORDS"] = [*to_words(flattened(curve.g2), size), 0]
    source = [
        "#include <stdint.h>\n#include <stdio.h>",
        Descriptor("X", curve, size, list(entries), layouts(name)).text(),
        *(f'_Static_assert({check}, "{check}");' for check in checks),
        f"static const uint32_t words[][{len(arrays['G2_GENERATOR_WORDS'])}] = ",
        "{" + ", ".join(f"X_{key}" for key in arrays) + "};",
        "int main(void) { return !fwrite(words, sizeof words, 1, stdout); }",
    ]
    (tmp_path / "sizes.c").write_text("\n".join(source))
    program = build_program(HOST, tmp_path, "sizes.c")
    printed = memoryview(subprocess.check_output([program])).cast("I").tolist()
    row = len(printed) // len(arrays)
    for at, words in enumerate(arrays.values()):
        assert printed[at * row : at * row + len(words)] == words
