"""Launches every bench_*.py under Verilator, on every configuration."""

import json
import shutil
from pathlib import Path

import cocotb
import pytest
from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from configurations import CONFIGURATIONS
from random_programs import random_image

from paircore.api.configuration import configure
from paircore.backends.cache import cached
from paircore.backends.sources import rtl_files, write_rtl
from paircore.backends.tools import find_tool
from paircore.machine import Machine
from paircore.machine.headers import systemverilog_package

HERE = Path(__file__).parent
TOP = HERE / "pc_bench_top.sv"
BENCHES = sorted(path.stem for path in HERE.glob("bench_*.py"))
# Python is what makes these benches slow, so the C++ is left unoptimised, and in one file.
FLAGS = (
    *("--cc", "--exe", "--build", "-j", "2", "--vpi", "--prefix", "Vtop", "--output-split", "0"),
    *("--top-module", TOP.stem, "--x-initial", "unique", "-o", f"../{TOP.stem}"),
    *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
    *("-LDFLAGS", f"-Wl,-rpath,{config.libs_dir} -L{config.libs_dir} -lcocotbvpi_verilator"),
)
NOISE_AT_START = ("+verilator+rand+reset+2", "+verilator+seed+1")


def built(machine: Machine) -> Path:
    verilator = find_tool("verilator")

    def build(folder: Path) -> None:
        main = config.share_dir / "lib/verilator/verilator.cpp"
        sources = [Path(shutil.copy(path, folder)).name for path in (TOP, main)]
        verilator.run(*FLAGS, *write_rtl(machine, folder), *sources, cwd=folder)
        shutil.rmtree(folder / "obj_dir")

    tools = verilator.identity, find_tool("c++").identity, cocotb.__version__, *FLAGS
    sources = systemverilog_package(machine), *rtl_files(machine), TOP
    return cached("bench", [*tools, *sources], build)


@pytest.mark.parametrize("bench", BENCHES)
@pytest.mark.parametrize("options", CONFIGURATIONS)
def test_bench_passes(options, bench, tmp_path):
    machine = configure(**options)
    random_image(machine, seed=0, size=5).save(tmp_path, machine)
    (tmp_path / "options.json").write_text(json.dumps(options))
    results = get_runner("verilator").test(
        bench,
        TOP.stem,
        hdl_toplevel_lang="verilog",
        build_dir=built(machine),
        test_dir=tmp_path,
        plusargs=NOISE_AT_START,
        seed=1,
    )
    ran, failed = get_results(results)
    assert ran > 0
    assert failed == 0
