"""The driver as a C source: portable, linkable beside the CPU library, and constant-time."""

import shutil
import subprocess
from pathlib import Path

import pytest

from paircore.exports.driver import DRIVER
from paircore.microcode.programs.pairings import pairing_program
from paircore.targets.choice import choose_target
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import DRIVERS, bare_sizes, build_program, require_cpu


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_it_builds_strictly_for_armv7_and_needs_no_library(level, tmp_path):
    arguments = level, "-Wl,--entry=pcaxi_run", *DRIVER.glob("*.c")
    assert bare_sizes(require_cpu("armv7"), tmp_path, *arguments)[1:] == [0, 0]


def test_one_program_may_use_it_and_the_cpu_library(tmp_path):
    host = next(name for name, each in ARCHITECTURES.items() if each.is_host)
    built = choose_target(on=host).built(pairing_program)
    (tmp_path / "both.c").write_text(
        '#include "paircore.h"\n#include "driver/pcaxi.c"\n'
        "int main(void) { return (int)PAIRCORE_NOT_IN_G2 - (int)PCAXI_NOT_IN_G2; }\n"
    )
    library = "-Wl,--whole-archive", built / "libpaircore.a", "-Wl,--no-whole-archive"
    program = build_program(ARCHITECTURES[host], tmp_path, f"-I{built}", "both.c", *library)
    assert subprocess.run([program]).returncode == 0


def test_no_branch_or_address_depends_on_an_operand(tmp_path):
    architecture, valgrind = require_cpu("x86-64"), shutil.which("valgrind")
    if not valgrind or architecture.is_emulated:
        pytest.skip("needs valgrind, and a host that runs this code itself")
    headers = "-isystem", Path(valgrind).parents[1] / "include/valgrind"
    sources = DRIVERS / "driver_secrets.c", DRIVER / "pcaxi.c"
    program = build_program(architecture, tmp_path, "-O2", *headers, *sources)

    def errors(*planted):
        command = [valgrind, "--quiet", program, *planted]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    assert (errors(), errors("planted")) == (0, 1)
