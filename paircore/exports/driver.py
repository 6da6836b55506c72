"""The AXI top's C driver, with the job of its example."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from paircore.exports.counts import Count
from paircore.jobs.c_data import combs_source, word_array
from paircore.jobs.descriptor import Descriptor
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
_COUNTS = """

/* For pcaxi_expect: the instructions of each job whose count is fixed. */
"""


def write_driver(
    machine: Machine, jobs: Descriptor, counts: Sequence[Count], bench: Bench | None, folder: Path
) -> None:
    """Makes driver/ in `folder`. The example runs the job of `bench`, if there is one."""
    copy = shutil.copytree(DRIVER, folder / DRIVER.name, copy_function=shutil.copyfile)
    described = jobs.text(x for x in Option if x not in (Option.VALIDATE, Option.NO_VALIDATE))
    if counts:
        described += _COUNTS + jobs.enum((x.name, x.instructions, "") for x in counts)
    (copy / JOBS_HEADER).write_text(_JOBS.format(described), encoding="utf-8")
    if machine.curve.degree == 12 and jobs.layouts:  # the other curves have no group arithmetic
        combs = combs_header(Design.of(machine), jobs.integer_words)
        (copy / COMBS_HEADER).write_text(combs, encoding="utf-8")
    if bench is None:
        shutil.rmtree(copy / "example")
        return
    layout = Layout(machine)
    header = f"""{example_header(bench.job, bench.results)}
#define EXAMPLE_NAME "{bench.name}"
#define EXAMPLE_IS_RANDOM {bench.is_random:d}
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

{word_array("example_in", job.words or [0])}

{word_array("example_out", results or [0])}
"""


def write_recoder(design: Design, folder: Path) -> None:
    """Makes recoder/ beside a CPU's library, whose combs are not a core's."""
    (copy := folder / "recoder").mkdir()
    for path in (*DRIVER.glob("pcaxi*.h"), *DRIVER.glob("*_wipe.h"), DRIVER / "pcaxi_scalar.c"):
        shutil.copyfile(path, copy / path.name)
    (copy / COMBS_HEADER).write_text(combs_header(design), encoding="utf-8")


def combs_header(design: Design, words: int = 0) -> str:
    """What the recoder must know of a design, and if that is hardened, of a number's `words`."""
    assert words or not design.hardened
    lines = ["/* The combs of this build. `paircore export` writes it again. */", "#pragma once"]
    lines += ["", '#include "pcaxi_scalar.h"', "", combs_source(design, words, all_combs(design))]
    return "\n".join([*lines, ""])
