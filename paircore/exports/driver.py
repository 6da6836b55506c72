"""The AXI top's C driver, with the job of its example."""

import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path

from paircore.jobs.descriptor import Descriptor
from paircore.jobs.task import to_words
from paircore.machine import Machine
from paircore.machine.loading import WORD_BYTES, Layout
from paircore.microcode.design import Design
from paircore.microcode.groups.recoding import all_combs
from paircore.microcode.options import Option
from paircore.targets.core import Job
from paircore.targets.testbench import Bench
from paircore.toolchain.tools import SOURCE_ROOT

DRIVER = SOURCE_ROOT / "firmware" / "driver"
COMBS_HEADER = "paircore_combs.h"
JOBS_HEADER = "pcaxi_jobs.h"

_JOBS = """\
/* The jobs of this core. `paircore export` writes it again. */
#pragma once

#include "pcaxi.h" /* has the two options that concern validation */

{}
"""


def write_driver(machine: Machine, jobs: Descriptor, bench: Bench | None, folder: Path) -> None:
    """Makes driver/ in `folder`. The example runs the job of `bench`, if there is one."""
    copy = shutil.copytree(DRIVER, folder / DRIVER.name, copy_function=shutil.copyfile)
    described = jobs.text(x for x in Option if x not in (Option.VALIDATE, Option.NO_VALIDATE))
    (copy / JOBS_HEADER).write_text(_JOBS.format(described), encoding="utf-8")
    if machine.curve.degree == 12 and jobs.layouts:  # the other curves have no group arithmetic
        (copy / COMBS_HEADER).write_text(combs_header(Design.of(machine)), encoding="utf-8")
    if bench is None:
        shutil.rmtree(copy / "example")
        return
    layout = Layout(machine)
    header = f"""{example_header(bench.job, bench.results)}
#define EXAMPLE_NAME "{bench.name}"
#define EXAMPLE_CURVE_ID UINT32_C({layout.curve_id:#x})
#define EXAMPLE_IMAGE_BYTES {layout.words * WORD_BYTES}
"""
    (copy / "example/example_job.h").write_text(header, encoding="utf-8")


def example_header(job: Job, results: Sequence[int]) -> str:
    return f"""\
/* The example's job, and its known answer. `paircore export` writes it again. */
#pragma once

#include <stdint.h>

#define EXAMPLE_ENTRY {job.entry}
#define EXAMPLE_OPTIONS {job.options}
#define EXAMPLE_ITEMS {job.items}
#define EXAMPLE_IN_WORDS {len(job.words)}
#define EXAMPLE_OUT_WORDS {len(results)}

{_array("example_in", job.words or [0])}

{_array("example_out", results or [0])}
"""


def write_recoder(design: Design, folder: Path) -> None:
    """Makes recoder/ beside a CPU's library, whose combs are not a core's."""
    (copy := folder / "recoder").mkdir()
    for path in (*DRIVER.glob("pcaxi*.h"), *DRIVER.glob("*_wipe.h"), DRIVER / "pcaxi_scalar.c"):
        shutil.copyfile(path, copy / path.name)
    (copy / COMBS_HEADER).write_text(combs_header(design), encoding="utf-8")


def combs_header(design: Design) -> str:
    """What `pcaxi_recode` needs to know of a curve and a register file."""
    combs = all_combs(design)
    lattices = {comb.lattice: f"pcaxi_lattice{len(comb.lattice.basis)}" for comb in combs}
    lines = ["/* The combs of this build. `paircore export` writes it again. */", "#pragma once"]
    lines += ["", '#include "pcaxi_scalar.h"', ""]
    for lattice, name in lattices.items():
        negated = (-number for row in lattice.basis for number in row)
        lines.append(_array(f"{name}_quotients", to_words(lattice.quotients, lattice.words + 1)))
        lines.append(_array(f"{name}_basis", to_words(negated, lattice.words)))
    for comb in combs:
        lattice, name = comb.lattice, lattices[comb.lattice]
        even, odd = (sum(bit << i for i, bit in enumerate(bits)) for bits in lattice.parities)
        shape = len(lattice.basis), comb.images, comb.ranks, comb.spacing, comb.doublings
        fields = (lattice.words, len(comb.flags(0)), *shape, comb.steps, f"{{{even}, {odd}}}")
        lines += ["", f"static const pcaxi_comb pcaxi_{comb} = {{"]
        lines.append(f"    {', '.join(map(str, fields))}, {name}_quotients, {name}_basis}};")
    return "\n".join([*lines, ""])


def _array(name: str, words: Sequence[int]) -> str:
    rows = textwrap.indent(textwrap.fill(", ".join(f"{word:#010x}" for word in words), 96), " " * 4)
    return f"static const uint32_t {name}[] = {{\n{rows},\n}};"
