"""Gate-level simulation: the stand-alone test bench on a mapped netlist, under Verilator."""

import shutil
from pathlib import Path

from paircore.errors import InputError
from paircore.machine import Machine
from paircore.machine.headers import systemverilog_package
from paircore.targets.testbench import BENCH_FILE, BENCH_TOP, Bench
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import find_tool
from tests.support.verdict import run_bench

_PROGRAM = "simulator"
_FLAGS = (
    *("--binary", "-j", "2", "--top-module", BENCH_TOP, "-DNETLIST", "-Wno-fatal", "-Wno-lint"),
    *("--x-assign", "unique", "--x-initial", "unique"),
    # For one pairing, optimising the C++ takes longer than it saves.
    *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
)
# Registers and memories wake up as they would in silicon, yet alike in every run.
_RANDOM_STATE = ("+verilator+rand+reset+2", "+verilator+seed+1")


def simulate_netlist(netlist: Path, machine: Machine, bench: Bench) -> int:
    """Returns the cycles counted; a wrong result or count is a MismatchError.

    The ASIC flow leaves the zero-delay models of the cells and macros beside the netlist.
    """
    cells = netlist.with_name("cells.sv")
    for path in (netlist, cells):
        if not path.is_file():
            raise InputError(f"{path} is missing: `paircore synth` writes it")
    verilator, package = find_tool("verilator"), systemverilog_package(machine)

    def build(folder: Path) -> None:
        with activity(f"Building the netlist of {machine} under Verilator"):
            work = folder / "work"
            work.mkdir()
            (work / "config.sv").write_text(package, encoding="utf-8")
            shutil.copyfile(cells, work / "cells.sv")
            shutil.copyfile(netlist, work / "netlist.v")
            files = ("config.sv", "cells.sv", "netlist.v", *bench.write(work))
            verilator.run(*_FLAGS, *files, "-o", f"../../{_PROGRAM}", cwd=work)
            shutil.rmtree(work)

    inputs = (verilator.identity, package, bench.package(), netlist, cells, BENCH_FILE)
    folder = cached("gates", [*inputs, Path(__file__)], build)
    with activity(f"Simulating the netlist of {machine}"):
        return run_bench([folder / _PROGRAM, *_RANDOM_STATE], folder)
