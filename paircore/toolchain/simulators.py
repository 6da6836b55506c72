"""Builds the two simulators. They read the ROMs at start, so one build serves every program."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from paircore.machine import Machine
from paircore.machine.headers import c_header, systemverilog_package
from paircore.toolchain.cache import cached
from paircore.toolchain.cpus import Architecture
from paircore.toolchain.progress import activity
from paircore.toolchain.sources import (
    TOP,
    cluster_files,
    copy_sources,
    model_files,
    require_cluster,
    rtl_files,
    write_cluster_rtl,
    write_model,
    write_rtl,
)
from paircore.toolchain.tools import SOURCE_ROOT, find_tool

_PROGRAM = "simulator"
_HARNESS = SOURCE_ROOT / "sim"
_C_FLAGS = ("-std=c11", "-Imodel")
_VERILATOR_FLAGS = (
    *("--cc", "--exe", "--build", "-j", "2", "-O3"),
    *("--x-assign", "unique", "--x-initial", "unique", "-Wno-fatal"),
    *("-CFLAGS", "-I../model", "-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0"),
)


def model_simulator(
    machine: Machine,
    flags: Sequence[str] = ("-O2",),
    architecture: Architecture | None = None,
    *,
    cores: int = 1,
) -> Path:
    """For this host, or else for `architecture`, whose launcher then starts it."""
    if cores > 1:
        require_cluster(machine)
    compiler = architecture.tool("cc") if architecture else find_tool("cc")
    flags = (*flags, f"-DPC_CORES={cores}")
    if architecture:
        flags = (*flags, *architecture.flags, *architecture.link_flags)

    def build(folder: Path) -> None:
        with activity(f"Building the C model of {machine}"):
            copy_sources(_HARNESS.iterdir(), folder)
            sources = [*write_model(machine, folder), "sim/host.c", "sim/model_device.c"]
            compiler.run(*_C_FLAGS, *flags, *sources, "-o", _PROGRAM, cwd=folder)

    files = (*model_files(machine), _HARNESS, Path(__file__))
    return cached("model", [compiler.identity, *flags, c_header(machine), *files], build) / _PROGRAM


def lockstep_simulator(machine: Machine, *, waves: bool = False, cores: int = 1) -> Path:
    def build(folder: Path) -> None:
        with activity(f"Building {machine} under Verilator"):
            rtl = (write_rtl if cores == 1 else write_cluster_rtl)(machine, folder)
            build_lockstep(machine, rtl, folder, waves=waves, cores=cores)

    tools = (find_tool(name).identity for name in ("verilator", "cc", "c++"))
    generated = (systemverilog_package(machine), c_header(machine), str(waves), str(cores))
    rtl = (*rtl_files(machine), *(cluster_files() if cores > 1 else ()))
    files = (*rtl, *model_files(machine), _HARNESS, Path(__file__))
    return cached("lockstep", [*tools, *generated, *files], build) / _PROGRAM


def sim_top(rtl: list[str], cores: int) -> list[str]:
    """Verilator's arguments for the design that sim/lockstep_device.cpp drives."""
    common = ["--prefix", "Vsimulated", *rtl, "sim/pc_sim_top.sv"]
    if cores == 1:
        return ["--top-module", "pc_sim_top", *common]
    common[common.index(f"rtl/{TOP}.sv")] = "sim/pc_probed_core.sv"
    return [
        *("--top-module", "pc_cluster_sim_top", f"-GCores={cores}", "--hierarchical"),
        *("--expand-limit", "48"),  # or an inbox becomes a line of C++ for each of its words
        *("-MAKEFLAGS", "VM_PARALLEL_BUILDS=0"),  # quicker than precompiling headers twice
        *("-CFLAGS", f"-DPC_CORES={cores}"),
        *("sim/cluster.vlt", *common, "sim/pc_cluster_sim_top.sv"),
    ]


def build_lockstep(
    machine: Machine, rtl: list[str], folder: Path, *, waves: bool = False, cores: int = 1
) -> Path:
    """Joins the model to the RTL files that `folder` already holds."""
    copy_sources(_HARNESS.iterdir(), folder)
    c_files = [*write_model(machine, folder), "sim/host.c"]
    find_tool("cc").run(*_C_FLAGS, "-O2", "-c", *c_files, cwd=folder)
    objects = [folder / f"{Path(name).stem}.o" for name in c_files]
    find_tool("verilator").run(
        *_VERILATOR_FLAGS,
        *(("--trace-fst", "--trace-structs") if waves else ()),
        *sim_top(rtl, cores),
        *(folder / "sim/lockstep_device.cpp", *objects),
        *("-o", f"../{_PROGRAM}"),
        cwd=folder,
    )
    shutil.rmtree(folder / "obj_dir")
    return folder / _PROGRAM
