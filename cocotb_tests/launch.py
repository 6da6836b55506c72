"""Builds a top under Verilator for cocotb, and runs a bench on it."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

pytest.importorskip("cocotb", reason="needs cocotb: pip install cocotb cocotbext-axi")

import cocotb
from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from paircore.machine import Machine
from paircore.machine.headers import systemverilog_package
from paircore.toolchain.cache import cached
from paircore.toolchain.plain_paths import plain_alias
from paircore.toolchain.sources import axi_files, rtl_files, write_rtl
from paircore.toolchain.tools import find_tool

LIBRARIES = plain_alias(config.libs_dir)
# Python is what makes these benches slow, so the C++ is left unoptimised, and in one file.
FLAGS = (
    *("--cc", "--exe", "--build", "-j", "2", "--vpi", "--prefix", "Vtop", "--output-split", "0"),
    *("--x-initial", "unique", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
    *("-LDFLAGS", f"-Wl,-rpath,{LIBRARIES} -L{LIBRARIES} -lcocotbvpi_verilator"),
)
NOISE_AT_START = ("+verilator+rand+reset+2", "+verilator+seed+1")


@dataclass(frozen=True)
class Top:
    name: str
    source: Path  # says which signals the benches can reach
    write: Callable[[Machine, Path], list[str]] = write_rtl
    flags: Sequence[str] = ()

    def built(self, machine: Machine) -> Path:
        verilator = find_tool("verilator")
        flags = *FLAGS, *self.flags, "--top-module", self.name, "-o", f"../{self.name}"

        def build(folder: Path) -> None:
            main = config.share_dir / "lib/verilator/verilator.cpp"
            sources = [Path(shutil.copy(path, folder)).name for path in (self.source, main)]
            verilator.run(*flags, *self.write(machine, folder), *sources, cwd=folder)
            shutil.rmtree(folder / "obj_dir")

        tools = verilator.identity, find_tool("c++").identity, cocotb.__version__, *flags
        rtl = rtl_files(machine) + ([] if self.write is write_rtl else axi_files())
        return cached("bench", [*tools, systemverilog_package(machine), *rtl, self.source], build)

    def run(self, bench: str, machine: Machine, folder: Path, **environment: str) -> None:
        results = get_runner("verilator").test(
            bench,
            self.name,
            hdl_toplevel_lang="verilog",
            build_dir=self.built(machine),
            test_dir=folder,
            plusargs=NOISE_AT_START,
            extra_env=environment,
            seed=1,
        )
        ran, failed = get_results(results)
        assert ran > 0
        assert failed == 0
