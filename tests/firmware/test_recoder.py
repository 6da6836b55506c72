"""The C driver's recoding of scalars: the same flags as Python's, in constant time."""

import random
import shutil
import subprocess
from array import array
from pathlib import Path

import pytest

from paircore.curves import curve_named
from paircore.exports.driver import COMBS_HEADER, DRIVER, combs_header
from paircore.jobs.task import to_words
from paircore.microcode.design import Design
from paircore.microcode.groups.recoding import all_combs
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import DRIVERS, build_program, require_cpu, run_program
from tests.support.vectors import CURVES

HOST = next(name for name, each in ARCHITECTURES.items() if each.is_host)


def built(design, cpu, folder, *flags):
    (folder / COMBS_HEADER).write_text(combs_header(design))
    sources = DRIVERS / "recoder.c", DRIVER / "pcaxi_scalar.c"
    return build_program(require_cpu(cpu), folder, f"-I{DRIVER}", *flags, *sources)


def scalar_words(design):
    return -(-design.curve.r.bit_length() // 32)


def recoded(program, design, cpu, scalars):
    words = array("I", to_words(scalars, scalar_words(design)))
    return list(array("I", run_program(ARCHITECTURES[cpu], [program], words.tobytes())))


@pytest.mark.parametrize(
    ("curve", "words", "cpu"),
    [*((curve, 64, HOST) for curve in CURVES), ("bls12-381", 128, "armv7")],
)
def test_it_gives_the_flags_that_python_does(curve, words, cpu, tmp_path):
    design, rng = Design(curve_named(curve), words), random.Random(curve)
    r = design.curve.r
    scalars = [0, 1, 2, r - 1, r // 2, *(rng.randrange(r) for _ in range(30))]
    expected = [flag for k in scalars for comb in all_combs(design) for flag in comb.flags(k)]
    assert recoded(built(design, cpu, tmp_path, "-O2"), design, cpu, scalars) == expected


def test_a_scalar_past_r_counts_modulo_r(tmp_path):
    design = Design(curve_named("bn254"), 64)
    program = built(design, HOST, tmp_path, "-fsanitize=address,undefined")
    comb, r = all_combs(design)[0], design.curve.r
    for k in (r, r + 1, 2**256 - 1):
        flags, total = recoded(program, design, HOST, [k]), 0
        teeth = [2**rank * comb.lattice.eigenvalue**image for rank in (0, 1) for image in (0, 1)]
        for at in range(0, 4 * comb.steps, 4):
            *differs, first = flags[at : at + 4]
            entry = sum(
                (-1) ** bit * tooth for bit, tooth in zip([0, *differs], teeth, strict=True)
            )
            total = 4 * total + (entry if first else -entry)
        assert (total - k) % r == 0


@pytest.mark.parametrize("level", ["-O2", "-Os"])
def test_no_branch_or_address_depends_on_the_scalar(level, tmp_path):
    valgrind, design = shutil.which("valgrind"), Design(curve_named("bls12-381"), 64)
    if not valgrind:
        pytest.skip("needs valgrind")
    headers = "-isystem", Path(valgrind).parents[1] / "include/valgrind"
    program = built(design, HOST, tmp_path, level, "-DMEMCHECK", *headers)

    def status(*planted):
        command = [valgrind, "--quiet", "--error-exitcode=9", program, *planted]
        return subprocess.run(command, input=bytes(range(32)), capture_output=True).returncode

    assert (status(), status("planted")) == (0, 9)
